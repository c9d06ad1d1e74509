#include "frontends/bpel/analyse/static_rules.h"

namespace lowerc::bpel {

void checkCorrelations(const Process& process, Findings& findings) {
  if (process.dialect.isAbstract || !process.root->holdsStartActivity) {
    return;
  }
  std::set<const PartnerLink*> called;
  forEachActivity(*process.root, [&](const Activity& activity) {
    if (activity.kind == Activity::Kind::Invoke && activity.exchange.partnerLink->name != eventLink) {
      called.insert(activity.exchange.partnerLink);
    }
  });
  forEachInbound(*process.root, [&](const Exchange& exchange, const ir::Place& place) {
    if (exchange.createsInstance || !exchange.received.correlations.empty() ||
        (process.engine.routesCallbacks && called.contains(exchange.partnerLink))) {
      return;
    }
    findings.flaw("no-correlation", place,
                  "nothing ties this " + ir::inQuotes(exchange.operation->name) +
                      " to its instance, so the engine may give it to another, or to none; add a correlation set");
  });
}

} // namespace lowerc::bpel

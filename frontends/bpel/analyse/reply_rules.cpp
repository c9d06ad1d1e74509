#include "frontends/bpel/analyse/static_rules.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

void checkReplies(const Process& process, Findings& findings) {
  std::map<Port, std::set<const MessageExchange*>> requests;
  forEachInbound(*process.root, [&](const Exchange& exchange, const ir::Place& /*place*/) {
    requests[exchange.port()].insert(exchange.messageExchange);
  });
  const auto isNamed = [](const MessageExchange* exchange) { return !exchange->name.empty(); };
  forEachActivity(*process.root, [&](const Activity& reply) {
    if (reply.kind != Activity::Kind::Reply) {
      return;
    }
    const MessageExchange* own = reply.exchange.messageExchange;
    const std::set<const MessageExchange*>& taken = requests[reply.exchange.port()];
    // Where no name is involved, the standard leaves this to the fault missingRequest.
    if (!taken.contains(own) && (isNamed(own) || llvm::any_of(taken, isNamed))) {
      findings.flaw("SA00061", reply.place,
                    "no request for " + ir::inQuotes(reply.exchange.operation->name) + " is taken in " +
                        (isNamed(own) ? "the message exchange " + ir::inQuotes(own->name)
                                      : "the default message exchange, which this reply uses"));
    }
  });
}

} // namespace lowerc::bpel

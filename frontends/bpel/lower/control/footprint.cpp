#include "frontends/bpel/lower/control/footprint.h"

namespace lowerc::bpel {

Footprint::Footprint(const Activity& activity) {
  forEachActivity(activity, [&](const Activity& each) { add(each); });
  written.erase(nullptr);
  assigned.erase(nullptr);
  addressed.erase(nullptr);
}

void Footprint::add(const Activity& activity) {
  add(activity.exchange.received);
  if (activity.kind == Activity::Kind::Invoke) {
    addressed.insert(activity.exchange.partnerLink);
  }
  forEachCopy(activity, [&](const Copy& copy) { add(copy); });
  for (const Extension& extension : activity.extensions) {
    written.insert(extension.variables.begin(), extension.variables.end());
  }
  for (const Branch& branch : activity.branches) {
    add(branch.exchange.received);
    written.insert(branch.faultVariable);
  }
}

void Footprint::add(const Copy& copy) {
  if (copy.extension) {
    written.insert(copy.extension->variables.begin(), copy.extension->variables.end());
  }
  written.insert(copy.to.reference.variable);
  if (copy.to.expression) {
    for (const auto& [name, reference] : copy.to.expression->variables) {
      written.insert(reference.variable);
    }
  }
  assigned.insert(copy.to.partnerLink);
  addressed.insert({copy.from.partnerLink, copy.to.partnerLink});
}

void Footprint::add(const Transfer& received) {
  written.insert(received.variable);
  for (const auto& [part, variable] : received.parts) {
    written.insert(variable);
  }
  for (const auto& [child, variable] : received.children) {
    written.insert(variable);
  }
}

} // namespace lowerc::bpel

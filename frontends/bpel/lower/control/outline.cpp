#include "frontends/bpel/lower/control/outline.h"

namespace lowerc::bpel {

using namespace ir;

Origin Outline::element(const Key& key, const std::string& kind, const std::string& name, const Place& place,
                        Id parent) {
  const auto [entry, isNew] = elements_.try_emplace(key);
  if (isNew) {
    entry->second = builder_.addElement(kind, name, place, parent);
  }
  return {place, entry->second};
}

Origin Outline::of(const Activity& activity, Id parent) {
  const bool isNew = !elements_.contains({&activity, nullptr});
  Origin origin = element({&activity, nullptr}, activity.word, activity.name, activity.place, parent);
  if (isNew) {
    describe(origin.element, activity.exchange, activity.kind == Activity::Kind::Invoke);
    describeControl(origin.element, activity);
  }
  return origin;
}

Origin Outline::of(const Branch& branch, Id parent) {
  const xml::Operation* operation = branch.exchange.operation;
  const std::string name = operation != nullptr ? branch.kind + "." + operation->name : branch.kind;
  Origin origin = element({&branch, nullptr}, branch.kind, name, branch.place, parent);
  describe(origin.element, branch.exchange, false);
  return origin;
}

Origin Outline::of(const Port& port, Id parent) {
  const auto& [link, operation] = port;
  Origin origin = element(port, "operation", operation->name, link->place, parent);
  builder_.model().outline[origin.element].attributes = {{"portType", operation->portType}};
  return origin;
}

void Outline::describeControl(Id element, const Activity& activity) {
  auto& attributes = builder_.model().outline[element].attributes;
  if (activity.parent != nullptr && activity.parent->kind == Activity::Kind::If) {
    for (const Branch& branch : activity.parent->branches) {
      if (branch.body.get() == &activity) {
        attributes.emplace_back("branch", branch.kind == "if" ? "then" : branch.kind);
      }
    }
  }
  for (const Link* link : activity.targets) {
    attributes.emplace_back("target", link->name);
  }
  for (const Activity::Source& source : activity.sources) {
    attributes.emplace_back("source", source.link->name);
  }
}

void Outline::describe(Id element, const Exchange& exchange, bool isInvoke) {
  if (exchange.operation == nullptr) {
    return;
  }
  auto& attributes = builder_.model().outline[element].attributes;
  attributes = {{"partnerLink", exchange.partnerLink->name},
                {"portType", exchange.operation->portType},
                {"operation", exchange.operation->name}};
  if (exchange.sent.variable != nullptr) {
    attributes.emplace_back(isInvoke ? "inputVariable" : "variable", exchange.sent.variable->name);
  }
  if (exchange.received.variable != nullptr) {
    attributes.emplace_back(isInvoke ? "outputVariable" : "variable", exchange.received.variable->name);
  }
}

} // namespace lowerc::bpel

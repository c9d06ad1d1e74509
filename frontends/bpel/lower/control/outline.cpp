#include "frontends/bpel/lower/control/outline.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

Shape shapeOfKind(const std::string& kind, Shape parent) {
  using enum Shape;
  static const std::map<std::string, Shape> shapes = {{"process", Process},
                                                      {"scope", Scope},
                                                      {"sequence", Sequence},
                                                      {"flow", Parallel},
                                                      {"if", Choice},
                                                      {"switch", Choice},
                                                      {"elseif", Case},
                                                      {"else", Case},
                                                      {"pick", Select},
                                                      {"while", Loop},
                                                      {"repeatUntil", Loop},
                                                      {"forEach", Loop},
                                                      {"catch", FaultHandler},
                                                      {"catchAll", FaultHandler},
                                                      {"compensationHandler", Handler},
                                                      {"terminationHandler", Handler},
                                                      {"onEvent", Handler},
                                                      {"onAlarm", Handler},
                                                      {"invoke", Request},
                                                      {"reply", Reply},
                                                      {"throw", Abort},
                                                      {"exit", Abort},
                                                      {"variable", Variable},
                                                      {"link", Link},
                                                      {"partnerLink", Partner},
                                                      {"operation", Operation}};
  // The branches of a pick are no handlers.
  const bool isBranch = kind == "onAlarm" && parent == Select;
  return shapes.contains(kind) && !isBranch ? shapes.at(kind) : Plain;
}

} // namespace

Origin Outline::element(const Key& key, const std::string& kind, const std::string& name, const Place& place,
                        Id parent) {
  const Shape shape = shapeOfKind(kind, builder_.model().shapeOf(parent));
  return {place, getOrCreate(elements_, key, [&] { return builder_.addElement(kind, name, place, parent, shape); })};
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
  builder_.model().outline[origin.element].attributes = {{attribute::interface, operation->portType}};
  return origin;
}

void Outline::describeControl(Id element, const Activity& activity) {
  auto& attributes = builder_.model().outline[element].attributes;
  if (activity.parent != nullptr && activity.parent->kind == Activity::Kind::If) {
    for (const Branch& branch : activity.parent->branches) {
      if (branch.body.get() == &activity) {
        attributes.emplace_back(attribute::branch, branch.kind == "if" ? "then" : branch.kind);
      }
    }
  }
  for (const Link* link : activity.targets) {
    attributes.emplace_back(attribute::target, link->name);
  }
  for (const Activity::Source& source : activity.sources) {
    attributes.emplace_back(attribute::source, source.link->name);
  }
}

void Outline::describe(Id element, const Exchange& exchange, bool isInvoke) {
  if (exchange.operation == nullptr) {
    return;
  }
  auto& attributes = builder_.model().outline[element].attributes;
  attributes = {{attribute::partner, exchange.partnerLink->name},
                {attribute::interface, exchange.operation->portType},
                {attribute::operation, exchange.operation->name}};
  if (exchange.sent.variable != nullptr) {
    attributes.emplace_back(isInvoke ? attribute::input : attribute::variable, exchange.sent.variable->name);
  }
  if (exchange.received.variable != nullptr) {
    attributes.emplace_back(isInvoke ? attribute::output : attribute::variable, exchange.received.variable->name);
  }
}

} // namespace lowerc::bpel

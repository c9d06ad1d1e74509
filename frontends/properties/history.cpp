#include "frontends/properties/history.h"

#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"

namespace lowerc::props {

using namespace ir;

Expr History::addFlag(const std::string& name, const Place& place) {
  Builder builder(model_);
  if (object_ == none) {
    object_ = builder.addSingleton("history", {place});
  }
  return flags_[name] = builder.addField(object_, name, Sort::boolean(), {place});
}

Expr History::hasHappened(const std::string& name, const Place& place, const EventTest& test) {
  if (const auto known = flags_.find(name); known != flags_.end()) {
    return known->second;
  }
  Expr flag = addFlag(name, place);
  for (Rule& rule : model_.rules) {
    Expr happens = Expr::boolean(false);
    for (const Event& event : rule.events) {
      happens = happens || (event.condition && test(rule, event));
    }
    if (!happens.isFalse() && !rule.marksBound()) {
      rule.effects.push_back(Effect::assign(flag, happens || flag));
    }
  }
  return flag;
}

Expr History::isLatest(const std::string& event, const std::string& what, const Place& place, const EventTest& test) {
  const std::string whole = "the latest " + event + " " + what;
  if (const auto known = flags_.find(whole); known != flags_.end()) {
    return known->second;
  }
  Expr flag = addFlag(whole, place);
  for (Rule& rule : model_.rules) {
    std::optional<Expr> passes;
    for (const Event& each : rule.events) {
      if (each.name != event) {
        continue;
      }
      const Expr outcome = test(rule, each);
      if (std::exchange(passes, outcome).value_or(outcome) != outcome) {
        throw Error(code::unsupported, place,
                    "the rule " + inQuotes(rule.name) + " emits " + inQuotes(event) +
                        " more than once, so an automaton cannot tell which of them " + what);
      }
    }
    if (passes && !rule.marksBound()) {
      rule.effects.push_back(Effect::assign(flag, *passes));
    }
  }
  return flag;
}

} // namespace lowerc::props

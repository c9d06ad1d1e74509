// Cardinalities, predicates and control parameters.
#include "frontends/littlejil/lower/lowering.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::jil {

using namespace ir;

namespace {

/// Two substeps over one collection have as many instances as each other, which the model does not know.
bool controlsOthers(const Code& code, const Connector& connector) {
  return llvm::any_of(code.tree(), [&](const Site& site) {
    return site.connector != nullptr && site.connector != &connector && site.connector->control == connector.control;
  });
}

} // namespace

Expr asksForInstance(Code& code, Rule& rule, const Activation& step, const Connector& connector, const Expr& isDue) {
  Expr asks = lowerCondition(code, rule, step, connector);
  if (connector.control.empty() || isDue.isTrue()) {
    return asks;
  }
  Parameter hasMore{connector.control + " has more", Sort::boolean()};
  if (controlsOthers(code, connector)) {
    hasMore.approximate = "the size of " + inQuotes(connector.control) + " is not followed";
    code.warnings().add(code::approximation, connector.place,
                        hasMore.approximate.reason + ", so the substeps that it controls may differ in number");
  }
  return asks && (isDue || addParameter(rule, hasMore));
}

Id waitOnceWanted(Code& code, Rule& posting, const Activation& step) {
  if (!step.site.connector->isConditional() || llvm::none_of(step.site.bindings(), std::mem_fn(&Binding::waits))) {
    return none;
  }
  const Id wanted = code.location(step, "wanted");
  const Id posted = std::exchange(posting.moves.front().to, wanted);
  code.add(std::exchange(posting, code.rule(step, "posted", wanted, posted)), step.carrier);
  return wanted;
}

Repetition::Repetition(Code& code, Activation& step, const Connector& connector, bool mayRepeat)
    : connector_(connector) {
  const int most = connector.upper == Connector::unbounded ? connector.lower : connector.upper;
  if (mayRepeat && most > 0) {
    count_ = code.scratchField(step, "count of " + connector.step->name, Sort::range(0, most));
  }
}

Expr Repetition::isDue() const {
  return connector_.lower > 0 && count_ ? compared(*count_, Op::Less, connector_.lower)
                                        : Expr::boolean(connector_.lower > 0);
}

Expr Repetition::isAllowed() const {
  return connector_.upper != Connector::unbounded && count_ ? compared(*count_, Op::Less, connector_.upper)
                                                            : Expr::boolean(connector_.upper > 0);
}

void Repetition::count(Rule& rule) const {
  if (count_) {
    raise(rule, *count_, Expr::number(1));
  }
}

void Repetition::clear(Rule& rule) const {
  if (count_) {
    reset(rule, *count_);
  }
}

} // namespace lowerc::jil

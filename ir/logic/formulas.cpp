#include "ir/logic/formulas.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::ir {

std::optional<Operator> prefixOfCtlStar(std::string_view text) {
  const bool isOne = text.size() == 1 && std::string_view("AEXFG").find(text) != std::string_view::npos;
  return isOne ? modalitySpelled(text) : std::nullopt;
}

bool isPathFormula(const Formula& formula) {
  return formula.is<Temporal>() || (formula.is<Connective>() && llvm::any_of(formula.operands(), isPathFormula));
}

bool isLtl(const Formula& formula) {
  const auto branches = [](const Formula& part) {
    return !part.isAtom() && !part.is<Connective>() && !part.is<Temporal>();
  };
  return formula.is(Quantifier::All) && !formula[0].contains(branches);
}

Formula aboutState(const Formula& formula) {
  return isPathFormula(formula) ? Formula::apply(Quantifier::All, {formula}) : formula;
}

Formula asQuantifierOverRuns(const Formula& formula) {
  const auto* ctl = std::get_if<Ctl>(&formula.op());
  return ctl != nullptr ? Formula::apply(ctl->quantifier, {Formula::apply(ctl->temporal, formula.operands())})
                        : formula;
}

bool flipsOperand(const Formula& formula, std::size_t index) {
  return formula.is(Connective::Not) || (formula.is(Connective::Implies) && index == 0);
}

bool asksForRun(const Formula& formula, bool truth) {
  const Quantifier asking = truth ? Quantifier::Some : Quantifier::All;
  const auto* ctl = std::get_if<Ctl>(&formula.op());
  return formula.is(asking) || (ctl != nullptr && ctl->quantifier == asking);
}

bool claimsSomeRun(const Formula& formula) {
  return formula.is(Connective::Not) ? asksForRun(formula[0], false) : asksForRun(formula, true);
}

std::optional<std::vector<Expr>> goalsOf(const Formula& formula) {
  std::vector<Expr> goals;
  for (const Formula& part : formula.conjuncts()) {
    if (!part.isPlain(EF)) {
      return std::nullopt;
    }
    goals.push_back(part[0].condition());
  }
  return goals;
}

std::vector<Id> subjectsOf(const Model& model, const Formula& formula) {
  return formula.is(Epistemic::Knows) ? std::vector{formula.subject()} : model.groups[formula.subject()].agents;
}

std::vector<std::vector<Id>> viewpointsOf(const Model& model, const Formula& formula) {
  const std::vector<Id> members = subjectsOf(model, formula);
  if (formula.is(Epistemic::DistributedKnowledge)) {
    return {members};
  }
  return mapToVector(members, [&](const Id member) { return std::vector<Id>{member}; });
}

} // namespace lowerc::ir

#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::ir {

bool isPathFormula(const Expr& formula) {
  return formula.isModal() &&
         (isLinear(formula.op()) || (isConnective(formula.op()) && llvm::any_of(formula.operands(), isPathFormula)));
}

bool isLtl(const Expr& formula) {
  const auto branches = [](const Expr& node) { return isModality(node.op()) && !isLinear(node.op()); };
  return formula.is(Op::AllPaths) && !formula[0].contains(branches);
}

Expr aboutState(const Expr& formula) {
  return isPathFormula(formula) ? Expr::apply(Op::AllPaths, {formula}) : formula;
}

Expr asQuantifierOverRuns(const Expr& branching) {
  const Op linear = operatorSpelled(spelling(branching.op()).substr(1), Op::Next, Op::Always).value_or(Op::Until);
  return Expr::apply(isExistential(branching.op()) ? Op::SomePath : Op::AllPaths,
                     {Expr::apply(linear, branching.operands())});
}

bool flipsOperand(const Expr& formula, std::size_t index) {
  return formula.is(Op::Not) || (formula.is(Op::Implies) && index == 0);
}

bool claimsSomeRun(const Expr& formula, bool truth) {
  if (formula.is(Op::Not) || formula.is(Op::Fairly)) {
    return claimsSomeRun(formula[0], truth != formula.is(Op::Not));
  }
  return (isBranching(formula.op()) || isPathQuantifier(formula.op())) && isExistential(formula.op()) == truth;
}

FairFormula fairFormulaOf(const Model& model, const Query& query) {
  FairFormula parts{query.formula, model.fairness};
  if (query.formula.is(Op::Fairly)) {
    parts.formula = query.formula[0];
    llvm::append_range(parts.conditions, llvm::drop_begin(query.formula.operands()));
  }
  return parts;
}

std::vector<std::vector<Id>> viewpointsOf(const Model& model, const Expr& formula) {
  if (formula.is(Op::Knows)) {
    return {{formula.id()}};
  }
  const std::vector<Id>& members = model.groups[formula.id()].agents;
  if (formula.is(Op::DistributedKnowledge)) {
    return {members};
  }
  std::vector<std::vector<Id>> each;
  each.reserve(members.size());
  for (const Id member : members) {
    each.push_back({member});
  }
  return each;
}

} // namespace lowerc::ir

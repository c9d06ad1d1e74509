#include "backends/emitters/ispl/fairness.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;

std::vector<Expr> commonFairness(const Model& model) {
  const auto conditionsOf = [&](const Query& query) {
    return query.kind == Query::Kind::Formula ? fairFormulaOf(model, query).conditions : std::vector<Expr>();
  };
  const std::vector<Expr> first = model.queries.empty() ? model.fairness : conditionsOf(model.queries.front());
  const auto hasSame = [&](const Query& query) { return conditionsOf(query) == first; };
  return llvm::all_of(model.queries, hasSame) ? first : std::vector<Expr>();
}

Expr withFairnessSpelledOut(const FairFormula& fair) {
  std::vector<Expr> often;
  llvm::transform(fair.conditions, std::back_inserter(often),
                  [](const Expr& each) { return Expr::apply(Op::Always, {Expr::apply(Op::Eventually, {each})}); });
  const Expr isFair = allOf(often);
  const Expr isDropped = !Expr::apply(Op::SomePath, {isFair});
  return isDropped || fair.formula.rewrite([&](const Expr& node) {
    const Expr part = isBranching(node.op()) ? asQuantifierOverRuns(node) : node;
    if (isPathQuantifier(part.op())) {
      return Expr::apply(part.op(), {part.is(Op::SomePath) ? isFair && part[0] : !isFair || part[0]});
    }
    return isEpistemic(part.op()) ? Expr::apply(part.op(), {isDropped || part[0]}, part.id()) : part;
  });
}

} // namespace lowerc::backends

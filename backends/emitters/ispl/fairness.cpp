#include "backends/emitters/ispl/fairness.h"

#include "ir/logic/problem.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;

std::vector<Formula> commonFairness(const Model& model) {
  const auto conditionsOf = [&](const Query& query) {
    return std::holds_alternative<FairFormula>(query.claim) ? fairFormulaOf(model, query).conditions
                                                            : std::vector<Formula>();
  };
  const std::vector<Formula> first = model.queries.empty() ? model.fairness : conditionsOf(model.queries.front());
  const auto hasSame = [&](const Query& query) { return conditionsOf(query) == first; };
  return llvm::all_of(model.queries, hasSame) ? first : std::vector<Formula>();
}

Formula withFairnessSpelledOut(const FairFormula& fair) {
  std::vector<Formula> often;
  llvm::transform(fair.conditions, std::back_inserter(often), [](const Formula& each) {
    return Formula::apply(Temporal::Always, {Formula::apply(Temporal::Eventually, {each})});
  });
  const Formula isFair = Formula::all(often);
  const Formula isDropped = !Formula::apply(Quantifier::Some, {isFair});
  return isDropped || fair.formula.rewrite([&](const Formula& node) {
    const Formula part = asQuantifierOverRuns(node);
    if (part.is<Quantifier>()) {
      return Formula::apply(part.op(), {part.is(Quantifier::Some) ? isFair && part[0] : !isFair || part[0]});
    }
    return part.is<Epistemic>() ? Formula::apply(part.op(), {isDropped || part[0]}, part.subject()) : part;
  });
}

} // namespace lowerc::backends

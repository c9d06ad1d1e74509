// Removes what the facts about pairs show to be out of reach.
#include "ir/core/ranges.h"
#include "passes/common/size.h"
#include "passes/optimise/editing.h"
#include "passes/optimise/facts.h"
#include "passes/optimise/optimise.h"

namespace lowerc::passes {

using namespace ir;

Transformed prune(const Model& model) {
  WorkBudget budget = budgetFor(model);
  const Slots slots(model, budget);
  const Facts facts(model, slots, budget);
  const auto isLive = [&](const Rule& rule) { return !Facts::isEmpty(facts.enabling(rule)); };
  Transformed result = keepRules(model, mapToVector(model.rules, isLive));

  std::vector<std::vector<bool>> isUsed = startingLocations(model);
  for (const Rule& rule : result.model.rules) {
    for (const Move& move : rule.moves) {
      isUsed[move.object.sort().id][move.to] = true;
      isUsed[move.object.sort().id][move.from == none ? move.to : move.from] = true;
    }
  }
  keepLocations(result.model, isUsed);
  return result;
}

} // namespace lowerc::passes

// Removes what the facts about pairs show to be out of reach.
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
  std::vector<bool> isLive;
  isLive.reserve(model.rules.size());
  for (const Rule& rule : model.rules) {
    isLive.push_back(!Facts::isEmpty(facts.enabling(rule)));
  }
  Transformed result = keepRules(model, isLive);

  std::vector<std::vector<bool>> isUsed;
  isUsed.reserve(model.classes.size());
  for (const Class& owner : model.classes) {
    isUsed.emplace_back(owner.locations.size());
  }
  for (const Object& object : model.objects) {
    if (!isUsed[object.owner].empty()) {
      isUsed[object.owner][object.location] = true;
    }
  }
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

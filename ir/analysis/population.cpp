#include "ir/analysis/population.h"

#include "ir/analysis/fresh_names.h"
#include "ir/analysis/histories.h"
#include "ir/core/walk.h"

namespace lowerc::ir {

Population::Population(const Model& model) {
  bool hasCalls = false;
  for (const Rule& rule : model.rules) {
    forEachEffect(rule.effects, [&](const Effect& effect) {
      hasCalls = hasCalls || effect.kind == Effect::Kind::Call;
      if (effect.kind == Effect::Kind::New) {
        made.insert(effect.owner);
      } else if (effect.kind == Effect::Kind::Delete) {
        deleted.insert(effect.object.sort().id);
      }
    });
  }
  if (hasCalls || (made.empty() && deleted.empty())) {
    made.clear();
    deleted.clear();
    return;
  }
  const FreshNames fresh(model);
  std::erase_if(made, [&](Id owner) { return fresh.classes().contains(owner); });
  classes = made;
  classes.insert(deleted.begin(), deleted.end());
  if (!classes.empty()) {
    const std::set<Id> histories = historyClasses(model);
    areHistories = std::includes(histories.begin(), histories.end(), classes.begin(), classes.end());
  }
}

bool hasConfigurations(const Model& model) {
  const Population population(model);
  return !population.classes.empty() && !population.areHistories;
}

} // namespace lowerc::ir

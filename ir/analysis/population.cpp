#include "ir/analysis/population.h"

#include "ir/analysis/fresh_names.h"
#include "ir/analysis/histories.h"

namespace lowerc::ir {

Population::Population(const Model& model) {
  const EffectSummary effects(model);
  if (!effects.called.empty() || (effects.made.empty() && effects.deleted.empty())) {
    return;
  }
  made = effects.made;
  deleted = effects.deleted;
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

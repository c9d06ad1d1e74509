#include "ir/analysis/population.h"
#include "ir/core/walk.h"

namespace lowerc::ir {

EffectSummary::EffectSummary(const Model& model) {
  for (const Rule& rule : model.rules) {
    forEachEffect(rule.effects, [&](const Effect& effect) {
      if (effect.kind == Effect::Kind::Assign) {
        assigned.insert(effect.field);
      } else if (effect.kind == Effect::Kind::New) {
        made.insert(effect.owner);
      } else if (effect.kind == Effect::Kind::Delete) {
        deleted.insert(effect.object.sort().id);
      } else if (effect.kind == Effect::Kind::Call) {
        called.insert(effect.owner);
        suspended.insert(effect.object.sort().id);
      } else if (effect.kind == Effect::Kind::Return) {
        returned.insert(effect.object.sort().id);
      }
    });
  }
}

} // namespace lowerc::ir

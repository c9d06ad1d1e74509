#pragma once

#include "ir/core/model.h"

#include <set>

namespace lowerc::ir {

/// What the rules of a model do, whether or not they can ever fire.
struct EffectSummary {
  explicit EffectSummary(const Model& model);

  /// Fields, also of objects as they are made.
  std::set<Id> assigned;
  /// Classes, by what happens to some of their objects. Frames are called, suspended and returned from.
  std::set<Id> made;
  std::set<Id> deleted;
  std::set<Id> called;
  std::set<Id> suspended;
  std::set<Id> returned;

  bool mayAppear(Id owner) const { return made.contains(owner) || called.contains(owner); }
  bool mayVanish(Id owner) const { return deleted.contains(owner) || returned.contains(owner); }
};

} // namespace lowerc::ir

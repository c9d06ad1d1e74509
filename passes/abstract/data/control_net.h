// What the control of a model says, whatever its data: what may happen in parallel, and how often.
#pragma once

#include "ir/analysis/subterms.h"
#include "ir/core/model.h"

#include <llvm/ADT/BitVector.h>

#include <cstdint>
#include <vector>

namespace lowerc::passes {

/// The model's control as a Petri net without guards: a place for each location of each static object. Objects that
/// rules move through a parameter or reference are left out.
struct ControlNet {
  struct Transition {
    std::vector<ir::Id> inputs;
    std::vector<ir::Id> outputs;
    /// The places that may stay marked while it fires. Empty until `findConcurrency`.
    llvm::BitVector concurrent;
  };

  ir::Id placeCount = 0;
  std::vector<ir::Id> initial;
  /// One for each rule.
  std::vector<Transition> transitions;
  /// For each object, its first place, or `none`.
  std::vector<ir::Id> firstPlace;

  ir::Id firstPlaceOf(const ir::Move& move) const {
    const ir::Id object = namedObject(move.object);
    return object == ir::none ? ir::none : firstPlace[object];
  }
};

ControlNet controlNetOf(const ir::Model& model);

/// Over-approximates what may happen in parallel, in space quadratic in the places.
void findConcurrency(const ir::Model& model, ControlNet& net);

inline constexpr std::int64_t unboundedFirings = INT32_MAX;

/// For each rule, a bound on how often it fires in one run, or `unboundedFirings`.
std::vector<std::int64_t> firingBounds(const ir::Model& model);

} // namespace lowerc::passes

// The state equation forgets guards and order: a run adds a non-negative combination of effects to its start. A
// transfer has one effect at the least marking that enables it, and one for each token beyond that.
#pragma once

#include "backends/engines/cover/counters/net.h"
#include "backends/engines/cover/counters/simplex.h"

namespace lowerc::backends::counters {

class StateEquation {
public:
  explicit StateEquation(const Net& net);

  /// Only those that add a token somewhere, each once.
  const std::vector<Vector>& effects() const { return effects_; }
  /// The transition's effect at the least marking that enables it, or `none`.
  ir::Id effectOf(ir::Id transition) const { return effectOf_[transition]; }

  /// A program with a row for each place and one more, and a column for each effect and then for each of `extra`.
  /// The rows of the places that `isIgnored` stay empty.
  Simplex program(const std::vector<Vector>& extra, const std::vector<bool>& isIgnored) const;
  /// The places that can start with any number of tokens.
  const std::vector<bool>& openPlaces() const { return isOpen_; }

private:
  std::vector<Vector> effects_;
  std::vector<ir::Id> effectOf_;
  std::vector<bool> isOpen_;
};

} // namespace lowerc::backends::counters

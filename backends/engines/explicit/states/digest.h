#pragma once

#include "backends/engines/explicit/states/reduction.h"
#include "backends/engines/explicit/states/stepper.h"

namespace lowerc::backends {

/// A hash of all that a search reads in a flat model, and of no names or places.
class Digest {
public:
  explicit Digest(const FlatModel& flat);

  void add(std::int64_t number);
  void add(const ir::Expr& flatExpr);
  /// A reduction can only be sampled: by what it does along one run.
  void add(const Reduction& reduction, const Stepper& stepper);
  Word value() const { return value_; }

private:
  void add(const std::map<ir::Id, ir::Expr>& byVariable);
  void add(const Transition& transition);

  Word value_ = 0;
};

} // namespace lowerc::backends

// Linear invariants, found on demand. If the state equation has no solution that covers a vector, Farkas's lemma gives
// a weighted sum that no transition increases and that the vector exceeds. The weights are made integers and checked
// exactly, and then exclude later vectors without a linear program.
#pragma once

#include "backends/engines/cover/counters/state_equation.h"

namespace lowerc::backends::counters {

/// In every reachable marking the sum with these positive weights is at most `bound`.
struct Invariant {
  Vector weights;
  Count bound = 0;
};

class Invariants {
public:
  enum class Status { Unfinished, Excluded, Possible };

  Invariants(const Net& net, const StateEquation& equation);

  /// Whether a known invariant shows that no reachable marking covers the vector.
  bool excludes(const Vector& vector);
  /// Starts to look for a new invariant that does.
  void ask(const Vector& vector);
  Status proceed();
  /// After `Possible`: the number of steps that the state equation needs to cover the vector.
  double distance() const { return distance_; }

  const std::vector<Invariant>& all() const { return known_; }
  std::uint64_t work() const { return work_ + program_.work(); }
  std::size_t bytes() const { return bytes_ + program_.bytes(); }

private:
  /// The least bound that holds at the start, if no transition increases the sum.
  std::optional<Count> inductiveBound(const std::vector<Count>& weights);
  bool learn(const std::vector<double>& refutation);

  const Net& net_;
  const StateEquation& equation_;
  Simplex program_;
  Vector asked_;
  double distance_ = 0;
  std::vector<Invariant> known_;
  /// For each place, the invariants that weigh it, with the weight.
  std::vector<std::vector<std::pair<ir::Id, Count>>> weighing_;
  /// Zero between calls.
  std::vector<__int128_t> sums_;
  std::uint64_t work_ = 0;
  std::size_t bytes_ = 0;
};

} // namespace lowerc::backends::counters

#pragma once

#include "backends/engines/explicit/reduction/side_search.h"
#include "backends/engines/explicit/reduction/stubborn.h"
#include "backends/engines/explicit/reduction/symmetry.h"

namespace lowerc::backends::reduction {

/// Stubborn sets and symmetry for one search, each if it applies. Up to symmetry, the search still meets every stuck
/// state, watch and overflow, fires every transition that can fire, and enters every part of the graph that has no way
/// out.
class Reducer : public Reduction {
public:
  /// It is for a search of up to `mostStates`. Throws `OutOfWork` if the analyses cost more than such a search, or than
  /// the plain search turns out to, and `OutOfBudget`.
  Reducer(Stepper& stepper, std::vector<Watch> watches, const Resources& resources, std::uint64_t mostStates);

  std::unique_ptr<Worker> worker() const override;
  bool selects() const override { return selects_; }
  bool permutes() const override { return symmetry_ != nullptr; }
  void unwind(StateRun& run) const override;

  /// About as many states as a plain search would take in the time that this takes for one.
  std::uint64_t weight() const { return weight_; }
  /// Whether the plain search takes much less work in all than the reduced one has for its first `states`.
  bool isOutrunAfter(std::uint64_t states);
  /// A watch counts as found if one of these is.
  const std::vector<std::size_t>& orbitOf(std::size_t watch) const { return orbits_[watch]; }
  /// Turns a run to the watch `from` into one to `to`, of the same orbit.
  void carry(StateRun& run, std::size_t from, std::size_t to) const;
  /// Replaces a run to `watch`, which is one of `watches`, by a shortest run to any of them, if a limited search finds
  /// it.
  void shorten(const std::vector<std::size_t>& watches, std::size_t& watch, StateRun& run);
  /// Whether it can show that each of the flat goals stays within reach from every state. Every stuck state must meet
  /// them all, and their conjunction be among the watches. Throws `OutOfBudget`.
  bool provesRecovery(const std::vector<ir::Expr>& goals);

private:
  StubbornSets stubbornSets(ir::WorkBudget* payer = nullptr) const;
  ir::WorkBudget budgetForSetUp(std::uint64_t mostStates);
  std::function<bool(const Word*)> testOf(const ir::Expr& condition);
  /// Returns the number of states that it has seen.
  std::size_t tryStubbornSets();
  /// The work that it takes to find the representatives of the successors of a typical state.
  ir::Work trySymmetry();

  Stepper& stepper_;
  const Resources& resources_;
  std::vector<Watch> watches_;
  PlainTrial plain_;
  ir::WorkBudget setUp_;
  System system_;
  Circuit circuit_;
  Conflicts conflicts_;
  std::vector<bool> isSticky_;
  std::unique_ptr<Symmetry> symmetry_;
  std::vector<std::vector<std::size_t>> orbits_;
  bool selects_ = true;
  std::uint64_t weight_ = 1;
  ir::WorkBudget onRuns_;
};

} // namespace lowerc::backends::reduction

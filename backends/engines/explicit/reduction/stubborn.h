#pragma once

#include "backends/engines/explicit/reduction/circuit.h"
#include "backends/engines/explicit/reduction/conflicts.h"
#include "backends/engines/explicit/states/layout.h"

namespace lowerc::backends::reduction {

/// Picks the transitions that a search has to follow from a state. It is for one thread.
class StubbornSets {
public:
  using Transitions = std::vector<std::uint32_t>;

  /// A transition that `isSticky` is followed only where all are. The work of finding conflicts is spent from `payer`,
  /// if that is given.
  StubbornSets(const System& system, const Circuit& circuit, const Conflicts& conflicts, const Layout& layout,
               const std::vector<bool>& isSticky, ir::Work perState, ir::WorkBudget* payer);

  /// Leaves enough for the search to meet every stuck state and watch, and to fire every transition that can fire.
  void select(const Word* state, Transitions& enabled);
  /// Leaves the first step of a shortest run to one of these watches, none of which holds yet. That may be nothing.
  void selectToward(const std::vector<std::size_t>& watches, const Word* state, Transitions& enabled);
  /// What the last state has taken: mostly the wires that it has followed. Each state has a budget, and keeps the
  /// transitions that have not been let go when that is spent.
  ir::Work work() const { return budget_.used(); }

private:
  struct Candidate {
    std::uint32_t transition;
    bool isHeld = true;
    /// Whether letting it go has failed.
    bool mustStay = false;
  };
  /// If the gate opens, the candidate cannot be held; with `none`, the gate must not open.
  struct Threat {
    Gate gate;
    ir::Id candidate;
    ir::Id next;
  };
  struct Mark {
    std::size_t opened;
    std::size_t released;
  };

  const std::optional<std::vector<ir::Id>>& rivalsOf(ir::Id transition) const {
    return conflicts_.of(transition, payer_);
  }
  bool hasChoice(Transitions& enabled);
  bool mayHold(std::uint32_t transition) const;
  bool start(const Word* state, const Transitions& enabled);
  std::vector<ir::Id> candidatesThatMustGo() const;
  void addCandidate(std::uint32_t transition);
  void addThreat(Gate gate, ir::Id candidate);
  void signal(Gate gate);
  void letGo(ir::Id candidate);
  bool spread();
  Mark mark() const { return {opened_.size(), released_.size()}; }
  void rollBack(const Mark& mark);
  bool release(std::span<const ir::Id> candidates);
  std::vector<ir::Id> releaseAllThatCanGo();
  void keep(const std::vector<ir::Id>& candidates, Transitions& enabled) const;

  const System& system_;
  const Circuit& circuit_;
  const Conflicts& conflicts_;
  const Layout& layout_;
  const std::vector<bool>& isSticky_;
  ir::Work perState_;
  ir::WorkBudget* payer_;
  std::vector<std::int64_t> valuation_;
  ir::Work workOnTests_ = 0;
  /// For each gate, how many more inputs it takes.
  std::vector<std::int32_t> missing_;
  /// In order. The outputs of the first `spread_` have been signalled.
  std::vector<Gate> opened_;
  std::size_t spread_ = 0;
  std::vector<Candidate> candidates_;
  std::vector<ir::Id> released_;
  std::vector<Threat> threats_;
  std::vector<ir::Id> firstThreat_;
  bool mayReleaseAll_ = false;
  ir::WorkBudget budget_{0};
};

} // namespace lowerc::backends::reduction

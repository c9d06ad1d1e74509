// Feasibility constraints: one automaton for each task or variable that is tracked, whose state is its value.
#pragma once

#include "backends/engines/flavers/parallelism.h"

#include <set>
#include <unordered_map>

namespace lowerc::backends::flavers {

/// An action that concerns one constraint alone is a silent move of that automaton, and needs no node in the graph.
class Constraints {
public:
  /// Besides `chosen`, it tracks the monitors, what they read, and what has no fixed start. `excluded` is the condition
  /// under which a run has broken an assumption.
  Constraints(const Net& net, const Parallelism& parallelism, const std::set<ir::Id>& chosen, const Term& excluded);

  bool tracks(ir::Id variable) const { return tracks_[variable]; }
  const std::vector<ir::Id>& tracked() const { return tracked_; }
  /// The actions that a monitor notices, or that tie two constraints together.
  const std::vector<bool>& matters() const { return matters_; }
  /// The facts to which silent moves can lead from this one, nearest first and starting with itself.
  const std::vector<Fact>& closureOf(Fact fact) const;
  bool leadsTo(Fact from, Fact to) const;
  /// The tracked variables on which the action's guard, or what it does to tracked variables, depends.
  std::set<ir::Id> readsOf(const Action& action) const;

private:
  void addSilentMoves(const Action& action, ir::Id variable, const FactSet& before);

  const Net& net_;
  std::vector<bool> tracks_;
  std::vector<ir::Id> tracked_;
  std::vector<bool> matters_;
  std::vector<std::vector<Fact>> silentMoves_;
  struct Closure {
    std::vector<Fact> facts;
    /// The same, from the variable's first fact.
    llvm::BitVector members;
  };
  mutable std::unordered_map<Fact, Closure> closures_;
};

} // namespace lowerc::backends::flavers

#pragma once

#include "backends/engines/smt/progress.h"
#include "backends/engines/smt/target.h"
#include "ir/semantics/replay.h"

#include <deque>

namespace lowerc::backends::smt {

/// The runs of a model, one step longer at a time.
class Unrolling {
public:
  /// Without a string solver, strings are sequences.
  Unrolling(z3::context& context, const ir::Model& model, ir::StringSolver* strings, Progress& progress,
            const Resources& resources);

  /// Before the first step is added. It then excludes nothing.
  void ignoreRounding() { solver_.rounding().ignore(); }
  std::size_t length() const { return steps_.size(); }
  /// Adds a step by one of these rules.
  void extend(const std::vector<ir::Id>& rules);
  /// A run of exactly that length into one of the targets, and which; the reference interpreter has confirmed it.
  /// Throws `Undecided` where it can neither give nor exclude one. Where strings are sequences, it excludes nothing.
  std::optional<std::pair<ir::Trace, std::size_t>> reach(const std::vector<Target>& targets, std::size_t length,
                                                         bool minimises = false);

private:
  const SymbolicState& stateAfter(std::size_t length) const { return length == 0 ? start_ : steps_[length - 1].state; }
  z3::expr endsIn(const Target& target, std::size_t length);
  std::vector<Firing> firingsOf(std::size_t length) const;
  ir::Trace traceOf(std::size_t length, ir::Id monitor);
  /// Nothing if the run's last state only seemed stuck, which is then known better.
  std::optional<bool> confirms(const ir::Trace& trace, const Target& target);
  std::optional<bool> isStuck(const ir::State& state, ir::StringSolver* strings);

  const ir::Model& model_;
  ir::StringSolver* strings_;
  Progress& progress_;
  const Resources& resources_;
  Solver solver_;
  Machine machine_;
  SymbolicState start_;
  std::deque<Successor> steps_;
  /// For each length, an unknown that makes the run at least so long.
  std::vector<z3::expr> lasts_;
};

/// A confirmed run by these rules into the target, with small numbers; nothing if it finds none.
std::optional<ir::Trace> runBy(z3::context& context, const ir::Model& model, ir::StringSolver& strings,
                               const std::vector<ir::Id>& rules, const Target& target, const Resources& resources);

} // namespace lowerc::backends::smt

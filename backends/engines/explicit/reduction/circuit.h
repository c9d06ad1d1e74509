#pragma once

#include "backends/engines/explicit/reduction/system.h"

#include <span>

namespace lowerc::backends::reduction {

using Gate = std::uint32_t;

/// A system as threshold gates. The first are its *facts*, one for each value of each variable. Facts open the gates of
/// guards, those the gates of actions, and those further facts. No gate ever closes again, so what opens from the facts
/// of a state covers all that can happen from there. With the variables that are not pinned, it loses nothing of the
/// system.
struct Circuit {
  Circuit(const System& system, ir::WorkBudget& budget);

  /// For each gate, how many of its inputs open it.
  std::vector<std::int32_t> thresholds;
  /// The gate of each action, which has a threshold of 1 and that action's guard as its only input.
  std::vector<Gate> actions;
  /// Open from the start.
  Gate always = 0;
  /// Conditions that have no gates of their parts. Such a gate is opened by its truth, or by any change of what it
  /// reads.
  std::vector<std::pair<Gate, ir::Expr>> tests;
  /// The gates that stand for one particular expression, and the variables in those.
  std::vector<Gate> pinnedGates;
  std::vector<bool> isPinned;
  /// A gate of its own for each watch, each of `System::cuts`, and the initial condition.
  std::vector<Gate> watches;
  std::vector<Gate> cuts;
  Gate initially = 0;

  Gate size() const { return thresholds.size(); }
  Gate facts() const { return variableOf.size(); }
  Gate factOf(ir::Id variable, std::int64_t code) const { return zeroOf[variable] + code; }
  std::int64_t codeOf(Gate fact) const { return fact - zeroOf[variableOf[fact]]; }
  std::span<const Gate> outputsOf(Gate gate) const {
    return std::span(outputs).subspan(firstOutput[gate], firstOutput[gate + 1] - firstOutput[gate]);
  }

  std::vector<ir::Id> variableOf;
  std::vector<std::int64_t> zeroOf;
  std::vector<std::uint32_t> firstOutput;
  std::vector<Gate> outputs;
};

/// The facts that a variable may start with.
std::vector<Gate> initialFacts(const System& system, const Circuit& circuit);
/// Those of the system's values that its circuit cannot rule out.
Domains possibleValues(const System& system, ir::WorkBudget& budget);

} // namespace lowerc::backends::reduction

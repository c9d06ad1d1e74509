// Deterministic automata over the events that a property mentions, and the monitors that they become.
#pragma once

#include "frontends/properties/events.h"

#include <functional>

namespace lowerc::props {

/// The mentions that one event answers to, by their positions. It is never empty.
using Letter = std::set<int>;

struct Automaton {
  using State = std::vector<int>;

  State start;
  std::function<State(const State&, const Letter&)> next;
  /// Whether a run may end there.
  std::function<bool(const State&)> accepts;
};

/// Gives `monitor`, which has its name, place and parameters, the automaton's states and edges. Those from which no
/// accepting state can be reached offend. If all others accept, it is of the kind `Never`, and otherwise `Accept`.
void buildMonitor(const Automaton& automaton, const std::vector<std::vector<EventPattern>>& mentions,
                  const Events& events, History& history, ir::Monitor& monitor);

} // namespace lowerc::props

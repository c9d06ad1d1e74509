// Deterministic automata over the events that a property mentions: those of patterns and of regular expressions, and
// the monitors that they become.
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

/// The events are mentions, by their positions; -1 for one that is not given.
struct Pattern {
  enum class Kind { Absence, Existence, Precedence, Response };

  Kind kind = Kind::Absence;
  /// The event that is absent, exists, precedes or responds, and the one that it precedes or responds to.
  int subject = -1;
  int other = -1;
  int opening = -1;
  int closing = -1;
  /// Whether a scope counts even if its closing event never comes.
  bool isOpenEnded = true;
};

Automaton automatonFor(const Pattern& pattern);

/// Builds a regular expression over letters from its parts. Each part may be used once.
class Regular {
public:
  struct Part {
    bool mayBeEmpty = true;
    std::set<int> first;
    std::set<int> last;
  };

  /// One letter that has one of these mentions or, if `isComplement`, none of them.
  Part oneOf(std::set<int> mentions, bool isComplement);
  Part sequence(Part left, Part right);
  static Part either(Part left, Part right);
  Part atLeastOnce(Part part);

  /// It accepts the words of `whole` or, if `isNegated`, all others.
  Automaton automatonFor(const Part& whole, bool isNegated) const;

private:
  struct Position {
    std::set<int> mentions;
    bool isComplement;
    std::set<int> followers;
  };

  std::vector<Position> positions_;
};

} // namespace lowerc::props

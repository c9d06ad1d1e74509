#pragma once

#include "frontends/properties/deterministic.h"

namespace lowerc::props {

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

} // namespace lowerc::props

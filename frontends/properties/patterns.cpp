// The specification patterns of Dwyer, Avrunin and Corbett, over events: a small automaton for the pattern, started
// afresh in each scope. The events that open and close a scope are not within it.
#include "frontends/properties/automata.h"

namespace lowerc::props {

namespace {

enum Phase : int {
  Outside, ///< The scope may still open.
  Fresh,   ///< Within it, and nothing of note has happened.
  Owing,   ///< Within it, and the subject must still come.
  Safe,    ///< Within it, and nothing can go wrong any more.
  Doomed,  ///< Within it, and it is broken if it closes.
  Over,
  Broken,
};

Phase opened(const Pattern& pattern) {
  return pattern.kind == Pattern::Kind::Existence ? Owing : Fresh;
}

Phase within(const Pattern& pattern, Phase phase, const Letter& letter) {
  const Phase failed = pattern.isOpenEnded ? Broken : Doomed;
  if (phase == Safe || phase == Doomed) {
    return phase;
  }
  if (letter.contains(pattern.subject)) {
    return pattern.kind == Pattern::Kind::Absence ? failed : pattern.kind == Pattern::Kind::Response ? Fresh : Safe;
  }
  if (letter.contains(pattern.other)) {
    return pattern.kind == Pattern::Kind::Precedence ? failed : Owing;
  }
  return phase;
}

Phase after(const Pattern& pattern, Phase phase, const Letter& letter) {
  if (phase == Over || phase == Broken) {
    return phase;
  }
  if (phase != Outside && !letter.contains(pattern.closing)) {
    const Phase next = within(pattern, phase, letter);
    // Each opening event has a scope of its own, in which what has settled an earlier one does not count.
    const bool opensAnother = pattern.closing >= 0 && letter.contains(pattern.opening);
    return next == Safe && opensAnother ? opened(pattern) : next;
  }
  if (phase == Owing || phase == Doomed) {
    return Broken;
  }
  return pattern.opening < 0 ? Over : letter.contains(pattern.opening) ? opened(pattern) : Outside;
}

} // namespace

Automaton automatonFor(const Pattern& pattern) {
  return {{pattern.opening < 0 ? opened(pattern) : Outside},
          [pattern](const Automaton::State& state, const Letter& letter) {
            return Automaton::State{after(pattern, static_cast<Phase>(state.front()), letter)};
          },
          [pattern](const Automaton::State& state) {
            return state.front() != Broken && (state.front() != Owing || !pattern.isOpenEnded);
          }};
}

} // namespace lowerc::props

#pragma once

#include "backends/explicit/joint_stepper.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace lowerc::backends {

/// Computes the successors of packed states without allocating. Transitions are indexed by one equality of their
/// guard, usually a location; other equalities are tested, and constants assigned, a word at a time.
class Stepper {
public:
  /// A state with more than `widest` joint actions throws `OutOfBudget`.
  Stepper(const FlatModel& flat, std::uint64_t widest);

  const FlatModel& flat() const { return flat_; }
  const Layout& layout() const { return layout_; }
  Program& program() { return program_; }
  const Program& program() const { return program_; }

  const std::vector<JointStepper>& joint() const { return joint_; }

  /// Calls `see` with each initial state, until it returns false.
  void forEachInitial(const std::function<bool(const Word*)>& see) const;

  /// Calls `see(transition)` with each successor in `next`, and `overflow(transition, variable)` for each
  /// transition that only a value out of range prevents. The variable may be `none`.
  template <class See, class Overflow>
  void forEachSuccessor(const Word* state, Word* next, const See& see, const Overflow& overflow) const {
    for (const Index& index : indexes_) {
      const std::uint32_t* range = &index.starts[index.slot.load(state)];
      for (std::uint32_t position = range[0]; position < range[1]; ++position) {
        const Compiled& transition = transitions_[position];
        if (!isEnabled(transition, state)) {
          continue;
        }
        if (program_.test(transition.inRange, state)) {
          apply(transition, state, next);
          see(transition.id);
        } else {
          overflow(transition.id, ir::none);
        }
      }
    }
    for (const JointStepper& each : joint_) {
      each.forEachFiring(state, next, [&](const JointStepper::Firing& firing) {
        if (firing.hasStep) {
          see(each.transition());
        } else {
          overflow(each.transition(), firing.overflowing);
        }
      });
    }
  }

  template <class See>
  void forEachSuccessor(const Word* state, Word* next, const See& see) const {
    forEachSuccessor(state, next, see, [](std::uint32_t /*transition*/, ir::Id /*variable*/) {});
  }

  /// The successor by a transition that has one, and is not open.
  void fire(std::uint32_t transition, const Word* state, Word* next) const {
    apply(transitions_[positions_[transition]], state, next);
  }

private:
  struct Pattern {
    std::uint32_t word;
    Word mask;
    Word bits;
  };
  struct Computed {
    Slot slot;
    Program::Entry value;
  };
  struct Compiled {
    std::uint32_t id = 0;
    Program::Entry guard = Program::always;
    Program::Entry inRange = Program::always;
    std::vector<Pattern> tests;
    std::vector<Pattern> constants;
    std::vector<Computed> computed;
  };
  /// The transitions that need each value of one variable.
  struct Index {
    Slot slot;
    std::vector<std::uint32_t> starts;
  };

  bool isEnabled(const Compiled& transition, const Word* state) const {
    for (const Pattern& test : transition.tests) {
      if ((state[test.word] & test.mask) != test.bits) {
        return false;
      }
    }
    return program_.test(transition.guard, state);
  }

  void apply(const Compiled& transition, const Word* state, Word* next) const {
    copyWords(state, layout_.words(), next);
    for (const Pattern& constant : transition.constants) {
      next[constant.word] = (next[constant.word] & ~constant.mask) | constant.bits;
    }
    for (const Computed& computed : transition.computed) {
      computed.slot.store(next, program_.run(computed.value, state));
    }
  }

  static void merge(std::vector<Pattern>& patterns, const Slot& slot, std::int64_t code);
  /// Returns the variable and code that the transition is filed under; the variable is `none` if there is none.
  std::pair<ir::Id, std::int64_t> compile(const Transition& transition, Compiled& compiled);

  const FlatModel& flat_;
  Layout layout_;
  Program program_;
  std::vector<Compiled> transitions_;
  std::vector<std::uint32_t> positions_;
  std::vector<Index> indexes_;
  std::vector<JointStepper> joint_;
};

} // namespace lowerc::backends

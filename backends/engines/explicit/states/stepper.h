#pragma once

#include "backends/engines/explicit/states/guard_index.h"
#include "backends/engines/explicit/states/joint_stepper.h"
#include "backends/engines/explicit/states/key.h"

#include <llvm/ADT/STLExtras.h>

#include <cstdint>
#include <functional>
#include <vector>

namespace lowerc::backends {

/// Computes the successors of packed states without allocating. A sieve finds the guards that hold, and constants are
/// assigned a word at a time.
class Stepper {
public:
  /// A state with more than `widest` joint actions throws `OutOfBudget`.
  Stepper(const FlatModel& flat, std::uint64_t widest);
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  const FlatModel& flat() const { return flat_; }
  const Layout& layout() const { return layout_; }
  Program& program() { return program_; }
  const Program& program() const { return program_; }

  const std::vector<JointStepper>& joint() const { return joint_; }
  /// No state enables more transitions than this, apart from the open ones.
  std::size_t mostEnabled() const { return mostEnabled_; }

  /// Calls `see` with each initial state, until it returns false.
  void forEachInitial(const std::function<bool(const Word*)>& see) const;

  /// Calls `see(transition)` with each successor in `next`.
  template <class See>
  void forEachSuccessor(const Word* state, Word* next, const See& see) const {
    const auto overflow = [](std::uint32_t /*transition*/, ir::Id /*variable*/) {};
    const auto take = [&](std::uint32_t transition) {
      fire(transition, state, next);
      see(transition);
    };
    guards_.forEachTrue(state, [&](std::size_t guard) { offer(guarded_[guard], state, take, overflow); });
    forEachJointSuccessor(state, next, see, overflow);
  }

  /// For `forEachEnabled`, over a series of states.
  GuardIndex::Memory memory() const { return GuardIndex::Memory(guards_); }
  /// Calls `see` with each transition that has a successor and is not open, without making that successor, and
  /// `overflow(transition, variable)` for each that only a value out of range prevents. The variable may be `none`.
  template <class See, class Overflow>
  void forEachEnabled(const Word* state, GuardIndex::Memory& memory, const See& see, const Overflow& overflow) const {
    guards_.forEachTrue(state, memory, [&](std::size_t guard) { offer(guarded_[guard], state, see, overflow); });
  }

  /// The successor by a transition that has one, and is not open.
  void fire(std::uint32_t transition, const Word* state, Word* next) const {
    const Effect& effect = effects_[transition];
    copyWords(state, layout_.words(), next);
    for (const Pattern& constant : effect.constants) {
      next[constant.word] = (next[constant.word] & ~constant.mask) | constant.bits;
    }
    for (const Computed& computed : effect.computed) {
      computed.slot.store(next, program_.run(computed.value, state));
    }
  }

  /// No other words differ in that successor.
  WordSet writtenBy(std::uint32_t transition) const { return effects_[transition].written; }

  /// As `fire`, for a state that is short enough to be its own key. The result stays in registers.
  Key fireShort(std::uint32_t transition, const Word* state, Key same) const {
    const ShortEffect& effect = shortEffects_[transition];
    Key next{(same.low & effect.kept.low) | effect.set.low, (same.high & effect.kept.high) | effect.set.high};
    const auto assign = [&](const Computed& computed) {
      const Word bits = computed.slot.place(program_.run(computed.value, state));
      const Word isHigh = -Word{computed.slot.word};
      next.low |= bits & ~isHigh;
      next.high |= bits & isHigh;
    };
    assign(effect.first);
    if (effect.hasMore) {
      for (const Computed& computed : llvm::drop_begin(effects_[transition].computed)) {
        assign(computed);
      }
    }
    return next;
  }

  /// As `forEachSuccessor`, for the open transitions alone, and with `overflow` as for `forEachEnabled`.
  template <class See, class Overflow>
  void forEachJointSuccessor(const Word* state, Word* next, const See& see, const Overflow& overflow) const {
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
  struct Effect {
    std::vector<Pattern> constants;
    std::vector<Computed> computed;
    WordSet written = 0;
  };
  struct ShortEffect {
    Key kept;
    Key set;
    /// Without a computed value this sets no bit, which is cheaper than to ask.
    Computed first = {{.low = 1}, Program::always};
    bool hasMore = false;
  };
  struct Guarded {
    std::uint32_t transition;
    Program::Entry inRange;
  };

  template <class See, class Overflow>
  void offer(const Guarded& guarded, const Word* state, const See& see, const Overflow& overflow) const {
    if (program_.test(guarded.inRange, state)) {
      see(guarded.transition);
    } else {
      overflow(guarded.transition, ir::none);
    }
  }

  Effect compile(const Transition& transition);
  static ShortEffect shortened(const Effect& effect);

  const FlatModel& flat_;
  Layout layout_;
  Program program_;
  GuardIndex guards_;
  /// In the order of the guards.
  std::vector<Guarded> guarded_;
  std::vector<Effect> effects_;
  std::vector<ShortEffect> shortEffects_;
  std::vector<JointStepper> joint_;
  std::size_t mostEnabled_ = 0;
};

} // namespace lowerc::backends

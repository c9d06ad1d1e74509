// Deterministic automata over bytes. A state is built when a run first reaches it, so an automaton costs only as much
// as is explored of it.
#pragma once

#include "ir/regex/regular.h"

#include <array>
#include <map>
#include <string_view>
#include <unordered_map>

namespace lowerc::ir {

/// A partition of the bytes into those that an automaton treats alike.
class ByteClasses {
public:
  int of(unsigned char byte) const { return classes_[byte]; }
  int count() const { return count_; }

  void refine(const ByteClasses& other);
  void refine(const ByteSet& set);
  /// Gives each of these bytes a class of its own.
  void isolate(std::string_view bytes);

private:
  std::array<int, 256> classes_{};
  int count_ = 1;
};

/// The bytes of UTF-8 that do not start a character.
const ByteSet& continuationBytes();

/// Each state has an outcome. That of a test is 1 or 0, but an automaton may also sort strings into more classes.
class Dfa {
public:
  using State = int;
  /// What a state remembers.
  using Key = std::u32string;
  struct Outlook {
    int outcome = 0;
    /// True only if no further byte changes the outcome.
    bool isSettled = false;
  };
  using Next = std::function<Key(const Key&, unsigned char)>;
  using Judge = std::function<Outlook(const Key&)>;
  static constexpr State start = 0;

  Dfa(const ByteClasses& classes, Key first, Next next, Judge judge);

  State step(State state, unsigned char byte);
  State run(State state, std::string_view text);
  Outlook outlook(State state) const { return outlooks_[state]; }
  bool accepts(std::string_view text) { return outlook(run(start, text)).outcome != 0; }
  const ByteClasses& classes() const { return classes_; }
  /// The states built so far.
  std::size_t size() const { return keys_.size(); }

private:
  State stateOf(Key key);

  ByteClasses classes_;
  Next next_;
  Judge judge_;
  std::unordered_map<Key, State> states_;
  /// One state serves all that are settled on the same outcome.
  std::map<int, State> settled_;
  std::vector<const Key*> keys_;
  std::vector<Outlook> outlooks_;
  /// By state and class of byte.
  std::vector<State> steps_;
};

using SharedDfa = std::shared_ptr<Dfa>;

/// Null if the language is too large.
SharedDfa dfaOf(const Regular& language);
SharedDfa complementOf(const SharedDfa& dfa);
SharedDfa intersectionOf(const std::vector<SharedDfa>& parts);

} // namespace lowerc::ir

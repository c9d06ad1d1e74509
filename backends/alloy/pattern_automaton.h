// Thompson's automaton for a POSIX extended regular expression. It reads bytes, as the IR's `matches` does.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::backends::alloy {

using ByteSet = std::bitset<256>;

struct PatternAutomaton {
  struct State {
    /// Any of these leads to the next state of the list.
    ByteSet reads;
    std::vector<int> jumps;
  };

  /// It starts in the first, and accepts in the last.
  std::vector<State> states = {{}};

  /// Adds what jumps reach, and sorts.
  std::vector<int> closure(std::vector<int> current) const;
  std::vector<int> after(const std::vector<int>& current, unsigned char byte) const;
  bool accepts(const std::vector<int>& current) const;
};

/// Nothing for a pattern that is very large or malformed, or has anchors or back-references.
std::optional<PatternAutomaton> automatonOf(const std::string& pattern);

} // namespace lowerc::backends::alloy

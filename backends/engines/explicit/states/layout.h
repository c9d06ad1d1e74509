#pragma once

#include "backends/flat/flat_model.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace lowerc::backends {

using Word = std::uint64_t;

/// Where a variable lies in a packed state. It stores the value's code less `low`.
struct Slot {
  std::uint32_t word = 0;
  std::uint32_t shift = 0;
  Word mask = 0;
  std::int64_t low = 0;

  unsigned bits() const { return std::bit_width(mask); }
  Word load(const Word* state) const { return (state[word] >> shift) & mask; }
  std::int64_t codeIn(const Word* state) const { return static_cast<std::int64_t>(load(state)) + low; }
  Word place(std::int64_t code) const { return static_cast<Word>(code - low) << shift; }
  void store(Word* state, std::int64_t code) const { state[word] = (state[word] & ~(mask << shift)) | place(code); }
};

/// Most states are a word or two, for which a call of `memmove` costs more than the copy.
inline void copyWords(const Word* from, std::size_t count, Word* to) {
  if (count <= 2) {
    to[0] = from[0];
    to[count - 1] = from[count - 1];
  } else {
    std::copy_n(from, count, to);
  }
}

inline bool sameWords(const Word* left, const Word* right, std::size_t count) {
  Word difference = 0;
  for (std::size_t index = 0; index < count; ++index) {
    difference |= left[index] ^ right[index];
  }
  return difference == 0;
}

/// Packs each variable into as few bits as it needs, none across two words. `StateTree` stores each quarter of a long
/// state apart, so threads are dealt out among the quarters, each with the data that it writes.
class Layout {
public:
  explicit Layout(const FlatModel& flat);

  std::size_t words() const { return words_; }
  const Slot& operator[](ir::Id variable) const { return slots_[variable]; }
  /// For an open transition, the state is followed by the next one, and then by a word for each input.
  Slot slotOf(const ir::Expr& variable) const;
  /// How many values a variable has, less one.
  Word spanOf(const ir::Expr& variable) const;
  ir::Value valueOf(ir::Id variable, const Word* state) const;
  /// The bits of these variables.
  std::vector<Word> maskOf(const std::vector<ir::Id>& variables) const;

private:
  const FlatModel& flat_;
  std::vector<Slot> slots_;
  std::size_t words_ = 1;
};

} // namespace lowerc::backends

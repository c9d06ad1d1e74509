#include "backends/explicit/layout.h"

#include <algorithm>
#include <bit>

namespace lowerc::backends {

using namespace ir;

Layout::Layout(const FlatModel& flat) : flat_(flat) {
  constexpr int wordBits = 64;
  std::vector<int> used = {0};
  for (Id id = 0; id < countOf(flat.variables()); ++id) {
    const Sort& sort = flat.variables()[id].sort;
    const std::int64_t high = flat.grounding.highestCode(sort);
    const int bits = static_cast<int>(std::bit_width(static_cast<Word>(high - sort.low)));
    const auto hasRoom = [&](int taken) { return taken + bits <= wordBits; };
    const auto word = static_cast<std::size_t>(std::find_if(used.begin(), used.end(), hasRoom) - used.begin());
    used.resize(std::max(used.size(), word + 1));
    slots_.push_back({static_cast<std::uint32_t>(word), static_cast<std::uint32_t>(bits == 0 ? 0 : used[word]),
                      (Word{1} << bits) - 1, sort.low});
    used[word] += bits;
  }
  words_ = used.size();
}

Value Layout::valueOf(Id variable, const Word* state) const {
  const Sort& sort = flat_.variables()[variable].sort;
  const std::int64_t code = static_cast<std::int64_t>(slots_[variable].load(state)) + sort.low;
  return valueOfCode(code, sort);
}

Slot Layout::slotOf(const Expr& variable) const {
  if (isInput(variable)) {
    return {static_cast<std::uint32_t>(2 * words_ + variable.id()), 0, ~Word{0}, 0};
  }
  Slot slot = slots_[variable.id()];
  slot.word += isAfterStep(variable) ? words_ : 0;
  return slot;
}

std::vector<Word> Layout::maskOf(const std::vector<Id>& variables) const {
  std::vector<Word> mask(words_);
  for (const Id variable : variables) {
    mask[slots_[variable].word] |= slots_[variable].mask << slots_[variable].shift;
  }
  return mask;
}

} // namespace lowerc::backends

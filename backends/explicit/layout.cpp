#include "backends/explicit/layout.h"

#include <algorithm>
#include <utility>

namespace lowerc::backends {

using namespace ir;

Layout::Layout(const FlatModel& flat) : flat_(flat) {
  constexpr unsigned wordBits = 64;
  std::size_t totalBits = 0;
  for (const Variable& variable : flat.variables()) {
    const auto span = static_cast<Word>(flat.grounding.highestCode(variable.sort) - variable.sort.low);
    slots_.push_back({0, 0, (Word{1} << std::bit_width(span)) - 1, variable.sort.low});
    totalBits += slots_.back().bits();
  }
  std::vector<unsigned> used(std::max<std::size_t>(1, (totalBits + wordBits - 1) / wordBits));
  Id lastObject = none;
  std::size_t objects = 0;
  for (Id id = 0; id < countOf(slots_); ++id) {
    Slot& slot = slots_[id];
    if (slot.mask == 0) {
      continue;
    }
    const Id object = flat.variables()[id].cell.object;
    objects += std::exchange(lastObject, object) == object ? 0 : 1;
    const std::size_t first = used.size() <= 2 ? 0 : objects % 4 * used.size() / 4;
    std::size_t tried = 0;
    while (tried < used.size() && used[(first + tried) % used.size()] + slot.bits() > wordBits) {
      ++tried;
    }
    slot.word = tried < used.size() ? (first + tried) % used.size() : used.size();
    used.resize(std::max<std::size_t>(used.size(), slot.word + 1));
    slot.shift = used[slot.word];
    used[slot.word] += slot.bits();
  }
  words_ = used.size();
}

Word Layout::spanOf(const Expr& variable) const {
  return static_cast<Word>(flat_.grounding.highestCode(variable.sort())) - static_cast<Word>(variable.sort().low);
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

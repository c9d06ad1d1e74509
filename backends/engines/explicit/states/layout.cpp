#include "backends/engines/explicit/states/layout.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>
#include <set>

namespace lowerc::backends {

using namespace ir;

namespace {

constexpr unsigned wordBits = 64;

/// For each variable, the one that it should lie beside: the location that most often changes with it, or else the
/// first variable of its object.
std::vector<Id> anchorsOf(const FlatModel& flat, const std::vector<Slot>& slots) {
  const std::vector<Variable>& variables = flat.variables();
  const auto isLocation = [&](Id id) { return variables[id].isLocation(); };
  std::vector<std::map<Id, std::size_t>> votes(variables.size());
  for (const Transition& transition : flat.transitions) {
    const auto assigned = llvm::make_first_range(transition.assignments);
    const auto location = llvm::find_if(assigned, isLocation);
    if (llvm::count_if(assigned, isLocation) == 1 && slots[*location].mask != 0) {
      for (const Id variable : assigned) {
        ++votes[variable][*location];
      }
    }
  }
  std::vector<Id> anchors;
  std::map<Id, Id> firsts;
  for (Id id = 0; id < countOf(variables); ++id) {
    const Id first = slots[id].mask == 0 ? id : firsts.try_emplace(variables[id].cell.object, id).first->second;
    const auto favourite = std::max_element(votes[id].begin(), votes[id].end(), llvm::less_second());
    anchors.push_back(favourite == votes[id].end() ? first : favourite->first);
  }
  return anchors;
}

/// Puts the slot into the first word with room from `first` on, and around.
void place(Slot& slot, std::size_t first, std::vector<unsigned>& used) {
  if (slot.mask == 0) {
    return;
  }
  std::size_t tried = 0;
  while (tried < used.size() && used[(first + tried) % used.size()] + slot.bits() > wordBits) {
    ++tried;
  }
  slot.word = tried < used.size() ? (first + tried) % used.size() : used.size();
  used.resize(std::max<std::size_t>(used.size(), slot.word + 1));
  slot.shift = used[slot.word];
  used[slot.word] += slot.bits();
}

void dealOut(std::vector<Slot>& slots, const std::vector<Id>& anchors, std::vector<unsigned>& used) {
  std::array<std::size_t, 4> loads{};
  std::map<Id, std::size_t> firstWords;
  for (const Id anchor : std::set(anchors.begin(), anchors.end())) {
    const std::size_t quarter = std::min_element(loads.begin(), loads.end()) - loads.begin();
    loads[quarter] += slots[anchor].bits();
    firstWords[anchor] = quarter * used.size() / loads.size();
    place(slots[anchor], firstWords[anchor], used);
  }
  for (Id id = 0; id < countOf(slots); ++id) {
    if (!firstWords.contains(id)) {
      place(slots[id], firstWords[anchors[id]], used);
    }
  }
}

} // namespace

Layout::Layout(const FlatModel& flat) : flat_(flat) {
  std::size_t totalBits = 0;
  for (const Variable& variable : flat.variables()) {
    const auto span = static_cast<Word>(flat.grounding.highestCode(variable.sort) - variable.sort.low);
    slots_.push_back({0, 0, (Word{1} << std::bit_width(span)) - 1, variable.sort.low});
    totalBits += slots_.back().bits();
  }
  std::vector<unsigned> used(std::max<std::size_t>(1, (totalBits + wordBits - 1) / wordBits));
  if (used.size() > 2) {
    dealOut(slots_, anchorsOf(flat, slots_), used);
  } else {
    for (Slot& slot : slots_) {
      place(slot, 0, used);
    }
  }
  words_ = used.size();
}

Word Layout::spanOf(const Expr& variable) const {
  return static_cast<Word>(flat_.grounding.highestCode(variable.sort())) - static_cast<Word>(variable.sort().low);
}

Value Layout::valueOf(Id variable, const Word* state) const {
  return valueOfCode(slots_[variable].codeIn(state), flat_.variables()[variable].sort);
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

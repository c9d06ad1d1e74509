#include "backends/engines/cover/counters/marking_store.h"

#include <llvm/Support/LEB128.h>
#include <llvm/Support/xxhash.h>

namespace lowerc::backends::counters {

using namespace ir;

// A marked place is its distance from the one before, with a bit that says whether a count other than one follows.
Id MarkingStore::add(const Vector& marking) {
  constexpr std::size_t mostBytesPerPlace = 16;
  scratch_.resize(std::max(scratch_.size(), marking.size() * mostBytesPerPlace));
  std::uint8_t* end = scratch_.data();
  Id previous = 0;
  for (const auto& [place, count] : marking) {
    end += llvm::encodeULEB128(2 * static_cast<std::uint64_t>(place - previous) + (count != 1 ? 1 : 0), end);
    if (count != 1) {
      end += llvm::encodeULEB128(count == omega ? 0 : count, end);
    }
    previous = place;
  }
  const llvm::ArrayRef<std::uint8_t> packed(scratch_.data(), end);
  const auto hash = static_cast<std::uint32_t>(llvm::xxHash64(packed));
  std::size_t slot = hash & (slots_.size() - 1);
  for (; slots_[slot].id != none; slot = (slot + 1) & (slots_.size() - 1)) {
    if (slots_[slot].hash == hash && packedAt(slots_[slot].id) == packed) {
      return none;
    }
  }
  slots_[slot] = {hash, size()};
  packed_.insert(packed_.end(), packed.begin(), packed.end());
  ends_.push_back(packed_.size());
  if (2 * ends_.size() > slots_.size()) {
    grow();
  }
  return size() - 1;
}

void MarkingStore::grow() {
  for (const Slot& old : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (old.id == none) {
      continue;
    }
    std::size_t slot = old.hash & (slots_.size() - 1);
    while (slots_[slot].id != none) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    slots_[slot] = old;
  }
}

Vector MarkingStore::at(Id id) const {
  llvm::ArrayRef<std::uint8_t> rest = packedAt(id);
  const auto next = [&] {
    unsigned length = 0;
    const auto number = static_cast<Count>(llvm::decodeULEB128(rest.data(), &length));
    rest = rest.drop_front(length);
    return number;
  };
  Vector marking;
  marking.reserve(rest.size());
  for (Id place = 0; !rest.empty();) {
    const Count head = next();
    const Count count = head % 2 == 0 ? 1 : next();
    place += static_cast<Id>(head / 2);
    marking.push_back({place, count == 0 ? omega : count});
  }
  return marking;
}

} // namespace lowerc::backends::counters

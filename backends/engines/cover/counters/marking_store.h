// A set of markings, each packed into a few bytes and numbered in the order of arrival.
#pragma once

#include "backends/engines/cover/counters/net.h"

#include <llvm/ADT/ArrayRef.h>

namespace lowerc::backends::counters {

class MarkingStore {
public:
  /// The marking's number, or `none` if it was there already.
  ir::Id add(const Vector& marking);
  Vector at(ir::Id id) const;
  ir::Id size() const { return ir::countOf(ends_) - 1; }
  /// With room for the next time that it grows.
  std::size_t bytes() const {
    return 2 * (packed_.capacity() + ends_.capacity() * sizeof(std::size_t) + slots_.size() * sizeof(Slot));
  }

private:
  struct Slot {
    std::uint32_t hash = 0;
    ir::Id id = ir::none;
  };

  llvm::ArrayRef<std::uint8_t> packedAt(ir::Id id) const {
    return {packed_.data() + ends_[id], ends_[id + 1] - ends_[id]};
  }
  void grow();

  std::vector<std::uint8_t> packed_;
  std::vector<std::size_t> ends_ = {0};
  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::vector<std::uint8_t> scratch_;
};

} // namespace lowerc::backends::counters

#pragma once

#include "backends/engines/cover/graphs/pattern.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>
#include <bitset>

namespace lowerc::backends::graphs {

/// Finds the patterns that may embed in a given one, without trying most of those that do not.
class PatternIndex {
public:
  explicit PatternIndex(const Schema& schema);

  void add(ir::Id id, const Pattern& pattern);
  void remove(ir::Id id);
  /// The first for which `accept` holds, or `none`.
  ir::Id find(const Pattern& specific, llvm::function_ref<bool(ir::Id)> accept) const;

private:
  static constexpr std::size_t width = 256;
  using Signature = std::bitset<width>;

  struct Member {
    Signature signature;
    ir::Id id;
  };

  Signature signatureOf(const Pattern& pattern) const;

  const Schema& schema_;
  /// By class, the bit of its first trait.
  std::vector<std::size_t> firstBits_;
  std::array<std::vector<Member>, width> buckets_;
  std::vector<std::size_t> bucketOf_;
};

} // namespace lowerc::backends::graphs

#pragma once

#include "backends/explicit/layout.h"

#include <array>
#include <cstdint>
#include <vector>

namespace lowerc::backends {

/// A short state, or the numbers of the four quarters of a long one. Either way it has four lanes of 32 bits.
struct Key {
  static constexpr unsigned lanes = 4;
  static constexpr std::size_t words = 2;

  Word low = 0;
  Word high = 0;

  /// The first two of `count` words.
  static Key of(const Word* first, std::size_t count) { return {first[0], count > 1 ? first[1] : 0}; }
  static Key of(const std::array<Word, lanes>& lane) {
    return {lane[0] | (lane[1] << 32U), lane[2] | (lane[3] << 32U)};
  }
  std::uint32_t lane(unsigned index) const { return (index < 2 ? low : high) >> (index % 2 * 32U); }
  bool operator==(const Key& other) const { return ((low ^ other.low) | (high ^ other.high)) == 0; }
};

inline Word foldedProduct(Word left, Word right) {
  const __uint128_t product = static_cast<__uint128_t>(left) * right;
  return static_cast<Word>(product) ^ static_cast<Word>(product >> 64U);
}

inline Word hashOf(const Key& key) {
  const Word mixed = foldedProduct(key.low ^ 0x243F6A8885A308D3, key.high ^ 0x9E3779B97F4A7C15);
  return foldedProduct(mixed, 0xD6E8FEB86659FD93);
}

/// Of the bits that are in `mask`.
inline Word hashOf(const Word* state, const std::vector<Word>& mask) {
  Word sum = 0;
  Word factor = 0xA4093822299F31D1;
  for (std::size_t index = 0; index < mask.size(); ++index, factor += 0x082EFA98EC4E6C8A) {
    sum += foldedProduct((state[index] & mask[index]) ^ 0x452821E638D01377, factor);
  }
  return foldedProduct(sum, 0xBE5466CF34E90C6D);
}

} // namespace lowerc::backends

#pragma once

#include "backends/engines/explicit/states/layout.h"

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
  void flipLane(unsigned index, std::uint32_t bits) {
    const Word placed = Word{bits} << (index % 2 * 32U);
    const Word isHigh = -Word{index / 2};
    low ^= placed & ~isHigh;
    high ^= placed & isHigh;
  }
  bool operator==(const Key& other) const { return ((low ^ other.low) | (high ^ other.high)) == 0; }
};

/// Some words of a state. Each bit stands for every 64th word.
using WordSet = std::uint64_t;
inline constexpr std::size_t wordSetPeriod = 64;

inline WordSet wordSetOf(std::size_t word) {
  return WordSet{1} << (word % wordSetPeriod);
}

template <class See>
void forEachWord(WordSet words, std::size_t count, const See& see) {
  for (; words != 0; words &= words - 1) {
    for (std::size_t word = std::countr_zero(words); word < count; word += wordSetPeriod) {
      see(word);
    }
  }
}

inline WordSet differingWords(const Word* left, const Word* right, std::size_t count) {
  WordSet differing = 0;
  for (std::size_t word = 0; word < count; ++word) {
    differing |= static_cast<WordSet>(left[word] != right[word]) << (word % wordSetPeriod);
  }
  return differing;
}

inline Word foldedProduct(Word left, Word right) {
  const __uint128_t product = static_cast<__uint128_t>(left) * right;
  return static_cast<Word>(product) ^ static_cast<Word>(product >> 64U);
}

inline Word hashOf(const Key& key) {
  const Word rough = foldedProduct(key.low ^ 0x243F6A8885A308D3, key.high ^ 0x9E3779B97F4A7C15);
  return foldedProduct(rough, 0xD6E8FEB86659FD93);
}

/// The hash of a longer state is the sum of these, so that it can follow a change.
inline Word hashOfWord(Word bits, std::size_t word) {
  return foldedProduct(bits ^ 0x452821E638D01377, 0xA4093822299F31D1 + word * 0x082EFA98EC4E6C8A);
}

/// Of the bits that are in `mask`. It needs mixing before a few of its bits are used.
inline Word roughHashOf(const Word* state, const std::vector<Word>& mask) {
  Word sum = 0;
  for (std::size_t word = 0; word < mask.size(); ++word) {
    sum += hashOfWord(state[word] & mask[word], word);
  }
  return sum;
}

inline Word mixed(Word roughHash) {
  return foldedProduct(roughHash, 0xBE5466CF34E90C6D);
}

} // namespace lowerc::backends

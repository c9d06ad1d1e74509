// The set of visited states, split by hash into a fixed number of shards, after Stern and Dill's parallel Murphi.
// One thread at a time owns a shard, so there are no locks, each table grows by itself, and a state's id does not
// depend on the number of threads. It holds up to 2^26 states a shard.
#pragma once

#include "backends/explicit/layout.h"

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace lowerc::backends {

/// The position within the shard, then the shard.
using StateId = std::uint32_t;
inline constexpr StateId noState = std::numeric_limits<StateId>::max();

inline Word hashOf(const Word* state, std::size_t words) {
  Word hash = 0x243F6A8885A308D3;
  for (std::size_t index = 0; index < words; ++index) {
    const __uint128_t product = static_cast<__uint128_t>(hash ^ state[index]) * 0x9E3779B97F4A7C15;
    hash = static_cast<Word>(product) ^ static_cast<Word>(product >> 64U);
  }
  hash *= 0xD6E8FEB86659FD93;
  return hash ^ (hash >> 32U);
}

class StateStore {
public:
  static constexpr unsigned shardBits = 6;
  static constexpr unsigned shardCount = 1U << shardBits;

  explicit StateStore(std::size_t words) : words_(words) {}

  static unsigned shardOf(Word hashOrId) { return hashOrId % shardCount; }
  static StateId idOf(unsigned shard, std::size_t position) { return (position << shardBits) | shard; }
  static std::size_t positionOf(StateId id) { return id >> shardBits; }
  static std::uint32_t tagOf(Word hash) { return hash >> 32U; }

  /// Adds the state unless it is there. Threads may call this at once for different shards.
  void insert(unsigned shard, std::uint32_t tag, const Word* state, StateId parent);
  void prefetch(unsigned shard, std::uint32_t tag) const {
    const std::vector<Word>& table = shards_[shard].table;
    __builtin_prefetch(&table[tag & (table.size() - 1)]);
  }
  /// Once the entry has been fetched, fetches the state that it probably has to be compared with.
  void prefetchMatch(unsigned shard, std::uint32_t tag) const {
    const Shard& owner = shards_[shard];
    const std::size_t mask = owner.table.size() - 1;
    std::size_t index = tag & mask;
    while (owner.table[index] != 0 && tagOf(owner.table[index]) != tag) {
      index = (index + 1) & mask;
    }
    if (const auto position = static_cast<std::uint32_t>(owner.table[index]); position != 0) {
      __builtin_prefetch(&owner.states[(position - 1) * words_]);
    }
  }
  /// The id of a state that is there.
  StateId find(const Word* state) const;

  const Word* operator[](StateId id) const { return &shards_[shardOf(id)].states[positionOf(id) * words_]; }
  /// The state from which this one was first reached.
  StateId parentOf(StateId id) const { return shards_[shardOf(id)].parents[positionOf(id)]; }
  std::size_t words() const { return words_; }
  std::size_t sizeOf(unsigned shard) const { return shards_[shard].parents.size(); }
  std::size_t size() const;
  std::size_t bytes() const;

private:
  struct alignas(64) Shard {
    /// Open addressing. An entry is the tag, then the position plus one.
    std::vector<Word> table = std::vector<Word>(16);
    std::vector<Word> states;
    std::vector<StateId> parents;
  };

  /// The entry that holds the state, or the empty one where it belongs.
  std::size_t probe(const Shard& shard, std::uint32_t tag, const Word* state) const;
  static void grow(Shard& shard);

  std::size_t words_;
  std::array<Shard, shardCount> shards_;
};

} // namespace lowerc::backends

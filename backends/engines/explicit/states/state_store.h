#pragma once

#include "backends/engines/explicit/states/state_tree.h"

#include <llvm/Support/Endian.h>

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace lowerc::backends {

/// The position within the shard, then the shard.
using StateId = std::uint32_t;
inline constexpr StateId noState = std::numeric_limits<StateId>::max();

/// A state on its way into a shard.
struct Letter {
  Letter() = default;
  Letter(Key state, StateId from) : key(state), parent(from), hash(hashOf(state)) {}

  Key key;
  StateId parent = noState;
  std::uint32_t hash = 0;
};

/// The keys of one shard in the order of their coming, each with its parent, and a hash table over them.
class alignas(64) Shard {
public:
  static constexpr unsigned positionBits = 26;

  /// Adds those that are not there. None may be wider than `widest`.
  void insert(std::span<const Letter> letters, const Key& widest);
  /// The position of a key that is there.
  std::size_t find(const Key& key) const;
  /// What `find` will read can be fetched ahead, in these two steps.
  const void* bucketFor(std::uint32_t hash) const { return &table_[bucketOf(hash)]; }
  const void* likelyKeyFor(std::uint32_t hash) const;

  std::size_t size() const { return records_.size(); }
  Key keyAt(std::size_t position) const { return records_.keyAt(position); }
  StateId parentAt(std::size_t position) const { return llvm::support::endian::read32le(records_.at(position)); }
  std::size_t bytesOfTable() const { return table_.size() * sizeof(Bucket); }
  static std::size_t bytesOfRecord(const Key& widest) { return Records(widest).bytesEach(); }

private:
  /// Each is a parent, and then as many bytes of each lane as the widest key needs. They lie in pages.
  class Records {
  public:
    explicit Records(const Key& widest);

    bool holds(const Key& widest) const { return ((widest.low & ~mask_.low) | (widest.high & ~mask_.high)) == 0; }
    std::size_t size() const { return size_; }
    std::size_t bytesEach() const { return bytesEach_; }
    const std::uint8_t* at(std::size_t position) const {
      return &pages_[position / perPage][position % perPage * bytesEach_];
    }
    Key keyAt(std::size_t position) const {
      const std::uint8_t* record = at(position);
      const auto lane = [&](unsigned index) { return Word{llvm::support::endian::read32le(record + offsets_[index])}; };
      const Key loose = Key::of({lane(0), lane(1), lane(2), lane(3)});
      return {loose.low & mask_.low, loose.high & mask_.high};
    }
    /// GCC takes a function that only prefetches to have no effect, and drops the call unless it is inlined.
    [[gnu::always_inline]] void prefetch(std::size_t position) const {
      __builtin_prefetch(at(position) + sizeof(StateId));
      __builtin_prefetch(at(position) + offsets_.back() + sizeof(std::uint32_t) - 1);
    }
    void add(const Key& key, StateId parent);

  private:
    static constexpr std::size_t perPage = 4096;

    Key mask_;
    std::array<std::size_t, Key::lanes> offsets_{};
    std::size_t bytesEach_ = sizeof(StateId);
    std::size_t size_ = 0;
    std::vector<std::vector<std::uint8_t>> pages_;
  };

  /// A cache line of the table. An entry is 0, or has a position plus one in the bits of `mask_` and the key's hash in
  /// the others. A key has the first free entry from its bucket on.
  struct alignas(64) Bucket {
    static constexpr std::size_t size = 16;

    /// The entries that agree with the hash on these bits, merged into one.
    std::uint32_t matching(std::uint32_t hash, std::uint32_t bits) const;
    std::uint32_t taken() const;

    std::array<std::uint32_t, size> entries{};
  };

  std::size_t bucketOf(std::uint32_t hash) const { return (hash & mask_) / Bucket::size; }
  std::uint32_t& entryAt(std::size_t index) { return table_[index / Bucket::size].entries[index % Bucket::size]; }
  std::uint32_t entryAt(std::size_t index) const { return table_[index / Bucket::size].entries[index % Bucket::size]; }
  /// The position of some key, which is most likely the one with this hash if that is there.
  std::uint32_t guess(std::uint32_t hash) const;
  /// The first free entry for this hash.
  std::size_t vacancyFor(std::uint32_t hash) const;
  /// The entry that holds the key, or the free one where it belongs.
  std::size_t probe(std::uint32_t hash, const Key& key) const;
  void add(const Letter& letter);
  void widen(const Key& widest);
  void grow();

  Records records_ = Records(Key());
  std::vector<Bucket> table_ = std::vector<Bucket>(1);
  std::uint32_t mask_ = Bucket::size - 1;
};

/// The set of visited states.
class StateStore {
public:
  static constexpr unsigned shardBits = 32 - Shard::positionBits;
  static constexpr unsigned shardCount = 1U << shardBits;
  struct Unfolded : StateTree::Unfolded {
    /// Only of a long state.
    Word roughHash = 0;
  };

  struct Address {
    Key key;
    std::uint32_t hash;
    unsigned shard;
  };

  /// No state has other bits than `used`. States that agree on the bits of `own` lie in one shard.
  StateStore(const std::vector<Word>& used, std::vector<Word> own)
      : tree_(used), own_(std::move(own)), ownIfShort_(Key::of(own_.data(), own_.size())) {}

  static unsigned shardOf(StateId id) { return id % shardCount; }
  static StateId idOf(unsigned shard, std::size_t position) { return (position << shardBits) | shard; }
  static std::size_t positionOf(StateId id) { return id >> shardBits; }

  unsigned shardFor(const Word* state) const {
    return words() <= Key::words ? shardFor(Key::of(state, words())) : shardWith(roughHashOf(state, own_));
  }
  /// For a state that is short enough to be its own key.
  unsigned shardFor(Key state) const {
    return hashOf(Key{state.low & ownIfShort_.low, state.high & ownIfShort_.high}) >> (64 - shardBits);
  }
  /// It is quick where the state differs little from `near`. Threads may call this at once, but not during `insert`.
  Key keyOf(const Word* state, const Unfolded* near = nullptr) const { return tree_.keyOf(state, near); }
  /// For a long state that differs from `near` in none but the `changed` words.
  unsigned shardFor(const Word* state, const Unfolded& near, WordSet changed) const {
    Word hash = near.roughHash;
    forEachWord(changed, words(), [&](std::size_t word) {
      hash += hashOfWord(state[word] & own_[word], word) - hashOfWord(near.words[word] & own_[word], word);
    });
    return shardWith(hash);
  }
  const StateTree& tree() const { return tree_; }
  /// Threads may call this at once for different shards.
  void insert(unsigned shard, std::span<const Letter> letters) { shards_[shard].insert(letters, tree_.widest()); }
  /// Frees what only other threads could still need. None may be at work.
  void tidy() { tree_.tidy(); }
  /// The id of a state that is there.
  StateId find(const Word* state, const Unfolded* near = nullptr) const;
  /// The same for many, and faster.
  std::vector<StateId> findAll(std::span<const Address> addresses) const;
  Address addressOf(const Word* state, const Unfolded* near) const;

  /// Returns the words of `into`.
  const Word* load(StateId id, Unfolded& into) const {
    tree_.unfold(shards_[shardOf(id)].keyAt(positionOf(id)), into);
    into.roughHash = words() <= Key::words ? 0 : roughHashOf(into.words.data(), own_);
    return into.words.data();
  }
  std::vector<Word> operator[](StateId id) const;
  /// The state from which this one was first reached.
  StateId parentOf(StateId id) const { return shards_[shardOf(id)].parentAt(positionOf(id)); }
  std::size_t words() const { return own_.size(); }
  std::size_t sizeOf(unsigned shard) const { return shards_[shard].size(); }
  std::size_t size() const;
  std::size_t bytes() const;
  /// The number of states that differ on the bits of `own`.
  std::size_t countOwn(unsigned threads) const;

private:
  static unsigned shardWith(Word roughHash) { return mixed(roughHash) >> (64 - shardBits); }

  StateTree tree_;
  std::vector<Word> own_;
  Key ownIfShort_;
  std::array<Shard, shardCount> shards_;
};

} // namespace lowerc::backends

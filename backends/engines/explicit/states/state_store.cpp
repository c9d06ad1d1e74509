// The visited states are split by hash into a fixed number of shards, after Stern and Dill's parallel Murphi. One
// thread at a time owns a shard, so there are no locks, each table grows by itself, and a state's id does not depend on
// the number of threads. Keys come in bulk, so that what they will be compared with can be fetched ahead.
#include "backends/engines/explicit/states/state_store.h"

#include "backends/common/budget.h"

#include <utility>

namespace lowerc::backends {

namespace {

/// How many letters ahead a cache miss is begun.
constexpr std::size_t fetchAhead = 16;

} // namespace

Shard::Records::Records(const Key& widest) {
  std::array<Word, Key::lanes> masks{};
  for (unsigned lane = 0; lane < Key::lanes; ++lane) {
    const unsigned bytes = (std::bit_width(widest.lane(lane)) + 7) / 8;
    masks[lane] = (Word{1} << (8 * bytes)) - 1;
    offsets_[lane] = bytesEach_;
    bytesEach_ += bytes;
  }
  mask_ = Key::of(masks);
}

void Shard::Records::add(const Key& key, StateId parent) {
  // A lane is always read and written with four bytes.
  const auto bytesFor = [&](std::size_t records) { return records * bytesEach_ + sizeof(std::uint32_t); };
  if (size_ % perPage == 0) {
    pages_.emplace_back(bytesFor(size_ == 0 ? 1 : perPage));
  } else if (size_ < perPage && std::has_single_bit(size_)) {
    pages_.back().resize(bytesFor(2 * size_));
  }
  std::uint8_t* record = &pages_.back()[size_++ % perPage * bytesEach_];
  llvm::support::endian::write32le(record, parent);
  llvm::support::endian::write32le(record + offsets_[0], key.lane(0));
  llvm::support::endian::write32le(record + offsets_[1], key.lane(1));
  llvm::support::endian::write32le(record + offsets_[2], key.lane(2));
  llvm::support::endian::write32le(record + offsets_[3], key.lane(3));
}

// These two have no branches, which a processor could not predict, and compile to a few vector instructions.
inline std::uint32_t Shard::Bucket::matching(std::uint32_t hash, std::uint32_t bits) const {
  std::uint32_t matches = 0;
  for (const std::uint32_t entry : entries) {
    matches |= ((entry ^ hash) & bits) == 0 ? entry : 0;
  }
  return matches;
}

inline std::uint32_t Shard::Bucket::taken() const {
  std::uint32_t count = 0;
  for (const std::uint32_t entry : entries) {
    count += entry != 0 ? 1 : 0;
  }
  return count;
}

inline std::uint32_t Shard::guess(std::uint32_t hash) const {
  return std::min<std::uint32_t>((table_[bucketOf(hash)].matching(hash, ~mask_) & mask_) - 1, size() - 1);
}

inline std::size_t Shard::probe(std::uint32_t hash, const Key& key) const {
  const Bucket& bucket = table_[bucketOf(hash)];
  const std::size_t skipped = bucket.matching(hash, ~mask_) == 0 ? bucket.taken() : 0;
  for (std::size_t index = bucketOf(hash) * Bucket::size + skipped;; ++index) {
    const std::uint32_t entry = entryAt(index & mask_);
    if (entry == 0 || ((entry ^ hash) <= mask_ && keyAt((entry & mask_) - 1) == key)) {
      return index & mask_;
    }
  }
}

inline std::size_t Shard::vacancyFor(std::uint32_t hash) const {
  for (std::size_t bucket = bucketOf(hash);; bucket = (bucket + 1) & (table_.size() - 1)) {
    if (const std::uint32_t taken = table_[bucket].taken(); taken < Bucket::size) {
      return bucket * Bucket::size + taken;
    }
  }
}

inline void Shard::add(const Letter& letter) {
  std::uint32_t& entry = entryAt(probe(letter.hash, letter.key));
  if (entry != 0) {
    return;
  }
  if (size() + 1 == std::size_t{1} << positionBits) {
    throw OutOfBudget("the explicit engine could number no more states");
  }
  records_.add(letter.key, letter.parent);
  entry = (letter.hash & ~mask_) | size();
  if (size() * 4 > (mask_ + std::size_t{1}) * 3) {
    grow();
  }
}

void Shard::insert(std::span<const Letter> letters, const Key& widest) {
  if (!records_.holds(widest)) {
    widen(widest);
  }
  if (size() == 0 || letters.size() < fetchAhead) {
    for (const Letter& letter : letters) {
      add(letter);
    }
    return;
  }
  // Three cursors move in step: the first fetches buckets, the second the keys that they suggest, and the last
  // compares. Most letters end there. The others are put by, so that no branch depends on which.
  constexpr std::size_t mostPutBy = 64;
  std::array<std::uint32_t, 2 * fetchAhead> guesses{};
  std::array<const Letter*, mostPutBy> putBy{};
  std::size_t waiting = 0;
  const auto lookAhead = [&](std::size_t index) {
    __builtin_prefetch(&table_[bucketOf(letters[std::min(index + fetchAhead, letters.size() - 1)].hash)]);
    const std::uint32_t position = guess(letters[std::min(index, letters.size() - 1)].hash);
    guesses[index % guesses.size()] = position;
    records_.prefetch(position);
  };
  for (std::size_t index = 0; index < fetchAhead; ++index) {
    __builtin_prefetch(&table_[bucketOf(letters[index].hash)]);
  }
  for (std::size_t index = 0; index < letters.size() + fetchAhead; ++index) {
    lookAhead(index);
    if (index < fetchAhead) {
      continue;
    }
    const Letter& letter = letters[index - fetchAhead];
    putBy[waiting] = &letter;
    waiting += keyAt(guesses[(index - fetchAhead) % guesses.size()]) == letter.key ? 0 : 1;
    if (waiting == mostPutBy || &letter == &letters.back()) {
      for (const Letter* each : std::span(putBy).first(std::exchange(waiting, 0))) {
        add(*each);
      }
    }
  }
}

void Shard::widen(const Key& widest) {
  Records wider(widest);
  for (std::size_t position = 0; position < size(); ++position) {
    wider.add(keyAt(position), parentAt(position));
  }
  records_ = std::move(wider);
}

void Shard::grow() {
  table_ = std::vector<Bucket>(2 * table_.size());
  mask_ = table_.size() * Bucket::size - 1;
  std::array<std::uint32_t, 2 * fetchAhead> hashes{};
  for (std::size_t index = 0; index < size() + fetchAhead; ++index) {
    if (index < size()) {
      hashes[index % hashes.size()] = hashOf(keyAt(index));
      __builtin_prefetch(&table_[bucketOf(hashes[index % hashes.size()])]);
    }
    if (index >= fetchAhead) {
      const std::uint32_t hash = hashes[(index - fetchAhead) % hashes.size()];
      entryAt(vacancyFor(hash)) = (hash & ~mask_) | (index - fetchAhead + 1);
    }
  }
}

std::size_t Shard::find(const Key& key) const {
  const std::uint32_t hash = hashOf(key);
  const std::uint32_t position = guess(hash);
  return keyAt(position) == key ? position : (entryAt(probe(hash, key)) & mask_) - 1;
}

const void* Shard::likelyKeyFor(std::uint32_t hash) const {
  return records_.at(guess(hash)) + sizeof(StateId);
}

StateStore::Address StateStore::addressOf(const Word* state, const Unfolded* near) const {
  const Key key = keyOf(state, near);
  return {key, static_cast<std::uint32_t>(hashOf(key)), shardFor(state)};
}

StateId StateStore::find(const Word* state, const Unfolded* near) const {
  const unsigned shard = shardFor(state);
  return idOf(shard, shards_[shard].find(keyOf(state, near)));
}

std::vector<StateId> StateStore::findAll(std::span<const Address> addresses) const {
  std::vector<StateId> ids(addresses.size());
  for (std::size_t index = 0; index < addresses.size(); ++index) {
    const Address& far = addresses[std::min(index + 2 * fetchAhead, addresses.size() - 1)];
    const Address& near = addresses[std::min(index + fetchAhead, addresses.size() - 1)];
    __builtin_prefetch(shards_[far.shard].bucketFor(far.hash));
    __builtin_prefetch(shards_[near.shard].likelyKeyFor(near.hash));
    ids[index] = idOf(addresses[index].shard, shards_[addresses[index].shard].find(addresses[index].key));
  }
  return ids;
}

std::vector<Word> StateStore::operator[](StateId id) const {
  Unfolded state;
  load(id, state);
  return std::move(state.words);
}

std::size_t StateStore::size() const {
  std::size_t total = 0;
  for (const Shard& shard : shards_) {
    total += shard.size();
  }
  return total;
}

std::size_t StateStore::bytes() const {
  std::size_t total = tree_.bytes() + size() * Shard::bytesOfRecord(tree_.widest());
  for (const Shard& shard : shards_) {
    total += shard.bytesOfTable();
  }
  return total;
}

std::size_t StateStore::countOwn(unsigned threads) const {
  std::atomic<std::size_t> total = 0;
  parallelFor(shardCount, threads, [&](std::size_t shard) {
    const StateTree views(own_);
    std::vector<Letter> letters;
    Unfolded state;
    for (std::size_t position = 0; position < sizeOf(shard); ++position) {
      load(idOf(shard, position), state);
      std::transform(own_.begin(), own_.end(), state.words.begin(), state.words.begin(), std::bit_and<>());
      letters.emplace_back(views.keyOf(state.words.data(), nullptr), noState);
    }
    Shard distinct;
    distinct.insert(letters, views.widest());
    total += distinct.size();
  });
  return total;
}

} // namespace lowerc::backends

#include "backends/explicit/state_store.h"

#include <new>

namespace lowerc::backends {

std::size_t StateStore::probe(const Shard& shard, std::uint32_t tag, const Word* state) const {
  const std::size_t mask = shard.table.size() - 1;
  for (std::size_t index = tag & mask;; index = (index + 1) & mask) {
    const Word entry = shard.table[index];
    const std::size_t position = static_cast<std::uint32_t>(entry) - 1;
    if (entry == 0 || (tagOf(entry) == tag && sameWords(&shard.states[position * words_], state, words_))) {
      return index;
    }
  }
}

void StateStore::insert(unsigned shard, std::uint32_t tag, const Word* state, StateId parent) {
  Shard& owner = shards_[shard];
  Word& entry = owner.table[probe(owner, tag, state)];
  if (entry != 0) {
    return;
  }
  owner.states.insert(owner.states.end(), state, state + words_);
  owner.parents.push_back(parent);
  entry = (Word{tag} << 32U) | owner.parents.size();
  if (owner.parents.size() >= positionOf(noState)) {
    throw std::bad_alloc();
  }
  if (owner.parents.size() * 4 > owner.table.size() * 3) {
    grow(owner);
  }
}

void StateStore::grow(Shard& shard) {
  std::vector<Word> table(shard.table.size() * 2);
  const std::size_t mask = table.size() - 1;
  for (const Word entry : shard.table) {
    if (entry != 0) {
      std::size_t index = tagOf(entry) & mask;
      while (table[index] != 0) {
        index = (index + 1) & mask;
      }
      table[index] = entry;
    }
  }
  shard.table = std::move(table);
}

StateId StateStore::find(const Word* state) const {
  const Word hash = hashOf(state, words_);
  const Shard& owner = shards_[shardOf(hash)];
  return idOf(shardOf(hash), static_cast<std::uint32_t>(owner.table[probe(owner, tagOf(hash), state)]) - 1);
}

std::size_t StateStore::size() const {
  std::size_t total = 0;
  for (const Shard& shard : shards_) {
    total += shard.parents.size();
  }
  return total;
}

std::size_t StateStore::bytes() const {
  std::size_t total = 0;
  for (const Shard& shard : shards_) {
    total += (shard.table.size() + shard.states.capacity()) * sizeof(Word) + shard.parents.capacity() * sizeof(StateId);
  }
  return total;
}

} // namespace lowerc::backends

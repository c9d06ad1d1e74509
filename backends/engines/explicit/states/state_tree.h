#pragma once

#include "backends/engines/explicit/states/key.h"

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace lowerc::backends {

/// Numbers keys as they come. Any threads may use it at once, and only a new key takes a lock.
class KeyTable {
public:
  /// A look-up whose entry is on its way into the cache. It lasts until `tidy`.
  struct Begun {
    const std::atomic<std::uint32_t>* entry;
    const Key* keys;

    /// The key that the entry leads to.
    const Key* key() const { return keys + (std::max(entry->load(std::memory_order_relaxed), 1U) - 1); }
  };

  KeyTable();

  Begun begin(Key key) const {
    const Generation& current = *current_.load(std::memory_order_acquire);
    const Begun begun{&current.entries[hashOf(key) & (current.entries.size() - 1)], current.keys.data()};
    __builtin_prefetch(begun.entry);
    return begun;
  }
  std::uint32_t numberOf(Key key);
  const Key& operator[](std::uint32_t number) const { return current_.load(std::memory_order_acquire)->keys[number]; }

  // These three are for when no other thread is at work.
  std::size_t size() const { return current_.load()->keys.size(); }
  std::size_t bytes() const;
  /// Frees what the table has outgrown.
  void tidy() { generations_.erase(generations_.begin(), generations_.end() - 1); }

private:
  /// A larger one takes the place of one that is full, while other threads may still be reading that.
  struct Generation {
    explicit Generation(std::size_t capacity);
    /// The entry that has the key, or the empty one where it belongs, with its content.
    std::pair<std::size_t, std::uint32_t> probe(Key key) const;
    void add(const Key& key);

    /// Open addressing. An entry is a number plus one.
    std::vector<std::atomic<std::uint32_t>> entries;
    /// They never move.
    std::vector<Key> keys;
  };

  std::uint32_t add(Key key);

  std::mutex mutex_;
  std::vector<std::unique_ptr<Generation>> generations_;
  std::atomic<Generation*> current_;
};

/// Gives each state of some length a key of its own, and turns keys back into states.
class StateTree {
public:
  /// A state, with the keys of its parts.
  struct Unfolded {
    std::vector<Word> words;
    std::vector<Key> keys;
  };

  /// No state has other bits than `used`.
  explicit StateTree(const std::vector<Word>& used);

  void unfold(const Key& key, Unfolded& state) const {
    state.words.resize(words_);
    if (isShort()) {
      state.words.back() = key.high;
      state.words.front() = key.low;
    } else {
      state.keys.resize(nodes_.size());
      unfold(0, key, state);
    }
  }
  // Any threads may call these three at once.
  /// It is quick where the state differs little from `near`, which may be null.
  Key keyOf(const Word* state, const Unfolded* near) const;
  /// For a long state that differs from `near` in none but the `changed` words.
  Key keyOf(const Word* state, const Unfolded& near, WordSet changed) const {
    return fold(0, state, near.keys.data(), changed);
  }
  /// Begins the look-ups of leaves that this will need.
  void lookAhead(const Word* state, WordSet changed, std::vector<KeyTable::Begun>& begun) const {
    forEachWord(changed, words_, [&](std::size_t word) {
      const Node& leaf = nodes_[leafOf_[word]];
      begun.push_back(leaf.table->begin(leaf.keyAsLeaf(state)));
    });
  }

  // These three are for when no other thread is at work.
  /// No key so far has a lane with more bits than this one's.
  Key widest() const;
  std::size_t bytes() const;
  void tidy();

private:
  struct Node {
    std::size_t first = 0;
    std::size_t words = 0;
    WordSet span = 0;
    /// The first of its four, unless it is a leaf.
    std::size_t children = 0;
    /// Null for the root, and where there are no words.
    std::unique_ptr<KeyTable> table;

    /// A leaf of one word has it twice, which saves a branch.
    Key keyAsLeaf(const Word* state) const { return {state[first], state[first + words - 1]}; }
  };

  bool isShort() const { return words_ <= Key::words; }
  void unfold(std::size_t index, const Key& key, Unfolded& state) const;
  Key fold(std::size_t index, const Word* state, const Key* known, WordSet changed) const;

  std::size_t words_;
  Key usedIfShort_;
  /// The root comes first.
  std::vector<Node> nodes_;
  /// For each word.
  std::vector<std::size_t> leafOf_;
  /// To fold from where nothing is known.
  std::vector<Key> blanks_;
};

} // namespace lowerc::backends

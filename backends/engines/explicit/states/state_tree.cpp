// Tree compression, after Blom, Lisser, van de Pol and Weber, and Laarman's version for threads. A state is cut into
// quarters, and those again, down to two words. Each part is stored once, and is known to the part above it by its
// number. That is exact. The numbers depend on the timing of threads, so nothing that can be seen may depend on a key.
#include "backends/engines/explicit/states/state_tree.h"

#include <new>

namespace lowerc::backends {

namespace {

/// Few collisions matter more here than memory, since parts are few and looked up for every successor.
constexpr std::size_t entriesPerKey = 4;

} // namespace

KeyTable::Generation::Generation(std::size_t capacity) : entries(entriesPerKey * capacity) {
  keys.reserve(capacity);
}

inline std::pair<std::size_t, std::uint32_t> KeyTable::Generation::probe(Key key) const {
  const std::size_t mask = entries.size() - 1;
  for (std::size_t index = hashOf(key) & mask;; index = (index + 1) & mask) {
    const std::uint32_t entry = entries[index].load(std::memory_order_acquire);
    if (entry == 0 || keys[entry - 1] == key) {
      return {index, entry};
    }
  }
}

void KeyTable::Generation::add(const Key& key) {
  keys.push_back(key);
  entries[probe(key).first].store(keys.size(), std::memory_order_release);
}

KeyTable::KeyTable() {
  constexpr std::size_t firstCapacity = 16;
  current_ = generations_.emplace_back(std::make_unique<Generation>(firstCapacity)).get();
}

std::uint32_t KeyTable::numberOf(Key key) {
  const std::uint32_t entry = current_.load(std::memory_order_acquire)->probe(key).second;
  return entry != 0 ? entry - 1 : add(key);
}

/// Unless another thread has just done so.
[[gnu::noinline]] std::uint32_t KeyTable::add(Key key) {
  const std::scoped_lock lock(mutex_);
  const Generation& last = *generations_.back();
  if (const std::uint32_t entry = last.probe(key).second; entry != 0) {
    return entry - 1;
  }
  const std::size_t number = last.keys.size();
  if (number > std::numeric_limits<std::int32_t>::max()) {
    throw std::bad_alloc();
  }
  if (entriesPerKey * number == last.entries.size()) {
    Generation& larger = *generations_.emplace_back(std::make_unique<Generation>(2 * number));
    for (const Key& each : last.keys) {
      larger.add(each);
    }
    current_.store(&larger, std::memory_order_release);
  }
  generations_.back()->add(key);
  return number;
}

std::size_t KeyTable::bytes() const {
  const Generation& last = *generations_.back();
  return last.entries.size() * sizeof(std::uint32_t) + last.keys.capacity() * sizeof(Key);
}

StateTree::StateTree(const std::vector<Word>& used) : words_(used.size()), usedIfShort_(Key::of(used.data(), words_)) {
  nodes_.push_back({0, words_});
  leafOf_.resize(words_);
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const std::size_t first = nodes_[index].first;
    const std::size_t words = nodes_[index].words;
    for (std::size_t word = first; word < first + words; ++word) {
      nodes_[index].span |= wordSetOf(word);
      leafOf_[word] = index;
    }
    nodes_[index].children = nodes_.size();
    for (unsigned lane = 0; words > Key::words && lane < Key::lanes; ++lane) {
      const std::size_t from = lane * words / Key::lanes;
      const std::size_t to = (lane + 1) * words / Key::lanes;
      nodes_.push_back({first + from, to - from, 0, 0, from == to ? nullptr : std::make_unique<KeyTable>()});
    }
  }
  blanks_.resize(nodes_.size());
}

void StateTree::unfold(std::size_t index, const Key& key, Unfolded& state) const {
  state.keys[index] = key;
  for (unsigned lane = 0; lane < Key::lanes; ++lane) {
    const std::size_t position = nodes_[index].children + lane;
    const Node& child = nodes_[position];
    if (child.words > Key::words) {
      unfold(position, (*child.table)[key.lane(lane)], state);
    } else if (child.words > 0) {
      const Key& leaf = (*child.table)[key.lane(lane)];
      state.words[child.first + child.words - 1] = leaf.high;
      state.words[child.first] = leaf.low;
    }
  }
}

Key StateTree::keyOf(const Word* state, const Unfolded* near) const {
  if (isShort()) {
    return Key::of(state, words_);
  }
  return near == nullptr ? fold(0, state, blanks_.data(), ~WordSet{0})
                         : keyOf(state, *near, differingWords(state, near->words.data(), words_));
}

Key StateTree::fold(std::size_t index, const Word* state, const Key* known, WordSet changed) const {
  const std::size_t children = nodes_[index].children;
  const auto bitFor = [&](unsigned lane) {
    return static_cast<unsigned>((nodes_[children + lane].span & changed) != 0) << lane;
  };
  Key key = known[index];
  for (unsigned lanes = bitFor(0) | bitFor(1) | bitFor(2) | bitFor(3); lanes != 0; lanes &= lanes - 1) {
    const unsigned lane = std::countr_zero(lanes);
    const Node& child = nodes_[children + lane];
    const Key part = child.words <= Key::words ? child.keyAsLeaf(state) : fold(children + lane, state, known, changed);
    key.flipLane(lane, key.lane(lane) ^ child.table->numberOf(part));
  }
  return key;
}

Key StateTree::widest() const {
  if (isShort()) {
    return usedIfShort_;
  }
  std::array<Word, Key::lanes> sizes{};
  for (unsigned lane = 0; lane < Key::lanes; ++lane) {
    const Node& quarter = nodes_[nodes_.front().children + lane];
    sizes[lane] = quarter.table ? quarter.table->size() : 0;
  }
  return Key::of(sizes);
}

std::size_t StateTree::bytes() const {
  std::size_t total = 0;
  for (const Node& node : nodes_) {
    total += node.table ? node.table->bytes() : 0;
  }
  return total;
}

void StateTree::tidy() {
  for (const Node& node : nodes_) {
    if (node.table) {
      node.table->tidy();
    }
  }
}

} // namespace lowerc::backends

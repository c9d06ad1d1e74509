// A batch takes two phases. Tasks expand its states into an outbox for each shard, and then each shard takes its mail
// in the order of the states that sent it. That order is the same however the batch is cut among tasks and ranks.
#include "backends/engines/explicit/states/explorer.h"

#include "backends/common/budget.h"
#include "ir/analysis/subterms.h"
#include "ir/core/ranges.h"

#include <numeric>

namespace lowerc::backends {

using namespace ir;

namespace {

unsigned threadsFor(std::size_t states, const Resources& resources) {
  // Starting a thread costs about as much as expanding a few hundred states.
  return std::min<std::size_t>(resources.threads, 1 + states / 512);
}

/// The `index`th of `count` parts, cut at multiples of `unit`.
template <class Item>
std::span<const Item> partOf(const std::vector<Item>& items, std::size_t index, std::size_t count, std::size_t unit) {
  const auto cut = [&](std::size_t at) { return items.size() / unit * at / count * unit; };
  return std::span(items).subspan(cut(index), cut(index + 1) - cut(index));
}

} // namespace

void Tally::add(const Tally& later) {
  std::transform(sizes.begin(), sizes.end(), later.sizes.begin(), sizes.begin(), std::plus<>());
  bytes = std::max(bytes, later.bytes);
  transitions += later.transitions;
  approximateRule = std::max(approximateRule, later.approximateRule);
  overflows.insert(later.overflows.begin(), later.overflows.end());
  llvm::append_range(hits, later.hits);
}

/// One task. Its thread makes it, which keeps its memory off the cache lines that other threads write.
class Explorer::Expansion {
public:
  Expansion(const Explorer& explorer, Harvest& harvest)
      : explorer_(explorer), stepper_(explorer.stepper_), store_(explorer.store_), harvest_(harvest),
        guards_(stepper_.memory()), tracker_(explorer.tracker_),
        isOpen_(mapToVector(explorer.watches_, &Watch::isOpen)), next_(store_.words()),
        selects_(explorer.reduction_ != nullptr && explorer.reduction_->selects()),
        permutes_(explorer.reduction_ != nullptr && explorer.reduction_->permutes()),
        isShort_(store_.words() <= Key::words) {
    if ((selects_ || permutes_) && !harvest.reducer) {
      harvest.reducer = explorer.reduction_->worker();
    }
  }

  [[gnu::flatten]] void expand(StateId id) {
    if (sources_ == unfolded_.size()) {
      finish();
    }
    id_ = id;
    source_ = &unfolded_[sources_++];
    const Word* state = store_.load(id, *source_);
    const auto overflow = [&](std::uint32_t transition, Id variable) {
      harvest_.tally.overflows.emplace(stepper_.flat().transitions[transition].step.rule, variable);
    };
    const std::uint64_t before = harvest_.tally.transitions;
    if (selects_) {
      enabled_.clear();
      stepper_.forEachEnabled(state, guards_, [&](std::uint32_t each) { enabled_.push_back(each); }, overflow);
      if (!enabled_.empty()) {
        harvest_.reducer->select(state, enabled_);
      }
      for (const std::uint32_t each : enabled_) {
        take(each, state);
      }
    } else {
      stepper_.forEachEnabled(state, guards_, [&](std::uint32_t each) { take(each, state); }, overflow);
    }
    stepper_.forEachJointSuccessor(
        state, next_.data(),
        [&](std::uint32_t each) {
          postAny();
          note(each);
        },
        overflow);
    explorer_.alternatives_.forEachTrue(state, tracker_, [&](std::size_t alternative) {
      tracker_.ignore(alternative);
      sight(explorer_.watchOf_[alternative]);
    });
    if (harvest_.tally.transitions == before) {
      test(explorer_.stuckWatches_);
    }
  }

  /// Posts the successors that wait.
  [[gnu::noinline]] void finish() {
    for (const KeyTable::Begun& each : begun_) {
      __builtin_prefetch(each.key());
    }
    const Word* state = waitingWords_.data();
    for (const Waiting& each : waiting_) {
      harvest_.outboxes[each.shard].add({store_.tree().keyOf(state, *each.source, each.changed), each.parent});
      state += next_.size();
    }
    begun_.clear();
    waiting_.clear();
    sources_ = 0;
  }

private:
  /// A long successor waits for those of a few more states, while its parts are fetched.
  struct Waiting {
    const StateStore::Unfolded* source;
    WordSet changed;
    StateId parent;
    unsigned shard;
  };
  static constexpr std::size_t statesAtOnce = 8;

  void take(std::uint32_t transition, const Word* state) {
    if (permutes_) {
      stepper_.fire(transition, state, next_.data());
      harvest_.reducer->canonicalise(next_.data());
      postAny();
    } else if (isShort_) {
      postShort(stepper_.fireShort(transition, state, Key::of(state, next_.size())));
    } else {
      Word* next = roomToWait();
      stepper_.fire(transition, state, next);
      postLong(next, stepper_.writtenBy(transition));
    }
    note(transition);
  }

  void postShort(Key next) {
    if (const unsigned shard = store_.shardFor(next); isOwn(shard)) {
      harvest_.outboxes[shard].add({next, id_});
    } else {
      send(shard, std::array{next.low, next.high}.data());
    }
  }

  Word* roomToWait() {
    const std::size_t start = waiting_.size() * next_.size();
    if (start == waitingWords_.size()) {
      waitingWords_.resize(2 * start + next_.size());
    }
    return &waitingWords_[start];
  }

  /// The state must be in the `roomToWait`.
  void postLong(const Word* next, WordSet changed) {
    if (const unsigned shard = store_.shardFor(next, *source_, changed); isOwn(shard)) {
      store_.tree().lookAhead(next, changed, begun_);
      waiting_.push_back({source_, changed, id_, shard});
    } else {
      send(shard, next);
    }
  }

  [[gnu::noinline]] void postAny() {
    if (isShort_) {
      postShort(Key::of(next_.data(), next_.size()));
    } else {
      Word* next = roomToWait();
      llvm::copy(next_, next);
      postLong(next, differingWords(next, source_->words.data(), next_.size()));
    }
  }

  bool isOwn(unsigned shard) const { return explorer_.rankOf(shard) == explorer_.rank_; }

  [[gnu::noinline]] void send(unsigned shard, const Word* state) {
    Message& sent = harvest_.parcels[explorer_.rankOf(shard)];
    sent.push_back(id_);
    std::copy_n(state, store_.words(), std::back_inserter(sent));
  }

  void note(std::uint32_t transition) {
    const Interest& interest = explorer_.interests_[transition];
    ++harvest_.tally.transitions;
    harvest_.tally.approximateRule = std::max(harvest_.tally.approximateRule, interest.approximateRule);
    if (!interest.watches.empty()) {
      test(interest.watches);
    }
  }

  [[gnu::noinline]] void test(const std::vector<std::size_t>& watches) {
    for (const std::size_t watch : watches) {
      if (isOpen_[watch] && stepper_.program().test(explorer_.watches_[watch].test, source_->words.data())) {
        sight(watch);
      }
    }
  }

  void sight(std::size_t watch) {
    isOpen_[watch] = false;
    harvest_.tally.hits.emplace_back(watch, id_);
  }

  const Explorer& explorer_;
  const Stepper& stepper_;
  const StateStore& store_;
  Harvest& harvest_;
  GuardIndex::Memory guards_;
  GuardIndex::Memory tracker_;
  std::vector<bool> isOpen_;
  StateId id_ = noState;
  /// The states whose successors wait. The last of them is being expanded.
  std::array<StateStore::Unfolded, statesAtOnce> unfolded_;
  std::size_t sources_ = 0;
  StateStore::Unfolded* source_ = nullptr;
  std::vector<Waiting> waiting_;
  std::vector<Word> waitingWords_;
  std::vector<KeyTable::Begun> begun_;
  std::vector<std::uint32_t> enabled_;
  std::vector<Word> next_;
  bool selects_;
  bool permutes_;
  bool isShort_;
};

Explorer::Explorer(Stepper& stepper, const Resources& resources, std::uint64_t mostInitial)
    : stepper_(stepper), resources_(resources), mostInitial_(mostInitial),
      store_(stepper.layout().maskOf(idsOf(stepper.flat().variables())),
             stepper.layout().maskOf(stepper.flat().grounding.ownVariables())) {
  for (const Transition& transition : stepper.flat().transitions) {
    interests_.push_back({stepper.flat().ruleOf(transition).isApproximate() ? transition.step.rule : none});
  }
}

std::size_t Explorer::watch(const Expr& condition, bool onlyIfStuck, Id transition) {
  return append(watches_, {condition, onlyIfStuck, transition});
}

void Explorer::takeShare(unsigned rank, unsigned ranks) {
  rank_ = rank;
  ranks_ = ranks;
}

void Explorer::compileWatches() {
  std::vector<Expr> alternatives;
  for (std::size_t index = 0; index < watches_.size(); ++index) {
    Watch& watch = watches_[index];
    if (watch.onlyIfStuck || watch.transition != none) {
      watch.test = stepper_.program().compile(watch.condition);
      (watch.onlyIfStuck ? stuckWatches_ : interests_[watch.transition].watches).push_back(index);
    } else {
      llvm::append_range(alternatives, operandsUnder(Op::Or, watch.condition));
      watchOf_.resize(alternatives.size(), index);
    }
  }
  alternatives_ = GuardIndex(alternatives, stepper_.layout(), stepper_.program());
  tracker_ = GuardIndex::Memory(alternatives_);
}

void Explorer::addInitialStates() {
  constexpr std::size_t statesBetweenChecks = 4096;
  std::size_t count = 0;
  const auto reducer = reduction_ != nullptr && reduction_->permutes() ? reduction_->worker() : nullptr;
  std::vector<Word> state;
  stepper_.forEachInitial([&](const Word* initial) {
    state.assign(initial, initial + store_.words());
    if (reducer) {
      reducer->canonicalise(state.data());
    }
    if (const unsigned shard = store_.shardFor(state.data()); rankOf(shard) == rank_) {
      const Letter letter(store_.keyOf(state.data()), noState);
      store_.insert(shard, {&letter, 1});
    }
    if (++count % statesBetweenChecks == 0) {
      checkBudget(resources_, store_.bytes());
    }
    if (count > mostInitial_) {
      throw OutOfBudget("there were still further initial states");
    }
    return true;
  });
}

Tally Explorer::start() {
  compileWatches();
  addInitialStates();
  return takeStock();
}

void Explorer::provide(std::size_t harvests) {
  while (harvests_.size() < harvests) {
    harvests_.emplace_back().parcels.resize(ranks_);
  }
}

std::vector<Message> Explorer::expand(const Batch& batch) {
  for (const std::size_t watch : batch.found) {
    watches_[watch].isOpen = false;
    const auto [first, end] = std::equal_range(watchOf_.begin(), watchOf_.end(), watch);
    for (auto alternative = first; alternative != end; ++alternative) {
      tracker_.ignore(alternative - watchOf_.begin());
    }
  }
  states_.clear();
  for (unsigned shard = 0; shard < StateStore::shardCount; ++shard) {
    for (std::size_t position = batch.begin[shard]; position < batch.end[shard] && rankOf(shard) == rank_; ++position) {
      states_.push_back(StateStore::idOf(shard, position));
    }
  }
  constexpr unsigned tasksPerThread = 4;
  const unsigned threads = threadsFor(states_.size(), resources_);
  tasks_ = threads == 1 ? 1 : threads * tasksPerThread;
  provide(tasks_);
  parallelFor(tasks_, threads, [&](std::size_t task) {
    Expansion expansion(*this, harvests_[task]);
    for (const StateId id : partOf(states_, task, tasks_, 1)) {
      expansion.expand(id);
    }
    expansion.finish();
  });
  std::vector<Message> parcels(ranks_);
  for (unsigned rank = 0; rank < ranks_; ++rank) {
    for (std::size_t task = 0; task < tasks_; ++task) {
      llvm::append_range(parcels[rank], harvests_[task].parcels[rank]);
      harvests_[task].parcels[rank].clear();
    }
  }
  return parcels;
}

void Explorer::unpack(std::span<const Word> sent, Harvest& harvest) const {
  for (; !sent.empty(); sent = sent.subspan(1 + store_.words())) {
    const Word* state = &sent[1];
    harvest.outboxes[store_.shardFor(state)].add({store_.keyOf(state), static_cast<StateId>(sent[0])});
  }
}

Tally Explorer::deliver(const std::vector<Message>& parcels) {
  const unsigned threads = threadsFor(states_.size(), resources_);
  // The harvests of the ranks before this one, its own, and those of the ranks after it.
  const std::size_t partsEach = (threads + ranks_ - 1) / ranks_;
  const std::size_t parts = ranks_ == 1 ? 0 : ranks_ * partsEach;
  provide(tasks_ + parts);
  parallelFor(parts, threads, [&](std::size_t part) {
    unpack(partOf(parcels[part / partsEach], part % partsEach, partsEach, 1 + store_.words()),
           harvests_[tasks_ + part]);
  });
  std::vector<std::size_t> order(tasks_ + parts);
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin(), order.begin() + tasks_, order.begin() + tasks_ + rank_ * partsEach);

  store_.tidy();
  parallelFor(StateStore::shardCount, threads, [&](std::size_t shard) {
    for (const std::size_t harvest : order) {
      if (const std::span<const Letter> letters = harvests_[harvest].outboxes[shard].take(); !letters.empty()) {
        store_.insert(shard, letters);
      }
    }
  });
  Tally tally = takeStock();
  for (std::size_t task = 0; task < tasks_; ++task) {
    tally.add(std::exchange(harvests_[task].tally, {}));
  }
  return tally;
}

Tally Explorer::takeStock() const {
  Tally tally{.bytes = store_.bytes()};
  for (unsigned shard = 0; shard < StateStore::shardCount; ++shard) {
    tally.sizes[shard] = store_.sizeOf(shard);
  }
  return tally;
}

} // namespace lowerc::backends

// Level-synchronous breadth-first search. Each batch of the frontier takes two phases: tasks expand their states into
// an outbox for each shard, then each shard takes its mail in task order. Batches and tasks are cut without regard to
// the number of threads, so ids, parents and traces are the same for any number. Probing one shard at a time also
// lets table entries be fetched ahead.
#include "backends/explicit/search.h"

#include "backends/budget.h"

namespace lowerc::backends {

using namespace ir;

namespace {

constexpr std::size_t tasksPerBatch = 64;

/// Fewer states where each may have many long successors, to bound the outboxes.
std::size_t statesPerTask(const FlatModel& flat, std::size_t words) {
  constexpr std::size_t outboxWords = std::size_t{1} << 20U;
  if (std::any_of(flat.transitions.begin(), flat.transitions.end(), std::mem_fn(&Transition::isOpen))) {
    return 16;
  }
  return std::clamp<std::size_t>(outboxWords / ((flat.transitions.size() + 1) * (words + 1)), 4, 1024);
}

} // namespace

Search::Search(const FlatModel& flat, const Resources& resources, std::uint64_t widest)
    : resources_(resources), widest_(widest), stepper_(flat, widest), store_(stepper_.layout().words()),
      statesPerTask_(statesPerTask(flat, store_.words())), harvests_(tasksPerBatch) {
  for (const Transition& transition : flat.transitions) {
    const bool exact = flat.model().rules[transition.step.rule].approximation().empty();
    interests_.push_back({exact ? none : transition.step.rule});
  }
}

std::size_t Search::watch(const Expr& condition, bool onlyIfStuck) {
  open_.push_back(watches_.size());
  watches_.push_back({stepper_.program().compile(condition), onlyIfStuck});
  return open_.back();
}

std::size_t Search::watchFiring(const Expr& condition, Id transition) {
  interests_[transition].watches.push_back(watches_.size());
  watches_.push_back({stepper_.program().compile(condition), false, transition});
  return watches_.size() - 1;
}

void Search::addInitialStates() {
  constexpr std::size_t statesBetweenChecks = 4096;
  std::size_t count = 0;
  const auto reducer = reduction_ != nullptr && reduction_->permutes() ? reduction_->worker() : nullptr;
  stepper_.forEachInitial([&](const Word* initial) {
    std::vector<Word> words(initial, initial + store_.words());
    Word* state = words.data();
    if (reducer) {
      reducer->canonicalise(state);
    }
    const Word hash = hashOf(state, store_.words());
    store_.insert(StateStore::shardOf(hash), StateStore::tagOf(hash), state, noState);
    if (++count % statesBetweenChecks == 0) {
      checkBudget(resources_, store_.bytes());
    }
    if (count > widest_) {
      throw OutOfBudget("there were still further initial states");
    }
    return true;
  });
}

std::vector<StateId> Search::takeFrontier() {
  std::vector<StateId> frontier;
  for (unsigned shard = 0; shard < StateStore::shardCount; ++shard) {
    for (; queued_[shard] < store_.sizeOf(shard); ++queued_[shard]) {
      frontier.push_back(StateStore::idOf(shard, queued_[shard]));
    }
  }
  return frontier;
}

void Search::run(const std::function<bool()>& hasEnough) {
  addInitialStates();
  initial_ = takeFrontier();
  for (std::vector<StateId> frontier = initial_; !frontier.empty(); frontier = takeFrontier()) {
    for (std::span<const StateId> rest = frontier; !rest.empty();) {
      if (hasEnough()) {
        return;
      }
      checkBudget(resources_, store_.bytes());
      const std::size_t count = std::min(rest.size(), statesPerTask_ * tasksPerBatch);
      runBatch(rest.first(count));
      rest = rest.subspan(count);
    }
  }
  complete_ = true;
  harvests_.clear();
}

void Search::runBatch(std::span<const StateId> states) {
  const std::size_t tasks = (states.size() + statesPerTask_ - 1) / statesPerTask_;
  // Starting a thread costs about as much as expanding a few hundred states.
  const unsigned threads = std::min<std::size_t>(resources_.threads, 1 + states.size() / 256);
  parallelFor(tasks, threads, [&](std::size_t task) {
    const std::span<const StateId> rest = states.subspan(task * statesPerTask_);
    expand(rest.first(std::min(rest.size(), statesPerTask_)), harvests_[task]);
  });
  parallelFor(StateStore::shardCount, threads, [&](std::size_t shard) { deliver(shard, tasks); });
  for (std::size_t task = 0; task < tasks; ++task) {
    record(harvests_[task]);
  }
  std::erase_if(open_, [&](std::size_t watch) { return watches_[watch].found != noState; });
}

void Search::expand(std::span<const StateId> states, Harvest& harvest) const {
  // Room around the scratch state keeps it off the cache lines that other threads write.
  constexpr std::size_t padding = 16;
  const std::size_t words = store_.words();
  harvest.scratch.resize(words + 2 * padding);
  harvest.open = open_;
  harvest.sightings.clear();
  for (Outbox& outbox : harvest.outboxes) {
    outbox.used = 0;
  }
  Word* next = &harvest.scratch[padding];
  std::uint64_t transitions = 0;
  Id approximateRule = none;
  if (reduction_ != nullptr && !harvest.reducer) {
    harvest.reducer = reduction_->worker();
  }
  std::vector<std::uint32_t> enabled;
  for (const StateId id : states) {
    const auto post = [&](std::uint32_t transition) {
      const Word hash = hashOf(next, words);
      Outbox& outbox = harvest.outboxes[StateStore::shardOf(hash)];
      if (outbox.used + words + 1 > outbox.words.size()) {
        outbox.words.resize(2 * (outbox.used + words + 1));
      }
      outbox.words[outbox.used] = (Word{StateStore::tagOf(hash)} << 32U) | id;
      copyWords(next, words, &outbox.words[outbox.used + 1]);
      outbox.used += words + 1;
      ++transitions;
      const Interest& interest = interests_[transition];
      approximateRule = std::max(approximateRule, interest.approximateRule);
      if (!interest.watches.empty()) {
        notice(id, interest, harvest);
      }
    };
    const auto overflow = [&](std::uint32_t transition, Id variable) {
      harvest.overflows.emplace(stepper_.flat().transitions[transition].step.rule, variable);
    };
    const std::uint64_t before = transitions;
    if (reduction_ == nullptr) {
      stepper_.forEachSuccessor(store_[id], next, post, overflow);
    } else {
      enabled.clear();
      stepper_.forEachSuccessor(store_[id], next, [&](std::uint32_t each) { enabled.push_back(each); }, overflow);
      if (reduction_->selects() && !enabled.empty()) {
        harvest.reducer->select(store_[id], enabled);
      }
      for (const std::uint32_t transition : enabled) {
        stepper_.fire(transition, store_[id], next);
        if (reduction_->permutes()) {
          harvest.reducer->canonicalise(next);
        }
        post(transition);
      }
    }
    look(id, transitions == before, harvest);
  }
  harvest.transitions = transitions;
  harvest.approximateRule = approximateRule;
}

void Search::notice(StateId id, const Interest& interest, Harvest& harvest) const {
  for (const std::size_t watch : interest.watches) {
    if (watches_[watch].found == noState && stepper_.program().test(watches_[watch].condition, store_[id])) {
      harvest.sightings.emplace_back(watch, id);
    }
  }
}

void Search::look(StateId id, bool stuck, Harvest& harvest) const {
  for (std::size_t index = 0; index < harvest.open.size();) {
    const Watch& watch = watches_[harvest.open[index]];
    if ((stuck || !watch.onlyIfStuck) && stepper_.program().test(watch.condition, store_[id])) {
      harvest.sightings.emplace_back(harvest.open[index], id);
      harvest.open[index] = harvest.open.back();
      harvest.open.pop_back();
    } else {
      ++index;
    }
  }
}

void Search::deliver(unsigned shard, std::size_t harvests) {
  const std::size_t stride = store_.words() + 1;
  const std::size_t lead = 8 * stride;
  for (std::size_t task = 0; task < harvests; ++task) {
    const Outbox& outbox = harvests_[task].outboxes[shard];
    const auto tagAt = [&](std::size_t offset) { return StateStore::tagOf(outbox.words[offset]); };
    // Three cursors move in step: the first fetches table entries, the second states, and the last inserts.
    for (std::size_t offset = 0; outbox.used > 0 && offset < outbox.used + 2 * lead; offset += stride) {
      if (offset < outbox.used) {
        store_.prefetch(shard, tagAt(offset));
      }
      if (offset >= lead && offset - lead < outbox.used) {
        store_.prefetchMatch(shard, tagAt(offset - lead));
      }
      if (offset >= 2 * lead) {
        const Word* letter = &outbox.words[offset - 2 * lead];
        store_.insert(shard, StateStore::tagOf(*letter), letter + 1, static_cast<StateId>(*letter));
      }
    }
  }
}

void Search::record(const Harvest& harvest) {
  transitions_ += harvest.transitions;
  approximateRule_ = approximateRule_ != none ? approximateRule_ : harvest.approximateRule;
  overflows_.insert(harvest.overflows.begin(), harvest.overflows.end());
  for (const auto& [watch, state] : harvest.sightings) {
    if (watches_[watch].found == noState) {
      watches_[watch].found = state;
    }
  }
}

std::vector<StateId> Search::pathTo(StateId state) const {
  std::vector<StateId> path;
  for (; state != noState; state = store_.parentOf(state)) {
    path.push_back(state);
  }
  std::reverse(path.begin(), path.end());
  return path;
}

Trace Search::traceTo(std::size_t watch) const {
  Trace trace = traceOf(pathTo(found(watch)));
  if (const Id transition = watches_[watch].transition; transition != none) {
    trace.steps.push_back(stepper_.flat().transitions[transition].step);
  }
  return trace;
}

StateRun Search::runAlong(const std::vector<StateId>& path) const {
  StateRun run;
  for (const StateId id : path) {
    run.emplace_back(store_[id], store_[id] + store_.words());
  }
  if (reduction_ != nullptr) {
    reduction_->unwind(run);
  }
  return run;
}

Trace Search::traceThrough(const StateRun& run) const {
  const FlatModel& flat = stepper_.flat();
  Trace trace;
  for (Id id = 0; id < countOf(flat.variables()); ++id) {
    const Variable& variable = flat.variables()[id];
    if (!variable.initial && variable.cell.object != none) {
      trace.start.emplace_back(variable.cell, stepper_.layout().valueOf(id, run.front().data()));
    }
  }
  for (std::size_t index = 1; index < run.size(); ++index) {
    trace.steps.push_back(stepBetween(run[index - 1].data(), run[index].data()));
  }
  return trace;
}

Step Search::stepBetween(const Word* state, const Word* wanted) const {
  std::vector<Word> next(store_.words());
  // Of several transitions between two states, an exact one makes the better evidence.
  std::set<std::pair<bool, std::uint32_t>> between;
  stepper_.forEachSuccessor(state, next.data(), [&](std::uint32_t transition) {
    if (sameWords(next.data(), wanted, next.size())) {
      between.emplace(interests_[transition].approximateRule != none, transition);
    }
  });
  const std::uint32_t best = between.begin()->second;
  std::optional<Step> step;
  for (const JointStepper& joint : stepper_.joint()) {
    joint.forEachFiring(state, next.data(), [&](const JointStepper::Firing& firing) {
      if (!step && joint.transition() == best && firing.hasStep && sameWords(next.data(), wanted, next.size())) {
        step = joint.stepOf(firing);
      }
    });
  }
  return step.value_or(stepper_.flat().transitions[best].step);
}

} // namespace lowerc::backends

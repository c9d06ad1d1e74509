#include "backends/reduction/reducer.h"

#include "backends/budget.h"
#include "backends/reduction/cycles.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::reduction {

using namespace ir;

namespace {

/// The wires that take as long to follow as a state does to expand.
constexpr std::uint64_t workPerState = 500;

class ReducerTask : public Reduction::Worker {
public:
  ReducerTask(StubbornSets sets, const Symmetry* symmetry) : sets_(std::move(sets)), symmetry_(symmetry) {}

  void select(const Word* state, std::vector<std::uint32_t>& enabled) override { sets_.select(state, enabled); }
  void canonicalise(Word* state) override { symmetry_->canonicalise(state); }

private:
  StubbornSets sets_;
  const Symmetry* symmetry_;
};

} // namespace

Reducer::Reducer(Stepper& stepper, std::vector<Watch> watches, const Resources& resources)
    : stepper_(stepper), resources_(resources), watches_(std::move(watches)),
      system_(stepper.flat(), watches_, possibleValues(System(stepper.flat(), {}, Domains(stepper.flat())))),
      circuit_(system_), conflicts_(system_), isSticky_(system_.transitions()) {
  for (const Id transition : cycleBreakers(system_)) {
    isSticky_[transition] = true;
  }
  // To look for symmetry takes longer than to explore a few states.
  constexpr std::size_t manyStates = 1000;
  if (tryStubbornSets() > std::min<std::size_t>(system_.transitions(), manyStates)) {
    symmetry_ = std::make_unique<Symmetry>(system_, circuit_, stepper);
    symmetry_->close(isSticky_);
    if (symmetry_->isTrivial()) {
      symmetry_.reset();
    }
  }
  for (std::size_t watch = 0; watch < watches_.size(); ++watch) {
    orbits_.push_back(symmetry_ ? symmetry_->orbitOf(watch) : std::vector{watch});
  }
}

std::size_t Reducer::tryStubbornSets() {
  constexpr std::uint64_t mostStates = 2000;
  StubbornSets sets = stubbornSets();
  std::uint64_t offered = 0;
  std::uint64_t taken = 0;
  std::uint64_t expanded = 0;
  SideSearch trial(stepper_, resources_, [&](const Word* state, std::vector<std::uint32_t>& enabled) {
    ++expanded;
    offered += enabled.size();
    sets.select(state, enabled);
    taken += enabled.size();
  });
  const bool isWhole = trial.run(mostStates, [](SideSearch::Index) { return true; });
  // Where nearly all depends on all, the sets would only cost time.
  const std::uint64_t weight = 1 + sets.work() / ((expanded + 1) * workPerState);
  selects_ = taken < offered || (!isWhole && sets.work() == 0);
  selects_ = selects_ && (isWhole || weight == 1 || taken * 20 < offered * 19);
  weight_ = selects_ ? weight : 1;
  return isWhole ? trial.size() : mostStates;
}

std::unique_ptr<Reduction::Worker> Reducer::worker() const {
  return std::make_unique<ReducerTask>(stubbornSets(), symmetry_.get());
}

void Reducer::unwind(StateRun& run) const {
  if (symmetry_) {
    symmetry_->unwind(run);
  }
}

void Reducer::carry(StateRun& run, std::size_t from, std::size_t to) const {
  if (symmetry_) {
    symmetry_->carry(run, from, to);
  }
}

std::function<bool(const Word*)> Reducer::testOf(const Expr& condition) {
  return [&program = stepper_.program(), entry = stepper_.program().compile(condition)](const Word* state) {
    return program.test(entry, state);
  };
}

void Reducer::shorten(const std::vector<std::size_t>& watches, std::size_t& watch, StateRun& run) {
  constexpr std::uint64_t mostWork = 400'000'000;
  // A run to a stuck state has a step of each stubborn set, so the search has lost none of their lengths.
  if (!selects_ || watches_[watch].onlyIfStuck) {
    return;
  }
  std::vector<std::function<bool(const Word*)>> tests;
  llvm::transform(watches, std::back_inserter(tests),
                  [&](std::size_t each) { return testOf(watches_[each].condition); });
  // Each run may use a quarter of what is left, so that a hard one leaves something for the next.
  const std::uint64_t allowed = (mostWork - std::min(mostWork, workOnRuns_)) / 4;
  StubbornSets sets = stubbornSets();
  SideSearch search(stepper_, resources_, [&](const Word* state, std::vector<std::uint32_t>& enabled) {
    sets.selectToward(watches, state, enabled);
  });
  const auto work = [&] { return sets.work() + search.size() * workPerState; };
  try {
    search.run(allowed / workPerState, [&](SideSearch::Index state) {
      const auto found = llvm::find_if(tests, [&](const auto& test) { return test(search[state]); });
      if (found != tests.end()) {
        watch = watches[found - tests.begin()];
        run = search.runTo(state);
      }
      return found == tests.end() && work() < allowed;
    });
  } catch (const OutOfBudget&) {
    workOnRuns_ = mostWork;
  }
  workOnRuns_ += work();
}

bool Reducer::provesRecovery(const std::vector<Expr>& goals) {
  if (llvm::none_of(isSticky_, [](bool isSticky) { return isSticky; })) {
    return true; // Every run ends.
  }
  const std::unique_ptr<Worker> task = worker();
  const auto select = [&](const Word* state, std::vector<std::uint32_t>& enabled) {
    if (selects_) {
      task->select(state, enabled);
    }
  };
  const auto canonicalise = [&](Word* state) { task->canonicalise(state); };
  SideSearch search(stepper_, resources_, select, symmetry_ ? canonicalise : SideSearch::Canonicalise());
  // A symmetry can exchange the goals, but keeps their conjunction.
  const std::vector<Expr> targets = symmetry_ ? std::vector{allOf(goals)} : goals;
  return search.run(std::numeric_limits<SideSearch::Index>::max(), [](SideSearch::Index) { return true; }) &&
         llvm::all_of(targets, [&](const Expr& target) { return search.canAllReach(testOf(target)); });
}

} // namespace lowerc::backends::reduction

#include "backends/engines/explicit/reduction/reducer.h"

#include "backends/common/budget.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::reduction {

using namespace ir;

namespace {

/// The wires that take as long to follow as a state does to expand.
constexpr Work workPerState = 500;
/// So little that it is not worth asking whether the plain search would take less.
constexpr Work negligibleWork = 20'000'000;
constexpr Work mostWorkOnRuns = 400'000'000;
constexpr Work mostWorkOnSet = 8'000'000;

/// For each transition. Few use much of their share, so the whole is generous.
Work workOnConflicts(const System& system) {
  constexpr Work forAll = 8'000'000'000;
  constexpr Work mostForOne = 100'000'000;
  return std::min(mostForOne, forAll / std::max(system.transitions(), 1));
}

System systemOf(const FlatModel& flat, const std::vector<Watch>& watches, WorkBudget& budget) {
  const std::vector<Watch> unwatched;
  return {flat, watches, possibleValues(System(flat, unwatched, Domains(flat, budget), budget), budget), budget};
}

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

Reducer::Reducer(Stepper& stepper, std::vector<Watch> watches, const Resources& resources, std::uint64_t mostStates)
    : stepper_(stepper), resources_(resources), watches_(std::move(watches)), plain_(stepper, resources),
      setUp_(budgetForSetUp(mostStates)), system_(systemOf(stepper.flat(), watches_, setUp_)),
      circuit_(system_, setUp_), conflicts_(system_, workOnConflicts(system_), setUp_),
      isSticky_(system_.transitions()), onRuns_(mostWorkOnRuns) {
  for (const Id transition : cycleBreakers(system_, setUp_)) {
    isSticky_[transition] = true;
  }
  // To look for symmetry takes longer than to explore a few states.
  constexpr std::size_t manyStates = 1000;
  if (tryStubbornSets() > std::min<std::size_t>(system_.transitions(), manyStates)) {
    symmetry_ = std::make_unique<Symmetry>(system_, circuit_, stepper, setUp_);
    symmetry_->close(isSticky_);
    if (symmetry_->isTrivial()) {
      symmetry_.reset();
    } else {
      weight_ += trySymmetry() / workPerState;
    }
  }
  for (std::size_t watch = 0; watch < watches_.size(); ++watch) {
    orbits_.push_back(symmetry_ ? symmetry_->orbitOf(watch, setUp_) : std::vector{watch});
  }
}

/// What a reduction will save is not known beforehand, but it is less than the plain search takes. So the analyses and
/// that search take turns with equal work, until one of them ends.
WorkBudget Reducer::budgetForSetUp(std::uint64_t mostStates) {
  constexpr Work mostWork = 2'000'000'000;
  constexpr Work perStateAllowed = 5 * workPerState;
  const Work ceiling = std::min(mostStates, mostWork / perStateAllowed) * perStateAllowed;
  return WorkBudget(negligibleWork, [this, ceiling](Work used) -> Work {
    checkBudget(resources_);
    return used > ceiling || plain_.endsWithin(used) ? 0 : used + negligibleWork;
  });
}

bool Reducer::isOutrunAfter(std::uint64_t states) {
  // To give way loses what has been done, and where the reduction pays the trial is wasted. So it gets less.
  constexpr Work share = 4;
  const Work work = states * (weight_ - 1) * workPerState / share;
  return work > negligibleWork && plain_.endsWithin(work);
}

std::size_t Reducer::tryStubbornSets() {
  constexpr std::uint64_t mostStates = 2000;
  constexpr Work mostWork = 100'000'000;
  StubbornSets sets = stubbornSets(&setUp_);
  WorkBudget onSets(mostWork);
  std::uint64_t offered = 0;
  std::uint64_t taken = 0;
  std::uint64_t expanded = 0;
  SideSearch trial(stepper_, resources_, [&](const Word* state, std::vector<std::uint32_t>& enabled) {
    ++expanded;
    offered += enabled.size();
    sets.select(state, enabled);
    taken += enabled.size();
    onSets.charge(sets.work());
    setUp_.spend(sets.work());
  });
  const bool isWhole = trial.run(mostStates, [&](SideSearch::Index) { return !onSets.isSpent(); });
  // Where nearly all depends on all, the sets would only cost time.
  const std::uint64_t weight = 1 + onSets.used() / ((expanded + 1) * workPerState);
  selects_ = taken < offered || (!isWhole && onSets.used() == 0);
  selects_ = selects_ && (isWhole || weight == 1 || taken * 20 < offered * 19);
  weight_ = selects_ ? weight : 1;
  return isWhole ? trial.size() : mostStates;
}

Work Reducer::trySymmetry() {
  constexpr std::uint64_t mostStates = 500;
  StubbornSets sets = stubbornSets(&setUp_);
  WorkBudget budget(negligibleWork);
  std::uint64_t expanded = 0;
  const auto select = [&](const Word* state, std::vector<std::uint32_t>& enabled) {
    ++expanded;
    if (selects_) {
      sets.select(state, enabled);
      setUp_.spend(sets.work());
    }
  };
  SideSearch trial(stepper_, resources_, select, [&](Word* state) { budget.charge(symmetry_->canonicalise(state)); });
  trial.run(mostStates, [&](SideSearch::Index) { return !budget.isSpent(); });
  return expanded == 0 ? 0 : budget.used() / expanded;
}

StubbornSets Reducer::stubbornSets(WorkBudget* payer) const {
  return {system_, circuit_, conflicts_, stepper_.layout(), isSticky_, mostWorkOnSet, payer};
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
  // A run to a stuck state has a step of each stubborn set, so the search has lost none of their lengths.
  if (!selects_ || watches_[watch].onlyIfStuck) {
    return;
  }
  std::vector<std::function<bool(const Word*)>> tests =
      mapToVector(watches, [&](std::size_t each) { return testOf(watches_[each].condition); });
  // Each run may use a quarter of what is left, so that a hard one leaves something for the next.
  const Work allowed = onRuns_.left() / 4;
  WorkBudget budget(allowed);
  StubbornSets sets = stubbornSets();
  SideSearch search(stepper_, resources_, [&](const Word* state, std::vector<std::uint32_t>& enabled) {
    sets.selectToward(watches, state, enabled);
    budget.charge(sets.work() + workPerState);
  });
  try {
    search.run(allowed / workPerState, [&](SideSearch::Index state) {
      const auto found = llvm::find_if(tests, [&](const auto& test) { return test(search[state]); });
      if (found != tests.end()) {
        watch = watches[found - tests.begin()];
        run = search.runTo(state);
      }
      return found == tests.end() && !budget.isSpent();
    });
  } catch (const OutOfBudget&) {
    onRuns_.charge(onRuns_.left());
  }
  onRuns_.charge(budget.used() + search.work());
}

bool Reducer::provesRecovery(const std::vector<Expr>& goals) {
  if (!llvm::is_contained(isSticky_, true)) {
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

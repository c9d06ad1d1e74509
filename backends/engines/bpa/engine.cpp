// The last phase of Bartoletti, Degano, Ferrari and Zunino's LocUsT, for any model with one stack. Every query becomes
// the question whether some conditions can be reached.
#include "backends/engines/bpa/engine.h"

#include "backends/engines/bpa/shortest.h"
#include "backends/flat/searches.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/logic/problem.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;
using namespace bpa;

namespace {

class BpaQuery {
public:
  BpaQuery(const Pushdown& pushdown, const Query& query, Reachability problem, const Resources& resources)
      : pushdown_(pushdown), query_(query), resources_(resources), machine_(pushdown, query.monitor(), false),
        problem_(std::move(problem)), isGoal_(problem_.seeksGoals()) {
    addTargets();
    asked_ = targets_.size();
    for (const auto& bound : machine_.flat.bounds) {
      targets_.push_back({bound.second});
    }
    isReached_.resize(targets_.size());
  }

  Answer run() {
    const std::vector<std::vector<Value>> domains = mapToVector(
        machine_.property.parameters, [&](const Id parameter) { return machine_.flat.grounding.valuesOf(parameter); });
    std::vector<std::vector<Value>> batch;
    forEachCombination(domains, [&](const std::vector<Value>& instance) {
      batch.push_back(instance);
      if (batch.size() == Instances().size()) {
        follow(std::exchange(batch, {}));
      }
      return true;
    });
    if (!batch.empty()) {
      follow(std::move(batch));
    }
    return conclude();
  }

private:
  void addTargets() {
    machine_.flat.final = machine_.flat.grounding.ground(pushdown_.final());
    machine_.flat.monitors[problem_.monitor] = machine_.property;
    for (const FlatTarget& target : targetsIn(machine_.flat, problem_)) {
      targets_.push_back({target.condition, target.isEnd});
    }
    if (pushdown_.hasLostExits() && llvm::any_of(targets_, std::mem_fn(&Target::needsStuck))) {
      throw Error(code::unsupported, {}, "a frame can return by an exit that some caller does not take");
    }
  }

  void follow(std::vector<std::vector<Value>> instances) {
    Stores stores(machine_, std::move(instances));
    const Reached reached = saturate(stores, targets_, resources_);
    Instances offenders;
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      isReached_[index] = isReached_[index] || reached.targets[index].any();
      offenders |= index < asked_ ? reached.targets[index] : Instances();
    }
    if (reached.approximateShape != none) {
      answer_.approximateRule = pushdown_.ruleOf(reached.approximateShape);
    }
    const std::vector<Target> asked(targets_.begin(), targets_.begin() + static_cast<std::ptrdiff_t>(asked_));
    if (offenders.any() && !isGoal_) {
      ShortestRun found = shortestRun(stores, asked, offenders, resources_);
      shortest_ = !shortest_ || found.length < shortest_->length ? std::move(found) : std::move(*shortest_);
    }
    const bool areAllReached = std::all_of(reached.targets.begin(), reached.targets.begin() + countOf(asked),
                                           [](const Instances& instances) { return instances.any(); });
    if (isGoal_ && offenders.any() && areAllReached && answer_.goalRuns.empty() && !query_.isProbe) {
      for (ShortestRun& run : runsToEach(stores, asked, offenders, resources_)) {
        if (run.isCut()) {
          answer_.fullLength = run.length.visible;
        }
        answer_.goalRuns.push_back(std::move(run.trace));
      }
    }
  }

  Answer conclude() {
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      if (index >= asked_ && isReached_[index]) {
        answer_.boundRule = pushdown_.ruleOf(machine_.flat.bounds[index - asked_].first);
      } else if (index < asked_ && isGoal_ && !isReached_[index]) {
        answer_.unreached.push_back(index);
      }
    }
    answer_.resolution = shortest_ || !answer_.unreached.empty() ? Resolution::Refuted : Resolution::Proved;
    if (shortest_) {
      answer_.fullLength = shortest_->isCut() ? std::optional(shortest_->length.visible) : std::nullopt;
      answer_.trace = std::move(shortest_->trace);
    }
    return std::move(answer_);
  }

  const Pushdown& pushdown_;
  const Query& query_;
  const Resources& resources_;
  Machine machine_;
  Reachability problem_;
  bool isGoal_;
  /// The query's own come first, and then the bounds.
  std::vector<Target> targets_;
  std::size_t asked_ = 0;
  std::vector<bool> isReached_;
  std::optional<ShortestRun> shortest_;
  Answer answer_;
};

Solution checkByBpa(const Model& model, const Settings& settings, Warnings& /*warnings*/) {
  settings.resources.showActivity("bpa engine");
  const Pushdown pushdown(model);
  Solution solution;
  for (const Query& query : pushdown.skeleton().queries) {
    // Only the model itself knows that it has one initial state.
    const auto problem = std::get<Reachability>(problemOf(model, query));
    Answer answer;
    const Stop stop = stopOf([&] { answer = BpaQuery(pushdown, query, problem, settings.resources).run(); });
    answer.stop = stop;
    solution.answers.push_back(std::move(answer));
  }
  return solution;
}

} // namespace

Engine bpaEngine() {
  return {.name = "bpa",
          .summary = "procedure summaries of a pushdown system with one stack",
          .accepts = {finiteFeatures | FeatureSet{Feature::Calls}, aspectsOfReachability},
          .run = checkByBpa,
          .mostQueries = 4};
}

} // namespace lowerc::backends

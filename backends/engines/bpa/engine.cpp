// The last phase of Bartoletti, Degano, Ferrari and Zunino's LocUsT, for any model with one stack. Every query becomes
// the question whether some conditions can be reached.
#include "backends/engines/bpa/searches.h"
#include "backends/registry.h"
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
  BpaQuery(const Pushdown& pushdown, const Query& query, const Reachability& problem, const Resources& resources)
      : pushdown_(pushdown), query_(query), resources_(resources), machine_(pushdown, query.monitor(), false),
        isGoal_(problem.seeksGoals()) {
    machine_.flat.final = machine_.flat.grounding.ground(pushdown.final());
    machine_.flat.monitors[problem.monitor] = machine_.property;
    targets_ = asked_ = targetsIn(machine_.flat, problem);
    if (pushdown.hasLostExits() && llvm::any_of(asked_, std::mem_fn(&FlatTarget::isEnd))) {
      throw Error(code::unsupported, {}, "a frame can return by an exit that some caller does not take");
    }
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
  void follow(std::vector<std::vector<Value>> instances) {
    Stores stores(machine_, std::move(instances));
    const Reached reached = saturate(stores, targets_, resources_);
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      isReached_[index] = isReached_[index] || reached.targets[index].any();
    }
    Instances offenders;
    bool areAllReached = true;
    for (std::size_t index = 0; index < asked_.size(); ++index) {
      offenders |= reached.targets[index];
      areAllReached = areAllReached && reached.targets[index].any();
    }
    if (reached.approximateShape != none) {
      answer_.approximateRule = pushdown_.ruleOf(reached.approximateShape);
    }
    if (offenders.any() && !isGoal_) {
      ShortestRun found = std::move(shortestRuns(stores, asked_, offenders, false, resources_).front());
      if (!shortest_ || found.length < shortest_->length) {
        shortest_ = std::move(found);
      }
    }
    if (isGoal_ && offenders.any() && areAllReached && answer_.goalRuns.empty() && !query_.isProbe) {
      for (ShortestRun& run : shortestRuns(stores, asked_, offenders, true, resources_)) {
        if (run.isCut()) {
          answer_.fullLength = run.length.visible;
        }
        answer_.goalRuns.push_back(std::move(run.trace));
      }
    }
  }

  Answer conclude() {
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      if (index >= asked_.size() && isReached_[index]) {
        answer_.boundRule = pushdown_.ruleOf(machine_.flat.bounds[index - asked_.size()].first);
      } else if (index < asked_.size() && isGoal_ && !isReached_[index]) {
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
  bool isGoal_;
  std::vector<FlatTarget> asked_;
  /// Those that the query asks about come first, and then the bounds.
  std::vector<FlatTarget> targets_;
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
          .tracksMarkedRules = true,
          .mostQueries = 4};
}

} // namespace lowerc::backends

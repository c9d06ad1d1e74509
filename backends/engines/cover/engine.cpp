// Puts each query to the half of the engine that suits the model, as questions about what can be reached.
#include "backends/engines/cover/engine.h"

#include "backends/engines/cover/counters/checker.h"
#include "backends/engines/cover/counters/engine.h"
#include "backends/engines/cover/graphs/engine.h"
#include "backends/engines/cover/induction/checker.h"
#include "ir/analysis/population.h"
#include "ir/core/ranges.h"
#include "ir/logic/problem.h"

namespace lowerc::backends {

using namespace ir;

namespace {

bool hasGraphs(const Model& model) {
  return structureOf(model).contains(Feature::DynamicObjects);
}

/// A bound with parameters is taken to be reached.
Expr whenReached(const Model& model, const Rule& bound) {
  return bound.parameters.empty() ? model.expandPredicates(bound.guard) : Expr();
}

Expr atAnyBound(const Model& model) {
  std::vector<Expr> conditions;
  for (const Rule& rule : llvm::make_filter_range(model.rules, std::mem_fn(&Rule::marksBound))) {
    conditions.push_back(whenReached(model, rule));
  }
  return anyOf(conditions);
}

class Questions {
public:
  Questions(const Model& model, const Settings& settings, Warnings& warnings)
      : model_(model), settings_(settings), warnings_(warnings) {}

  Answer answer(const Query& query) const {
    const auto problem = std::get<Reachability>(problemOf(model_, query));
    Answer found = problem.seeksGoals() ? seekGoals(problem) : avoid(*problem.forbidden());
    const auto approximate = llvm::find_if(model_.rules, std::mem_fn(&Rule::isApproximate));
    found.approximateRule = approximate == model_.rules.end() ? none : approximate - model_.rules.begin();
    return found;
  }

private:
  Answer ask(const Expr& target) const {
    const CoverQuestion question{model_, model_.expandPredicates(target), settings_};
    return hasGraphs(model_) ? coverGraphs(question) : coverCounters(question, warnings_);
  }

  Id reachedBound() const {
    for (Id id = 0; id < countOf(model_.rules); ++id) {
      const Rule& rule = model_.rules[id];
      if (rule.marksBound() && ask(whenReached(model_, rule)).resolution != Resolution::Proved) {
        return id;
      }
    }
    return none;
  }

  /// A proof has to show that no bound is reached, too.
  Answer avoid(const Expr& forbidden) const {
    const Expr bound = atAnyBound(model_);
    Answer found = ask(forbidden || bound);
    if (found.resolution == Resolution::Proved || bound.isFalse()) {
      return found;
    }
    found = ask(forbidden);
    found.boundRule = found.resolution == Resolution::Proved ? reachedBound() : none;
    found.certificate.reset();
    return found;
  }

  Answer seekGoals(const Reachability& problem) const {
    Answer all{Resolution::Proved};
    for (std::size_t index = 0; index < problem.targets.size(); ++index) {
      Answer found = ask(problem.targets[index].condition);
      if (found.isStopped()) {
        return found;
      }
      if (found.resolution == Resolution::Proved) {
        all.unreached.push_back(index);
      } else if (found.trace) {
        all.goalRuns.push_back(*found.trace);
        if (problem.targets.size() == 1) {
          all.trace = std::move(found.trace);
        }
      }
      all.method = found.method;
    }
    if (!all.unreached.empty()) {
      all.resolution = Resolution::Refuted;
      all.boundRule = reachedBound();
    }
    return all;
  }

  const Model& model_;
  const Settings& settings_;
  Warnings& warnings_;
};

Solution checkByCover(const Model& model, const Settings& settings, Warnings& warnings) {
  settings.resources.showActivity("cover engine");
  const Questions questions(model, settings, warnings);
  return {mapToVector(model.queries, [&](const Query& query) { return questions.answer(query); })};
}

} // namespace

Engine coverEngine() {
  const FeatureSet features = (finiteFeatures | FeatureSet{Feature::DynamicObjects}) -
                              FeatureSet{Feature::Monitors, Feature::MonitorParameters, Feature::Assumptions};
  const Fragment::Part counters{{Feature::UnboundedData}, "for counters", [](const Model& model) {
                                  return hasOnlyCounters(model) || !Population(model).classes.empty();
                                }};
  return {.name = "cover",
          .summary = "coverability in a well-structured transition system",
          .accepts = {features, {Aspect::Steps}, false, counters},
          .run = checkByCover,
          .tracksMarkedRules = true,
          .mostQueries = 1};
}

void checkProof(const Model& model, const llvm::json::Object& proof, const Resources& resources) {
  const Reachability problem =
      reachabilityOf(model, model.queries.front()).value_or(Reachability{Reachability::Polarity::Reach});
  if (problem.forbidden() == nullptr || !model.monitors.empty()) {
    throw Error(code::badCertificate, {}, "only what forbids something has a proof of this kind");
  }
  const Expr target = model.expandPredicates(*problem.forbidden()) || atAnyBound(model);
  if (hasGraphs(model)) {
    checkPatternCertificate(model, target, proof, resources);
  } else {
    checkCounterCertificate(model, target, proof);
  }
}

} // namespace lowerc::backends

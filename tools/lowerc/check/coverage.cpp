#include "tools/lowerc/check/coverage.h"

#include "backends/engines/cover/counters/checker.h"
#include "backends/engines/cover/counters/engine.h"
#include "backends/engines/cover/graphs/engine.h"
#include "backends/engines/cover/induction/checker.h"
#include "backends/flat/reachability.h"
#include "ir/analysis/features.h"
#include "ir/core/walk.h"
#include "tools/lowerc/check/judge.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;
using backends::Answer;
using backends::Coverability;
using backends::Verdict;

namespace {

void requireCoverable(const Model& model, const Query& query) {
  if (backends::isAboutEnds(model, query) || !backends::isAboutReachability(model, query) || !model.fairness.empty()) {
    throw Error(code::unsupported, {},
                "cover takes AG p, monitors that forbid or seek a state and, from one initial state, EF p, all without "
                "fairness; try --engine=explicit");
  }
}

Prepared prepareForCover(const Model& model, Id query, const Pipeline& pipeline) {
  requireCoverable(model, model.queries[query]);
  Prepared prepared = pipeline.keeping(Pipeline::Keeps::Objects).prepare(model, {query});
  if (!prepared.refused.empty()) {
    throw Error({prepared.refused.begin()->second});
  }
  return prepared;
}

bool makesOrDeletes(const Rule& rule) {
  bool found = false;
  forEachEffect(rule.effects, [&](const Effect& effect) {
    found = found || effect.creates() || effect.kind == Effect::Kind::Delete;
  });
  return found;
}

/// The model of a single query, and what has to be asked about it.
class Questions {
public:
  Questions(const Model& model, const Options& options)
      : model_(model), options_(options), hasGraphs_(llvm::any_of(model.rules, makesOrDeletes)) {
    if (!model.monitors.empty()) {
      throw Error(code::unsupported, model.monitors.front().origin.place,
                  "cover takes a monitor only after the pass embed-monitors");
    }
  }

  Coverability answer(Warnings& warnings) const {
    Coverability found = formula().isPlain(AG) ? checkInvariant(warnings) : seekGoals(warnings);
    const auto approximate = llvm::find_if(model_.rules, [](const Rule& rule) { return rule.isApproximate(); });
    found.answer.approximateRule = approximate == model_.rules.end() ? none : approximate - model_.rules.begin();
    return found;
  }

  void check(const llvm::json::Object& proof) const {
    if (!formula().isPlain(AG)) {
      throw Error(code::badCertificate, {}, "only what forbids something has a proof of this kind");
    }
    if (hasGraphs_) {
      backends::checkPatternCertificate(model_, violation() || anyBound(), proof, options_.resources);
    } else {
      backends::checkCounterCertificate(model_, violation() || anyBound(), proof);
    }
  }

private:
  const Formula& formula() const { return std::get<FairFormula>(model_.queries.front().claim).formula; }
  Expr violation() const { return !model_.expandPredicates(formula()[0].condition()); }

  Coverability ask(const Expr& target, Warnings& warnings) const {
    const backends::CoverQuestion question{model_, target, options_.resources, options_.longestPath,
                                           !options_.certificate.empty()};
    return hasGraphs_ ? backends::coverGraphs(question) : backends::coverCounters(question, warnings);
  }

  /// A bound with parameters is taken to be reached.
  Expr whenReached(const Rule& bound) const {
    return bound.parameters.empty() ? model_.expandPredicates(bound.guard) : Expr();
  }

  Expr anyBound() const {
    std::vector<Expr> conditions;
    for (const Rule& rule : model_.rules) {
      if (rule.marksBound()) {
        conditions.push_back(whenReached(rule));
      }
    }
    return anyOf(conditions);
  }

  Id reachedBound(Warnings& warnings) const {
    for (Id id = 0; id < countOf(model_.rules); ++id) {
      const Rule& rule = model_.rules[id];
      if (rule.marksBound() && ask(whenReached(rule), warnings).answer.verdict != Verdict::Holds) {
        return id;
      }
    }
    return none;
  }

  /// A proof has to show that no bound is reached, too.
  Coverability checkInvariant(Warnings& warnings) const {
    options_.resources.showActivity("cover engine");
    const Expr bound = anyBound();
    Coverability found = ask(violation() || bound, warnings);
    if (found.answer.verdict == Verdict::Holds || bound.isFalse()) {
      return found;
    }
    found = ask(violation(), warnings);
    found.answer.boundRule = found.answer.verdict == Verdict::Holds ? reachedBound(warnings) : none;
    found.certificate.clear();
    return found;
  }

  Coverability seekGoals(Warnings& warnings) const {
    Coverability all{{Verdict::Holds}};
    const std::vector<Formula> goals = formula().conjuncts();
    for (std::size_t index = 0; index < goals.size(); ++index) {
      Coverability found = ask(model_.expandPredicates(goals[index][0].condition()), warnings);
      if (found.answer.verdict == Verdict::Holds) {
        all.answer.unreached.push_back(index);
      } else if (found.answer.verdict != Verdict::Violated) {
        return found;
      } else if (found.answer.trace) {
        all.answer.goalRuns.push_back(*found.answer.trace);
        if (goals.size() == 1) {
          all.answer.trace = std::move(found.answer.trace);
        }
      }
      all.method = found.method;
    }
    if (!all.answer.unreached.empty()) {
      all.answer.verdict = Verdict::Violated;
      all.answer.boundRule = reachedBound(warnings);
    }
    return all;
  }

  const Model& model_;
  const Options& options_;
  bool hasGraphs_;
};

} // namespace

std::string whyCover(const Model& model) {
  if (hasConfigurations(model)) {
    return "objects come and go without limit";
  }
  return isCounterSystem(model) ? "the model is a system of counters" : "";
}

Result decideByCover(const Model& model, Id query, const Options& options, const Pipeline& pipeline,
                     Warnings& warnings) {
  Result result{model.queries[query].name};
  try {
    const Prepared prepared = prepareForCover(model, query, pipeline);
    const passes::Transformed& transformed = prepared.made();
    Coverability found = Questions(transformed.model, options).answer(warnings);
    result = Judge(prepared.selected, transformed, Judge::Runs::All).judge(0, found.answer);
    result.method = std::move(found.method);
    if (result.verdict == Verdict::Holds && !found.certificate.empty()) {
      result.proof = std::make_shared<const llvm::json::Object>(std::move(found.certificate));
    }
  } catch (const Error& error) {
    if (error.diagnostic().code == code::internal) {
      throw;
    }
    result = refusedResult(result.property, error.diagnostic());
  }
  result.engine = nameOf(Engine::Cover);
  return result;
}

void checkProof(const Model& model, Id query, const llvm::json::Object& proof, const Options& options,
                const Pipeline& pipeline) {
  Questions(prepareForCover(model, query, pipeline).made().model, options).check(proof);
}

} // namespace lowerc::driver

#include "tools/lowerc/check.h"

#include "backends/concrete/search.h"
#include "backends/explicit/engine.h"
#include "ir/features.h"
#include "passes/abstract_data.h"
#include "passes/progress.h"
#include "passes/select.h"
#include "passes/slice.h"
#include "tools/lowerc/judge.h"
#include "tools/lowerc/merging.h"
#include "tools/lowerc/vacuity.h"

#include <set>

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

namespace {

/// Adds the rules that cause the result's findings, where the site does not tell the cause. Returns whether one is new.
bool addCauses(const Result& result, const Model& model, std::set<Id>& rules) {
  const std::size_t before = rules.size();
  for (const Result::Finding& finding : result.findings) {
    if (finding.cause && !finding.cause->isSameFault(finding.offence)) {
      const std::vector<Id> causes = rulesOf(model, *finding.cause);
      rules.insert(causes.begin(), causes.end());
    }
  }
  return rules.size() > before;
}

class Checker {
public:
  Checker(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings)
      : model_(model), options_(options), pipeline_(pipeline), warnings_(warnings), results_(model.queries.size()) {}

  /// Knowledge keeps all data alive, so the queries that ask about it are checked apart from the rest.
  std::vector<Result> run(std::optional<backends::Statistics>& statistics) {
    std::vector<Id> plain;
    std::vector<Id> epistemic;
    for (Id id = 0; id < countOf(model_.queries); ++id) {
      (asksKnowledge(model_.queries[id].formula) ? epistemic : plain).push_back(id);
    }
    if (!plain.empty() || epistemic.empty()) {
      decide(plain, statistics);
      searchBoundaryInputs(plain);
    }
    if (!epistemic.empty()) {
      decide(epistemic, statistics);
    }
    return std::move(results_);
  }

private:
  bool isInDoubt(Id query) const {
    return results_[query].verdict == Verdict::Unknown || !results_[query].suspects.empty();
  }

  void decide(const std::vector<Id>& queries, std::optional<backends::Statistics>& statistics) {
    const Prepared prepared = pipeline_.prepare(model_, queries);
    for (const auto& [query, refusal] : prepared.refused) {
      results_[query] = {.property = model_.queries[query].name,
                         .reason = (refusal.place ? "at " + refusal.place.str() + ", " : "") + refusal.message,
                         .mayHaveMore = true};
    }
    if (!prepared.transformed || (prepared.queries.empty() && !queries.empty())) {
      return;
    }
    const bool countStates = options_.level == 0 || queries.empty();
    const backends::ExplicitReport report =
        backends::checkExplicitly(prepared.transformed->model, {options_.resources, countStates}, warnings_);
    if (!statistics || report.statistics.states > statistics->states) {
      statistics = report.statistics;
    }
    const Judge judge(prepared.selected, *prepared.transformed, Judge::Runs::All);
    std::vector<Id> inDoubt;
    for (Id index = 0; index < countOf(prepared.queries); ++index) {
      const Id query = prepared.queries[index];
      results_[query] = judge.judge(index, report.answers[index]);
      const backends::Answer& answer = report.answers[index];
      if (results_[query].verdict == Verdict::Bounded && answer.approximateRule != none) {
        mayBeWithinBounds_.insert(query);
      }
      if (isInDoubt(query) && answer.verdict != Verdict::Unknown) {
        inDoubt.push_back(query);
      }
    }
    std::erase_if(inDoubt, [&](Id query) {
      return model_.queries[query].kind == Query::Kind::DeadlockFree && provesProgress(query);
    });
    if (!inDoubt.empty()) {
      searchRealRuns(inDoubt);
    }
    for (Id index = 0; index < countOf(prepared.queries); ++index) {
      searchOtherCauses(prepared.selected, *prepared.transformed, index, report.statistics.states,
                        results_[prepared.queries[index]]);
    }
  }

  /// One site can have many causes, and a search shows only the nearest. So it is repeated without those already known.
  void searchOtherCauses(const Model& selected, const passes::Transformed& transformed, Id index, std::uint64_t states,
                         Result& result) const {
    constexpr std::uint64_t mostSearches = 16;
    constexpr std::uint64_t mostStates = 1'000'000;
    std::set<Id> removed;
    for (std::uint64_t searches = 1; addCauses(result, selected, removed); ++searches) {
      if (searches > mostSearches || searches * states > mostStates) {
        result.mayHaveMore = true;
        return;
      }
      passes::Transformed rest{passes::selectQueries(transformed.model, {index}), transformed.lift};
      for (const Id rule : removed) {
        rest.model.rules[rule].guard = Expr::boolean(false);
      }
      Warnings repeated;
      const backends::ExplicitReport report = backends::checkExplicitly(rest.model, {options_.resources}, repeated);
      absorb(result, Judge(selected, rest, Judge::Runs::Some).judge(index, report.answers.front()));
    }
  }

  /// Added runs can hide a deadlock, but not break an invariant that rules one out.
  bool provesProgress(Id query) {
    Model restated = passes::selectQueries(model_, {query});
    restated.queries.front().kind = Query::Kind::Formula;
    restated.queries.front().formula = Expr::apply(Op::AG, {passes::certainProgress(restated)});
    const Prepared prepared = pipeline_.prepare(restated, {0});
    if (!prepared.transformed || prepared.queries.empty()) {
      return false;
    }
    Warnings repeated;
    const backends::Answer answer =
        backends::checkExplicitly(prepared.transformed->model, {options_.resources}, repeated).answers.front();
    if (answer.verdict == Verdict::Holds) {
      const std::string& name = model_.queries[query].name;
      results_[query] = answer.boundRule == none
                            ? Result{name, Verdict::Holds}
                            : boundedResult(name, prepared.transformed->model.rules[answer.boundRule]);
    }
    return answer.verdict == Verdict::Holds;
  }

  /// Where approximations left doubt, looks among the runs that need none.
  void searchRealRuns(const std::vector<Id>& queries) {
    const Model selected = passes::selectQueries(model_, queries);
    passes::Transformed real = passes::slice(selected);
    try {
      real.then(passes::sampleData(real.model));
    } catch (const Error&) {
      return; // Too many samples; the doubt stands.
    }
    real.model = passes::withoutApproximateRules(std::move(real.model));
    Warnings repeated;
    const backends::ExplicitReport report = backends::checkExplicitly(real.model, {options_.resources}, repeated);
    const Judge judge(selected, real, Judge::Runs::Some);
    for (Id index = 0; index < countOf(queries); ++index) {
      absorb(results_[queries[index]], judge.judge(index, report.answers[index]));
    }
  }

  /// The last resort, which needs no abstraction and so follows arithmetic on input.
  void searchBoundaryInputs(std::vector<Id> queries) {
    std::erase_if(queries, [&](Id query) { return !isInDoubt(query) && !mayBeWithinBounds_.contains(query); });
    if (queries.empty()) {
      return;
    }
    const Model selected = passes::selectQueries(model_, queries);
    const passes::Transformed sliced = passes::slice(selected);
    backends::ConcreteReport report;
    try {
      report = backends::searchConcretely(sliced.model, options_.resources);
    } catch (const Error&) {
      return; // A value has outgrown exact arithmetic; the doubt stands.
    }
    const Judge judge(selected, sliced, report.exhaustive ? Judge::Runs::All : Judge::Runs::Some);
    for (Id index = 0; index < countOf(queries); ++index) {
      Result further = judge.judge(index, report.answers[index]);
      further.engine = "concrete";
      absorb(results_[queries[index]], std::move(further));
    }
  }

  const Model& model_;
  const Options& options_;
  const Pipeline& pipeline_;
  Warnings& warnings_;
  std::vector<Result> results_;
  /// Bounded queries whose bound may have been reached only through an approximation.
  std::set<Id> mayBeWithinBounds_;
};

} // namespace

void check(Model model, const Options& options, const Pipeline& pipeline, Warnings& warnings, Report& report) {
  const std::size_t asked = model.queries.size();
  const std::vector<VacuityProbe> probes = addVacuityProbes(model);
  report.results = Checker(model, options, pipeline, warnings).run(report.statistics);
  std::set<Id> warned;
  for (const VacuityProbe& probe : probes) {
    const bool bothHold = report.results[probe.subject].verdict == Verdict::Holds &&
                          report.results[probe.probe].verdict == Verdict::Holds;
    if (bothHold && warned.insert(probe.subject).second) {
      const Query& query = model.queries[probe.subject];
      warnings.add(code::vacuous, query.origin.place, inQuotes(query.name) + " holds vacuously: " + probe.finding);
    }
  }
  report.results.resize(asked);
  report.notes = model.notes;
}

} // namespace lowerc::driver

#include "tools/lowerc/check/check.h"

#include "backends/engines/concrete/search.h"
#include "backends/engines/explicit/engine.h"
#include "backends/flat/flat_model.h"
#include "backends/flat/reachability.h"
#include "ir/analysis/features.h"
#include "ir/analysis/population.h"
#include "ir/logic/formulas.h"
#include "ir/logic/observation.h"
#include "passes/abstract/progress.h"
#include "passes/common/select.h"
#include "passes/lower/static_frames.h"
#include "passes/optimise/slice.h"
#include "tools/lowerc/check/assumptions.h"
#include "tools/lowerc/check/counting.h"
#include "tools/lowerc/check/coverage.h"
#include "tools/lowerc/check/engines.h"
#include "tools/lowerc/check/exact_part.h"
#include "tools/lowerc/check/explanations.h"
#include "tools/lowerc/check/judge.h"
#include "tools/lowerc/check/merging.h"
#include "tools/lowerc/check/no_start.h"
#include "tools/lowerc/check/path_solving.h"
#include "tools/lowerc/check/real_runs.h"
#include "tools/lowerc/check/solving.h"
#include "tools/lowerc/check/uniform_guesses.h"
#include "tools/lowerc/check/vacuity.h"
#include "tools/lowerc/check/within_bounds.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

namespace {

/// A search of so few takes no longer than the optional passes.
constexpr std::uint64_t fewStates = 10'000;
constexpr std::size_t fewFindings = 4;

/// The next set of rules to search without, if one is left: first all that are known to cause a finding whose site does
/// not tell its cause, and then those of each site alone, since one site's cause may be another's too.
std::optional<std::set<Id>> nextCauses(const Result& result, const Model& model, std::set<std::set<Id>>& tried) {
  std::map<std::string, std::set<Id>> bySite;
  for (const Result::Finding& finding : result.findings) {
    if (finding.cause && !finding.cause->isSameFault(finding.violation)) {
      const std::vector<Id> causes = rulesOf(model, *finding.cause);
      bySite[""].insert(causes.begin(), causes.end());
      bySite[finding.violation.key()].insert(causes.begin(), causes.end());
    }
  }
  for (const auto& [site, rules] : bySite) {
    if (!rules.empty() && tried.insert(rules).second) {
      return rules;
    }
  }
  return std::nullopt;
}

class Checker {
public:
  Checker(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings,
          const OnResult& onResult)
      : model_(model), options_(options), pipeline_(pipeline), warnings_(warnings), onResult_(onResult),
        results_(model.queries.size()), hasCalls_(Features(model).use(Feature::Calls) != nullptr),
        isPopulated_(!Population(model).classes.empty()),
        maySlice_(options.level != 0 || options.passes || Features(model).use(Feature::UnboundedData) != nullptr) {}

  std::vector<Result> run(std::optional<backends::Statistics>& statistics) {
    decideByBpa();
    decideForAnyNumber();
    if (options_.engine == Engine::Bpa || options_.engine == Engine::Cover || options_.engine == Engine::Smt) {
      return std::move(results_);
    }
    const std::vector<Result> unbounded = results_;
    solveFirst();
    for (const std::vector<Id>& queries : groups()) {
      decide(pipeline_, queries, statistics);
      solveOpenQueries(queries);
      if (options_.engine != Engine::Flavers && !backends::hasJointRules(model_)) {
        searchBoundaryInputs(queries);
      }
      for (const Id query : queries) {
        noteStop(results_[query]);
        publish(query, true);
      }
    }
    // Where cover or smt has left a query open, its reason says more than that a finite part of the model shows
    // nothing.
    for (std::size_t query = 0; query < results_.size(); ++query) {
      const Verdict verdict = results_[query].verdict;
      if (!unbounded[query].method.empty() && verdict != Verdict::Holds && verdict != Verdict::Violated) {
        results_[query] = unbounded[query];
      }
    }
    return std::move(results_);
  }

private:
  /// A search that was cut short leaves the reason of the one before it, which would send the user the wrong way.
  void noteStop(Result& result) const {
    const char* stop = options_.resources.whyOver();
    if (stop != nullptr && options_.engine == Engine::Auto && result.verdict == Verdict::Unknown &&
        !llvm::StringRef(result.reason).contains(stop)) {
      result.reason = stop + ("; until then, " + result.reason);
    }
  }

  /// `holds` and `violated` are final. Any other verdict is safe to report only once the query `isDone` with.
  void publish(Id query, bool isDone = false) {
    const Verdict verdict = results_[query].verdict;
    const bool isFinal = verdict == Verdict::Holds || verdict == Verdict::Violated;
    if (!onResult_ || model_.queries[query].isProbe || !(isFinal ? published_.insert(query).second : isDone)) {
      return;
    }
    Result result = results_[query];
    result.place = model_.queries[query].origin.place;
    result.mayHaveMore = result.mayHaveMore || (!isDone && !result.findings.empty());
    onResult_(query, std::move(result));
  }

  /// What the passes make of a model depends on the queries, so those that would spoil it for others are kept apart:
  /// knowledge keeps all data alive, next keeps all steps, a parameter adds a guess, whatever sees past a call keeps it
  /// from being a jump, and a pool of objects has an end of its own for deadlocks.
  std::vector<std::vector<Id>> groups() const {
    std::vector<std::vector<Id>> all(3);
    for (Id id = 0; id < countOf(model_.queries); ++id) {
      const Query& query = model_.queries[id];
      const bool isOpen =
          results_[id].verdict == Verdict::Unknown || (results_[id].verdict == Verdict::Bounded && mayBeFinite_);
      if (!isOpen || (!results_[id].method.empty() && options_.resources.isOver())) {
        continue;
      }
      if (hasCalls_ || isPopulated_ ||
          (query.monitor() != none && !model_.monitors[query.monitor()].parameters.empty())) {
        all.push_back({id});
      } else {
        all[maySlice_ && needsViews(query) ? 1 : keepsStepsApart(query) ? 2 : 0].push_back(id);
      }
    }
    std::erase_if(all, [](const std::vector<Id>& queries) { return queries.empty(); });
    return model_.queries.empty() ? std::vector<std::vector<Id>>(1) : all;
  }

  bool needsViews(const Query& query) const { return !Observation(model_, query).viewers().empty(); }

  bool keepsStepsApart(const Query& query) const {
    const Observation observation(model_, query);
    return options_.level != 0 && !model_.haltsWhenStuck && query.monitor() == none &&
           (observation.has(Aspect::Steps) || observation.has(Aspect::Strategies));
  }

  void decideForAnyNumber() {
    const bool isFree = options_.engine == Engine::Auto && !options_.passes;
    const std::string forCover = isFree ? whyCover(model_) : "";
    const std::string forSmt = isFree ? whySmt(model_) : "";
    const std::vector<Id> queries = allQueries(model_);
    if (options_.engine == Engine::Smt || !forSmt.empty()) {
      results_ = decideBySmt(model_, queries, options_, pipeline_);
      solveOpenQueries(options_.engine == Engine::Smt ? queries : std::vector<Id>());
      mayBeFinite_ = isFree && canSummarise(model_);
    } else if (options_.engine == Engine::Cover || !forCover.empty()) {
      for (const Id query : queries) {
        results_[query] = decideByCover(model_, query, options_, pipeline_, warnings_);
        publish(query);
      }
    } else {
      return;
    }
    for (const Id query : queries) {
      results_[query].whyEngine = forCover + forSmt;
      publish(query);
    }
  }

  /// With one thread and calls, summaries decide at any depth what the other engines could only approximate.
  void decideByBpa() {
    const bool suits = options_.engine == Engine::Auto && hasCalls_ && !options_.passes && isSingleThreaded(model_);
    // A few queries share the passes. Each adds guesses and flags that the others must carry.
    constexpr std::size_t mostTogether = 4;
    std::vector<Id> queries;
    for (Id id = 0; id < countOf(model_.queries); ++id) {
      if (options_.engine == Engine::Bpa || (suits && backends::isAboutReachability(model_, model_.queries[id]))) {
        queries.push_back(id);
      }
    }
    for (llvm::ArrayRef<Id> rest = queries; !rest.empty();
         rest = rest.drop_front(std::min(mostTogether, rest.size()))) {
      const Prepared prepared =
          pipeline_.keeping(Pipeline::Keeps::Stack).prepare(model_, rest.take_front(mostTogether));
      noteRefusals(prepared);
      if (prepared.transformed) {
        const char* why = suits ? "the model has one thread, and calls" : "";
        judgeAll(prepared, *prepared.transformed, runBpa(prepared.transformed->model, options_, why));
      }
    }
  }

  void noteRefusals(const Prepared& prepared) {
    for (const auto& [query, refusal] : prepared.refused) {
      results_[query] = refusedResult(model_.queries[query].name, refusal);
      results_[query].engine = nameOf(options_.engine == Engine::Auto ? Engine::Explicit : options_.engine);
    }
  }

  bool isInDoubt(Id query) const {
    return results_[query].verdict == Verdict::Unknown || !results_[query].unconfirmed.empty();
  }

  void decide(const Pipeline& pipeline, const std::vector<Id>& queries,
              std::optional<backends::Statistics>& statistics) {
    const Prepared prepared = pipeline.prepare(model_, queries);
    noteRefusals(prepared);
    if (!prepared.transformed || (prepared.queries.empty() && !queries.empty())) {
      cutRecursion(pipeline, queries, statistics);
      return;
    }
    const Model& finite = prepared.transformed->model;
    const backends::OnEarlyAnswer onEarlyAnswer = [&](const std::string& name, const backends::Answer& answer,
                                                      const std::string& engine) {
      const Id index = findNamed(prepared.selected.queries, name);
      if (!published_.contains(prepared.queries[index]) && !finite.queries[index].isProbe) {
        judgeBriefly(Judge(prepared.selected, *prepared.transformed, Judge::Runs::All), prepared, index,
                     {answer, engine});
      }
    };
    Options watched = options_;
    watched.onEarlyAnswer = onResult_ ? &onEarlyAnswer : nullptr;
    const EngineReport report = runEngines(finite, watched, options_.level == 0 || queries.empty(), warnings_);
    if (report.statistics && (!statistics || report.statistics->states > statistics->states)) {
      statistics = report.statistics;
    }
    std::vector<Id> inDoubt = judgeAll(prepared, *prepared.transformed, report);
    if (prepared.unoptimised && report.statistics && report.statistics->states <= fewStates) {
      shortenTraces(prepared, *prepared.unoptimised, report);
    }
    refuteWithinBounds(prepared, report, pipeline, options_, results_);
    std::erase_if(inDoubt, [&](Id query) { return !isInDoubt(query); });
    for (const Id query : prepared.queries) {
      publish(query);
    }
    if (llvm::any_of(
            finite.rules,
            [](const ir::Rule& rule) { return rule.approximation().kind == ir::Approximation::Kind::Return; }) ||
        !prepared.refused.empty()) {
      std::vector<Id> again = inDoubt;
      llvm::append_range(again, llvm::make_first_range(prepared.refused));
      if (cutRecursion(pipeline, again, statistics)) {
        inDoubt.clear();
      }
    }
    std::erase_if(inDoubt, [&](Id query) {
      return std::holds_alternative<DeadlockFreedom>(model_.queries[query].claim) && provesProgress(query);
    });
    if (options_.engine == Engine::Auto && !options_.passes && !backends::hasJointRules(model_)) {
      // Where the real runs are few, following them all takes a moment.
      searchBoundaryInputs(inDoubt, true);
    }
    solveOpenQueries(inDoubt);
    std::vector<Id> sought;
    llvm::copy_if(inDoubt, std::back_inserter(sought), [&](Id query) { return mayGainFromRuns(query); });
    if (!sought.empty() && !exhausted_.isBrief) {
      searchRealRuns(model_, sought, options_, pipeline_, results_);
    }
    for (const Id query : options_.engine == Engine::Auto && !options_.passes ? inDoubt : std::vector<Id>()) {
      const Id index = static_cast<Id>(llvm::find(prepared.queries, query) - prepared.queries.begin());
      solveDoubt(prepared, index, report.answers[index].answer);
    }
    for (Id index = 0; report.statistics && index < countOf(prepared.queries); ++index) {
      searchOtherCauses(pipeline, prepared, index, report.statistics->states);
    }
  }

  /// Judges and publishes an answer. Of many findings, it takes only the first.
  void judgeBriefly(const Judge& judge, const Prepared& prepared, Id index, EngineAnswer found) {
    if (found.answer.findings.size() > fewFindings) {
      found.answer.findings.resize(1);
    }
    results_[prepared.queries[index]] = found.sign(judge.judge(index, found.answer));
    publish(prepared.queries[index]);
  }

  /// Returns the queries that the engine has decided, but only for an approximation.
  std::vector<Id> judgeAll(const Prepared& prepared, const passes::Transformed& transformed,
                           const EngineReport& report) {
    const Judge judge(prepared.selected, transformed, Judge::Runs::All);
    options_.resources.showActivity("replaying traces");
    // Traces take time, so the verdicts that need none come first.
    std::vector<Id> order = allQueries(prepared.selected);
    std::stable_partition(order.begin(), order.end(), [&](Id index) {
      return !report.answers[index].answer.trace && report.answers[index].answer.goalRuns.empty();
    });
    for (const Id index : order) {
      judgeBriefly(judge, prepared, index, report.answers[index]);
    }
    std::vector<Id> inDoubt;
    for (Id index = 0; index < countOf(prepared.queries); ++index) {
      const Id query = prepared.queries[index];
      const backends::Answer& answer = report.answers[index].answer;
      if (answer.findings.size() > fewFindings) {
        results_[query] = report.answers[index].sign(judge.judge(index, answer));
      }
      if (results_[query].verdict == Verdict::Bounded && answer.approximateRule != none) {
        mayBeWithinBounds_.insert(query);
      }
      if (isInDoubt(query) && answer.verdict != Verdict::Unknown) {
        inDoubt.push_back(query);
      }
    }
    return inDoubt;
  }

  /// The fewest fused steps need not be the fewest of the source. Where it is cheap, looks for those.
  void shortenTraces(const Prepared& prepared, const passes::Transformed& unoptimised, const EngineReport& report) {
    for (Id index = 0; index < countOf(prepared.queries); ++index) {
      Result& result = results_[prepared.queries[index]];
      const backends::Answer& answer = report.answers[index].answer;
      const std::optional<Trace>& found = result.trace ? answer.trace : answer.witness;
      if (!found || (!result.trace && !result.witness) || !result.findings.empty() || result.engine != "explicit" ||
          prepared.made().lift(*found, {result.property}).steps.size() <= found->steps.size()) {
        continue;
      }
      const passes::Transformed alone{asking(unoptimised.model, {index}), unoptimised.lift};
      Warnings repeated;
      const backends::ExplicitReport again =
          backends::checkExplicitly(alone.model, {options_.resources, false, fewStates}, repeated);
      Result shorter = Judge(prepared.selected, alone, Judge::Runs::All).judge(index, again.answers.front());
      if (shorter.verdict == result.verdict && (shorter.trace || shorter.witness)) {
        result.trace = std::move(shorter.trace);
        result.witness = std::move(shorter.witness);
      }
    }
  }

  /// Where the stack cannot be forgotten, or forgetting it has left doubt, keeps it up to a depth. Returns whether it
  /// has.
  bool cutRecursion(const Pipeline& pipeline, const std::vector<Id>& queries,
                    std::optional<backends::Statistics>& statistics) {
    if (pipeline.keeps() == Pipeline::Keeps::StackToDepth || options_.passes || queries.empty() || !hasCalls_) {
      return false;
    }
    std::map<Id, Result> violated;
    for (const Id query : queries) {
      if (results_[query].verdict == Verdict::Violated) {
        violated.emplace(query, results_[query]);
      }
    }
    decide(pipeline.keeping(Pipeline::Keeps::StackToDepth), queries, statistics);
    for (auto& [query, known] : violated) {
      if (results_[query].verdict != Verdict::Violated) {
        results_[query] = std::move(known);
      }
    }
    return true;
  }

  /// One site can have many causes, and a search shows only the nearest. So it is repeated without those already known.
  void searchOtherCauses(const Pipeline& pipeline, const Prepared& prepared, Id index, std::uint64_t states) {
    constexpr std::uint64_t mostSearches = 16;
    constexpr std::uint64_t mostStates = 1'000'000;
    const Model& selected = prepared.selected;
    // Optimised rules no longer tell causes apart.
    const passes::Transformed& transformed = prepared.unoptimised ? *prepared.unoptimised : prepared.made();
    Result& result = results_[prepared.queries[index]];
    bool isLarge = states > fewStates;
    std::set<std::set<Id>> tried;
    while (const std::optional<std::set<Id>> removed = nextCauses(result, selected, tried)) {
      if (tried.size() > mostSearches || tried.size() * states > mostStates) {
        result.mayHaveMore = true;
        return;
      }
      passes::Transformed rest{passes::selectQueries(transformed.model, {index}), transformed.lift};
      for (const Id rule : *removed) {
        rest.model.rules[rule].guard = Expr::boolean(false);
      }
      Warnings repeated;
      backends::ExplicitReport report;
      if (!isLarge) {
        backends::ExplicitOptions limited = explicitOptions(options_, false);
        limited.mostStates = fewStates;
        report = backends::checkExplicitly(rest.model, limited, repeated);
        isLarge = report.hasGivenUp || report.answers.front().verdict == Verdict::Unknown;
      }
      if (isLarge) {
        rest.then(pipeline.optimiseAgain(selected, rest.model));
        report = backends::checkExplicitly(rest.model, explicitOptions(options_, false), repeated);
      }
      absorb(result, Judge(selected, rest, Judge::Runs::Some).judge(index, report.answers.front()));
    }
  }

  /// Added runs can hide a deadlock, but not break an invariant that rules one out.
  bool provesProgress(Id query) try {
    const Model selected = passes::selectQueries(model_, {query});
    Model restated = passes::runPasses(selected, passes::structuralPasses(selected, pipeline_.bounds())).model;
    restated.fairness.clear(); // It binds formulas, but not deadlock freedom.
    restated.queries.front().claim = FairFormula{Formula::apply(AG, {passes::certainProgress(restated)})};
    const Prepared prepared = pipeline_.prepare(restated, {0});
    if (!prepared.transformed || prepared.queries.empty()) {
      return false;
    }
    Warnings repeated;
    const EngineAnswer found = runEngines(prepared.transformed->model, options_, false, repeated).answers.front();
    if (found.answer.verdict == Verdict::Holds) {
      const std::string& name = model_.queries[query].name;
      const Id bound = found.answer.boundRule;
      results_[query] = found.sign(bound == none ? Result{name, Verdict::Holds}
                                                 : boundedResult(name, prepared.transformed->model.rules[bound]));
    }
    return found.answer.verdict == Verdict::Holds;
  } catch (const Error& error) {
    if (error.diagnostic().code == code::internal) {
      throw;
    }
    return false; // The stack cannot be forgotten; the doubt stands.
  }

  bool maySolve() const {
    return (options_.engine == Engine::Auto || options_.engine == Engine::Smt) && !options_.passes && !isPopulated_ &&
           !backends::hasJointRules(model_);
  }

  /// Where finite data would leave doubt anyway, it is made only for the queries that the solver does not settle.
  void solveFirst() {
    if (!maySolve() || hasCalls_ || options_.level == 0 || !countsOnInput(model_)) {
      return;
    }
    std::vector<Id> queries = allQueries(model_);
    std::erase_if(queries, [&](Id query) { return results_[query].verdict != Verdict::Unknown; });
    std::vector<Result> solved;
    for (const Query& query : model_.queries) {
      solved.push_back({.property = query.name, .mayHaveMore = true});
    }
    Exhausted exhausted;
    solveAlongPaths(model_, queries, options_, pipeline_, solved, exhausted);
    if (exhausted.isBrief) {
      exhausted_ = exhausted;
      givenToSolver_.insert(queries.begin(), queries.end());
    }
    for (const Id query : queries) {
      Result& result = solved[query];
      const bool isWhole = !result.mayHaveMore || exhausted.realRuns.contains(query);
      if (result.verdict == Verdict::Holds || (result.verdict == Verdict::Violated && isWhole)) {
        // The solver shows one cause for each site.
        result.mayHaveMore = result.mayHaveMore || llvm::any_of(result.findings, [](const Result::Finding& each) {
                               return each.cause && !each.cause->isSameFault(each.violation);
                             });
        result.whyEngine = "the model counts on its input";
        results_[query] = std::move(result);
        publish(query, true);
      } else if (exhausted.isBrief) {
        solvedInPart_.emplace(query, std::move(result));
      }
    }
  }

  /// Gives the solver each of the queries that is still open, once.
  void solveOpenQueries(std::vector<Id> queries) {
    if (!maySolve()) {
      return;
    }
    for (const Id query : queries) {
      if (auto known = solvedInPart_.extract(query)) {
        absorb(results_[query], std::move(known.mapped()));
      }
    }
    std::erase_if(queries, [&](Id query) {
      const bool mayBeDecided = results_[query].verdict == Verdict::Bounded &&
                                (options_.engine == Engine::Smt || mayBeWithinBounds_.contains(query));
      return (!isInDoubt(query) && !mayBeDecided) || !givenToSolver_.insert(query).second;
    });
    solveAlongPaths(model_, queries, options_, pipeline_, results_, exhausted_);
  }

  bool mayGainFromRuns(Id query) const { return isInDoubt(query) && !exhausted_.realRuns.contains(query); }

  /// Solves for values that make an abstract trace real or, if there are none, tries induction on the real data.
  void solveDoubt(const Prepared& prepared, Id index, const backends::Answer& answer) {
    Result& result = results_[prepared.queries[index]];
    if (mayGainFromRuns(prepared.queries[index]) && answer.trace) {
      absorb(result, withSolvedValues(prepared, index, answer, options_));
    }
    if (result.verdict == Verdict::Unknown && !isPopulated_ &&
        !exhausted_.invariants.contains(prepared.queries[index])) {
      result = provedOnRealData(model_, prepared.queries[index], options_, pipeline_).value_or(result);
    }
  }

  /// The last resort, which needs no abstraction and so follows arithmetic on input. A `brief` search counts only if it
  /// meets every run.
  void searchBoundaryInputs(std::vector<Id> queries, bool brief = false) {
    std::erase_if(queries, [&](Id id) {
      const Query& query = model_.queries[id];
      const bool isFair = Observation(model_, query).has(Aspect::Fairness);
      return isFair || needsViews(query) || exhausted_.realRuns.contains(id) ||
             (!isInDoubt(id) && !mayBeWithinBounds_.contains(id));
    });
    if (queries.empty()) {
      return;
    }
    const Model selected = passes::selectQueries(model_, queries);
    passes::Transformed sliced = passes::slice(selected);
    sliced.then(passes::slice(exactPartOf(sliced.model)));
    backends::ConcreteReport report;
    try {
      report = backends::searchConcretely(sliced.model, options_.resources, brief || exhausted_.isBrief);
    } catch (const Error&) {
      return; // A value has outgrown exact arithmetic; the doubt stands.
    }
    if (brief && !report.exhaustive) {
      return;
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
  const OnResult& onResult_;
  /// The queries of which a final verdict has been published.
  std::set<Id> published_;
  std::vector<Result> results_;
  bool hasCalls_;
  bool isPopulated_;
  bool maySlice_;
  /// Whether enumeration may decide what smt has searched only up to its bound.
  bool mayBeFinite_ = false;
  /// Bounded queries whose bound may have been reached only through an approximation.
  std::set<Id> mayBeWithinBounds_;
  std::set<Id> givenToSolver_;
  /// What the solver has found at first, where it gets no second turn.
  std::map<Id, Result> solvedInPart_;
  Exhausted exhausted_;
};

} // namespace

std::vector<Result> decideQueries(const Model& model, const Options& options, const Pipeline& pipeline,
                                  Warnings& warnings, std::optional<backends::Statistics>& statistics,
                                  const OnResult& onResult) {
  std::vector<Result> results = Checker(model, options, pipeline, warnings, onResult).run(statistics);
  decideByCases(model, options, pipeline, results);
  return results;
}

void check(Model model, const Options& options, const Pipeline& pipeline, Warnings& warnings, Report& report,
           const OnResult& onResult) {
  const std::size_t asked = model.queries.size();
  const std::vector<VacuityProbe> probes = addVacuityProbes(model);
  report.results = decideQueries(model, options, pipeline, warnings, report.statistics, onResult);
  settleIfNoStart(model, options, warnings, report);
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
  for (std::size_t query = 0; query < asked; ++query) {
    report.results[query].place = model.queries[query].origin.place;
  }
  explainConflicts(model, options, pipeline, report.results);
  if (!options.messages.empty()) {
    addWitnesses(model, options, pipeline, report.results);
  }
  report.isOptimised = pipeline.optimises(model) && !options.passes;
  report.notes = notesOn(model);
  explainDeadCode(model, options, pipeline, report);
  probeAssumptions(model, options, pipeline, warnings);
}

} // namespace lowerc::driver

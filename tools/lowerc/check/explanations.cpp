// Further checks that explain a result: conflicting constraints, the causes of dead code, and runs to goals.
#include "ir/core/expr_printer.h"
#include "ir/logic/problem.h"
#include "passes/common/select.h"
#include "tools/lowerc/check/check.h"
#include "tools/lowerc/traces/dead_code.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

/// Constraints are added one at a time until they conflict, as by Cacciagrano et al. Those that are not needed are then
/// taken out again, and all smaller sets are tried.
class ConflictSearch {
public:
  ConflictSearch(const Model& model, Id query, const Options& options, const Pipeline& pipeline)
      : model_(passes::selectQueries(model, {query})), options_(options), pipeline_(pipeline) {
    for (Id field = 0; field < countOf(model.fields); ++field) {
      if (model.shapeOf(model.fields[field].origin.element) == Shape::Constraint &&
          model.fields[field].initial == Value(true)) {
        switches_.push_back(field);
      }
    }
  }

  std::optional<Result::Conflict> run() {
    std::vector<Id> inForce;
    while (!conflicts(inForce)) {
      if (inForce.size() == switches_.size()) {
        return std::nullopt;
      }
      inForce.push_back(switches_[inForce.size()]);
    }
    for (const Id each : std::vector(inForce)) {
      std::vector<Id> fewer = inForce;
      std::erase(fewer, each);
      if (conflicts(fewer)) {
        inForce = fewer;
      }
    }
    for (std::size_t size = 1; size < inForce.size(); ++size) {
      inForce = someOfSize({}, 0, size).value_or(inForce);
    }
    Result::Conflict conflict{goals_.at(inForce).value_or(""), {}, isCertain_};
    for (const Id field : inForce) {
      const Element& element = model_.outline[model_.fields[field].origin.element];
      conflict.constraints.push_back({element.name, element.place});
    }
    return inForce.empty() ? std::nullopt : std::optional(conflict);
  }

private:
  bool conflicts(const std::vector<Id>& inForce) {
    const auto [entry, isNew] = goals_.try_emplace(inForce);
    if (isNew) {
      for (const Id field : switches_) {
        model_.fields[field].initial = Value(llvm::is_contained(inForce, field));
      }
      const Result result = decideQuietly(model_, options_, pipeline_).front();
      isCertain_ = isCertain_ && (result.verdict == Verdict::Holds || result.verdict == Verdict::Violated);
      if (result.verdict == Verdict::Violated && !result.unreached.empty()) {
        entry->second = result.unreached.front().what;
      }
    }
    return entry->second.has_value();
  }

  std::optional<std::vector<Id>> someOfSize(std::vector<Id> chosen, std::size_t from, std::size_t size) {
    constexpr std::size_t mostTries = 200;
    if (chosen.size() == size) {
      return conflicts(chosen) ? std::optional(chosen) : std::nullopt;
    }
    for (chosen.push_back(none); from < switches_.size(); ++from) {
      if (goals_.size() > mostTries + 2 * switches_.size()) {
        isCertain_ = false;
        break;
      }
      chosen.back() = switches_[from];
      if (std::optional<std::vector<Id>> found = someOfSize(chosen, from + 1, size)) {
        return found;
      }
    }
    return std::nullopt;
  }

  Model model_;
  const Options& options_;
  const Pipeline& pipeline_;
  std::vector<Id> switches_;
  /// For each set that has been tried, a goal that it keeps out of reach, if there is one.
  std::map<std::vector<Id>, std::optional<std::string>> goals_;
  bool isCertain_ = true;
};

/// Collects questions about which rules fire, so that one search answers many.
class FiringProbes {
public:
  FiringProbes(const Model& model, const Options& options, const Pipeline& pipeline)
      : model_(model), options_(options), pipeline_(pipeline) {}

  /// Whether it is proved that none of the rules fires. Nothing until that is decided.
  std::optional<bool> noneFires(const std::vector<Id>& rules) { return answers_[rules]; }

  /// Returns whether any question was open.
  bool decideOpen() {
    std::vector<std::vector<Id>> open;
    for (const auto& [rules, answer] : answers_) {
      if (!answer.has_value()) {
        open.push_back(rules);
      }
    }
    if (open.empty()) {
      return false;
    }
    Model probed = passes::selectQueries(model_, {});
    for (const std::vector<Id>& rules : open) {
      const std::string name = "firing probe " + std::to_string(probed.queries.size() + 1);
      for (const Id rule : rules) {
        probed.rules[rule].events.push_back({name});
      }
      const Monitor monitor{.name = name, .states = {"fine", "seen"}, .marked = {1}, .edges = {{0, 1, name}}};
      probed.queries.push_back({name, MonitorClaim{append(probed.monitors, monitor)}});
    }
    const std::vector<Result> results = decideQuietly(probed, options_, pipeline_);
    for (const auto& [rules, result] : llvm::zip(open, results)) {
      answers_[rules] = result.verdict == Verdict::Holds;
    }
    return true;
  }

private:
  const Model& model_;
  const Options& options_;
  const Pipeline& pipeline_;
  std::map<std::vector<Id>, std::optional<bool>> answers_;
};

void addSites(const std::vector<Result>& results, RunFacts& facts) {
  for (const Result& result : results) {
    for (const Result::Finding& finding : result.findings) {
      facts.reported.insert({finding.violation.key(), finding.cause.value_or(finding.violation).key()});
    }
    for (const Result::Unconfirmed& unconfirmed : result.unconfirmed) {
      facts.suspected.insert(unconfirmed.violation.key());
    }
  }
}

/// The goals of the query that have elements of their own, and whether each is out of reach.
std::map<Id, bool> deadElementsOf(const Model& model, const Query& query, const Result& result) {
  std::map<Id, bool> isDead;
  const Reachability problem = reachabilityOf(model, query).value_or(Reachability());
  for (const Reachability::Target& goal : problem.targets) {
    if (goal.condition.is(Op::Predicate)) {
      isDead[model.predicates[goal.condition.id()].origin.element] = false;
    }
  }
  isDead.erase(none);
  for (const Result::Unreached& goal : result.unreached) {
    if (isDead.contains(goal.element())) {
      isDead[goal.element()] = true;
    }
  }
  return isDead;
}

} // namespace

void explainDeadCode(const Model& model, const Options& options, const Pipeline& pipeline, Report& report) {
  const auto canStop = [&](const Rule& rule) { return faultOrExitOf(model, rule).has_value(); };
  FiringProbes probes(model, options, pipeline);
  bool hasCause = false;
  for (const auto& [query, result] : llvm::zip(model.queries, report.results)) {
    if (result.verdict != Verdict::Violated || result.unreached.empty() || llvm::none_of(model.rules, canStop)) {
      continue;
    }
    RunFacts facts{.isDead = deadElementsOf(model, query, result),
                   .noneFires = [&](const std::vector<Id>& rules) { return probes.noneFires(rules).value_or(true); },
                   .mayFire = [&](const std::vector<Id>& rules) { return !probes.noneFires(rules).value_or(false); }};
    addSites(report.results, facts);
    std::map<Id, std::vector<EventSite>> causes;
    do {
      causes = causesOfDeadCode(model, facts);
    } while (probes.decideOpen());
    for (Result::Unreached& goal : result.unreached) {
      goal.causes = causes[goal.element()];
      hasCause = hasCause || !goal.causes.empty();
    }
  }
  if (hasCause && llvm::any_of(report.results, [](const Result& each) { return each.verdict == Verdict::Holds; })) {
    report.notes.insert(report.notes.begin(), deadCodeWarning);
  }
}

void explainConflicts(const Model& model, const Options& options, const Pipeline& pipeline,
                      std::vector<Result>& results) {
  for (Id query = 0; query < countOf(results); ++query) {
    if (results[query].verdict == Verdict::Violated && model.queries[query].asksConsistency) {
      results[query].conflict = ConflictSearch(model, query, options, pipeline).run();
    }
  }
}

/// A run to a goal is a counterexample to the claim that there is none, which every engine gives.
void addWitnesses(const Model& model, const Options& options, const Pipeline& pipeline, std::vector<Result>& results) {
  for (Id id = 0; id < countOf(results); ++id) {
    Model denial = passes::selectQueries(model, {id});
    const std::optional<Reachability> problem = reachabilityOf(denial, denial.queries.front());
    if (!problem || !problem->seeksGoals()) {
      continue;
    }
    if (problem->monitor != none) {
      denial.monitors[problem->monitor].kind = Monitor::Kind::Never;
    } else {
      denial.queries.clear();
      for (const Reachability::Target& goal : problem->targets) {
        denial.queries.push_back({ExprPrinter(denial, ExprPrinter::Names::Source)(goal.condition),
                                  FairFormula{Formula::apply(AG, {!goal.condition})}});
      }
    }
    for (Result& found : decideQuietly(denial, options, pipeline)) {
      if (found.verdict == Verdict::Violated && found.trace) {
        results[id].witnesses.emplace_back(found.property, std::move(*found.trace));
      }
    }
  }
}

} // namespace lowerc::driver

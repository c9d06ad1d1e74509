#include "backends/common/budget.h"
#include "backends/engines/symbolic/evidence.h"
#include "backends/flat/searches.h"
#include "backends/registry.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/logic/formulas.h"

#include <llvm/ADT/StringRef.h>

#include <list>

namespace lowerc::backends {

using namespace ir;

namespace symbolic {
namespace {

FlatModel flattenFor(const Model& model, std::vector<Id> queries) {
  std::erase_if(queries, [&](Id query) { return listsViolations(model, model.queries[query]); });
  return flatten(model, queries, Opening::Wide);
}

int spareBitsFor(const Model& model) {
  int most = 0;
  const auto note = [&](const Formula& formula) { most = std::max(most, Tableau::bitsFor(formula)); };
  for (const Formula& each : model.fairness) {
    note(each);
  }
  for (const Query& each : model.queries) {
    forEachFormula(each, note);
  }
  return most;
}

/// One set of reachable states, and the queries that it answers.
class Checker {
public:
  Checker(const Model& model, const std::vector<Id>& queries, const Settings& settings, Warnings& warnings)
      : model_(model), settings_(settings), warnings_(warnings), flat_(flattenFor(model, queries)),
        encoding_(flat_, spareBitsFor(model), settings.resources, watcher()), machine_(encoding_) {
    for (const auto& [rule, condition] : flat_.bounds) {
      const bdd reached = machine_.reachable() & machine_.where(condition);
      if (common_.boundRule == none && !isEmpty(reached)) {
        common_.boundRule = rule;
      }
      atBound_ |= reached;
    }
    for (const Constraints& each : machine_.transitions()) {
      const Id rule = each.transition().step.rule;
      if (common_.approximateRule == none && model.rules[rule].isApproximate() && !isEmpty(sources(each))) {
        common_.approximateRule = rule;
      }
    }
  }

  Statistics statistics() const {
    const std::vector<int> own = encoding_.bits(flat_.grounding.ownVariables());
    std::vector<int> others;
    std::set_difference(encoding_.stateBits().begin(), encoding_.stateBits().end(), own.begin(), own.end(),
                        std::back_inserter(others));
    Statistics counted{.complete = true, .digits = sizeOf(bdd_exist(machine_.reachable(), setOf(others)), own)};
    if (llvm::StringRef(counted.digits).getAsInteger(10, counted.states)) {
      counted.states = UINT64_MAX;
    }
    return counted;
  }

  void warn() const {
    for (const Constraints& each : machine_.transitions()) {
      warnOfOverflows(each);
    }
    if (const bdd halting = (machine_.stuck() & machine_.where(haltsEarly(flat_))) - atBound_; !isEmpty(halting)) {
      warnOfDeadlock(model_, machine_.traceOf(machine_.pathTo(halting)), warnings_);
    }
    if (isEmpty(machine_.initial()) && flat_.excluded.isFalse()) {
      warnOfNoStart(warnings_);
    }
  }

  Answer answer(const Query& query) {
    Answer result = common_;
    match(
        problemOf(model_, query), [&](const Reachability& problem) { decideReachability(problem, query, result); },
        [&](const FairFormula& fair) { decideFormula(fair, query, result); });
    return result;
  }

private:
  Package::Watcher watcher() const {
    return [&settings = settings_](std::uint64_t nodes) {
      if (nodes > settings.mostWork || (settings.goesOn != nullptr && !(*settings.goesOn)(nodes))) {
        throw OutOfBudget(Stop{Stop::Cause::Work, "the diagrams grew too large"});
      }
    };
  }

  /// The reachable states from which the transition can be taken so that `extra` holds.
  bdd sources(const Constraints& transition, const bdd& extra = bddtrue) const {
    return transition.relation({}, extra).preimage(bddtrue) & machine_.reachable();
  }

  void warnOfOverflows(const Constraints& each) const {
    const Transition& transition = each.transition();
    std::map<Id, bdd> overflows = {{none, !machine_.where(transition.inRange)}};
    for (const std::vector<Case>& choice : transition.choices) {
      for (const Case& option : choice) {
        for (const auto& [variable, fits] : option.fits) {
          overflows[variable] |= machine_.where(option.when) - machine_.where(fits);
        }
      }
    }
    for (const auto& [variable, where] : overflows) {
      if (!isEmpty(where & machine_.reachable()) && !isEmpty(each.allowed({}, where) & machine_.reachable())) {
        warnOfOverflow(flat_, transition.step.rule, variable, warnings_);
      }
    }
  }

  Trace traceFor(const Query& query, const Path& path) const {
    Trace trace = machine_.traceOf(path);
    if (query.monitor() != none) {
      trace.monitor = query.monitor();
      for (const Id parameter : flat_.monitors.at(query.monitor()).parameters) {
        const Expr variable = flat_.grounding.variableExpr(parameter);
        trace.monitorArguments.push_back(encoding_.valueAt(Point(path.states.back()), variable));
      }
    }
    return trace;
  }

  void decideReachability(const Reachability& problem, const Query& query, Answer& result) {
    if (listsViolations(model_, query)) {
      listViolations(model_.monitors[problem.monitor], result);
      return;
    }
    std::vector<bdd> reached;
    for (const FlatTarget& target : targetsIn(flat_, problem)) {
      reached.push_back((target.isEnd ? machine_.stuck() : machine_.reachable()) & machine_.where(target.condition));
    }
    if (problem.seeksGoals()) {
      reachGoals(reached, query, result);
      return;
    }
    const bdd* hit = findOrNull(reached, std::not_fn(isEmpty));
    result.resolution = hit == nullptr ? Resolution::Proved : Resolution::Refuted;
    if (hit != nullptr && !query.isProbe) {
      result.trace = traceFor(query, machine_.pathTo(*hit));
    }
  }

  void reachGoals(const std::vector<bdd>& reached, const Query& query, Answer& result) const {
    for (std::size_t index = 0; index < reached.size(); ++index) {
      if (isEmpty(reached[index])) {
        result.unreached.push_back(index);
      }
    }
    result.resolution = result.unreached.empty() ? Resolution::Proved : Resolution::Refuted;
    if (!result.unreached.empty() || query.isProbe) {
      return;
    }
    for (const Path& path : pathsPassing(machine_, reached)) {
      result.goalRuns.push_back(traceFor(query, path));
    }
    if (wantsWitness(query)) {
      result.witness = machine_.traceOf(machine_.pathTo(reached.front()));
    }
  }

  void listViolations(const Monitor& monitor, Answer& result) {
    // By edge and rule.
    std::map<std::pair<Id, Id>, Trace> shortest;
    for (const Violation& violation : violationsOf(flat_, monitor)) {
      const bdd condition = machine_.where(violation.condition);
      const Constraints* last = violation.transition == none ? nullptr : &machine_.transitions()[violation.transition];
      const bdd states = last == nullptr ? condition & machine_.reachable() : sources(*last, condition);
      if (isEmpty(states)) {
        continue;
      }
      const Path path = machine_.pathTo(states);
      Trace trace = machine_.traceOf(path);
      if (last != nullptr) {
        trace.steps.push_back(last->stepAt(Point(path.states.back()), condition).value_or(Step()));
      }
      Trace& best =
          shortest.try_emplace({violation.edge, last == nullptr ? none : trace.steps.back().rule}, trace).first->second;
      if (trace.steps.size() < best.steps.size()) {
        best = trace;
      }
    }
    result.resolution = Resolution::Proved;
    result.setFindings(
        mapToVector(shortest, [](auto& entry) { return Finding{entry.first.first, std::move(entry.second)}; }));
  }

  Evaluator& evaluatorFor(const std::vector<Formula>& fairness, const Query& query) {
    if (auto* known = findOrNull(evaluators_, [&](const auto& entry) { return entry.first == fairness; })) {
      return known->second;
    }
    Evaluator& made = evaluators_.emplace_back(fairness, Evaluator(machine_, fairness)).second;
    // A fair run may lie beyond a bound.
    if (isEmpty(made.universe()) && !isEmpty(machine_.initial()) && common_.boundRule == none) {
      warnings_.add(code::noFairRun, query.origin.place, "no run is fair, so this formula holds, as would any other");
    }
    return made;
  }

  void decideFormula(const FairFormula& fair, const Query& query, Answer& result) {
    const auto& [formula, fairness] = fair;
    // Only these mean the same if the runs that break an assumption are just left out.
    if (!flat_.excluded.isFalse() && !formula.isPlain(AG) && !isLtl(formula) &&
        !(model_.hasOneStart() && goalsOf(formula))) {
      result.stop.reason = "the model has an assumption, under which the symbolic engine decides only AG p, EF p, LTL, "
                           "deadlock and monitors";
      return;
    }
    Evaluator& evaluator = evaluatorFor(fairness, query);
    const bool holds = evaluator.holdsAtStart(formula);
    if (holds ? wantsWitness(query) && !isEmpty(evaluator.universe()) : !query.isProbe) {
      explain(formula, holds, evaluator, result);
    }
    if (holds && settings_.showsStrategies && !query.isProbe) {
      result.strategies = strategiesFor(formula, evaluator);
    }
    result.resolution = holds ? Resolution::Proved : Resolution::Refuted;
  }

  const Model& model_;
  const Settings& settings_;
  Warnings& warnings_;
  FlatModel flat_;
  Encoding encoding_;
  Machine machine_;
  bdd atBound_;
  /// What all answers say.
  Answer common_;
  std::list<std::pair<std::vector<Formula>, Evaluator>> evaluators_;
};

void runSearch(const Model& model, const std::vector<Id>& queries, const Settings& settings, Solution& report,
               Warnings& warnings) {
  Checker checker(model, queries, settings, warnings);
  if (!report.statistics) {
    report.statistics = checker.statistics();
  }
  checker.warn();
  for (const Id query : queries) {
    try {
      report.answers[query] = checker.answer(model.queries[query]);
    } catch (const Error& refusal) {
      if (refusal.diagnostic().code == code::internal) {
        throw;
      }
      report.answers[query].stop.reason = refusal.what();
    }
  }
}

Solution checkSymbolically(const Model& model, const Settings& settings, Warnings& warnings) {
  settings.resources.showActivity("symbolic engine");
  Solution solution{std::vector<Answer>(model.queries.size())};
  for (const std::vector<Id>& queries : splitIntoSearches(model)) {
    const Stop stop = stopOf([&] {
      checkBudget(settings.resources);
      runSearch(model, queries, settings, solution, warnings);
    });
    leaveOpen(solution.answers, queries, stop);
  }
  return solution;
}

} // namespace
} // namespace symbolic

Engine symbolicEngine() {
  return {.name = "symbolic",
          .summary = "fixpoints on binary decision diagrams",
          .accepts = {finiteFeatures, aspectsOfFormulas, true},
          .run = symbolic::checkSymbolically,
          .tracksMarkedRules = true,
          .takesOptimised = true};
}

} // namespace lowerc::backends

#include "backends/engines/explicit/engine.h"

#include "backends/common/budget.h"
#include "backends/engines/explicit/jobs.h"
#include "backends/engines/explicit/labelling.h"
#include "backends/engines/explicit/target_tracker.h"
#include "backends/flat/searches.h"
#include "ir/core/ranges.h"
#include "ir/logic/formulas.h"
#include "ir/logic/observation.h"
#include "ir/logic/problem.h"

#include <memory>

namespace lowerc::backends {

using namespace ir;

namespace {

FlatModel flattenFor(const Model& model, std::vector<Id> queries, bool areListed) {
  std::erase_if(queries, [&](Id query) { return areListed && listsViolations(model, model.queries[query]); });
  return flatten(model, queries, Opening::Joint);
}

/// The goals of a query which says that they stay within reach, whatever happens; nothing for any other.
std::optional<std::vector<Expr>> recoveryGoalsOf(const Model& model, const Query& query) {
  const auto* fair = std::get_if<FairFormula>(&query.claim);
  return fair != nullptr && fair->formula.is(AG) && !fair->formula[0].isAtom() && !model.hasAssumptions()
             ? goalsOf(fair->formula[0])
             : std::nullopt;
}

/// One search, and the queries that it answers.
class Exploration {
public:
  Exploration(const Model& model, const std::vector<Id>& queries, const Settings& settings)
      : model_(model), settings_(settings), isJoint_(hasJointRules(model)),
        flat_(flattenFor(model, queries, !isJoint_)),
        search_(flat_, settings.resources, isJoint_ ? settings_.mostWork : SIZE_MAX),
        tracker_(search_, settings_.reduces) {
    for (const auto& [rule, condition] : flat_.bounds) {
      bounds_.emplace_back(rule, watch(condition));
    }
    for (const Id query : queries) {
      plans_.push_back(plan(query));
    }
    if (model.haltsWhenStuck) {
      halt_ = watch(haltsEarly(flat_) && !atBound_, true);
    }
  }

  void follow(Cluster& cluster) {
    tracker_.prepare(settings_.mostWork);
    search_.follow(cluster);
  }

  /// Answers that were settled before the budget ran out stay.
  void run(bool whole, std::vector<Answer>& answers) {
    Stop stop{Stop::Cause::Work, "the search has used the work that it was given"};
    try {
      tracker_.prepare(settings_.mostWork);
      shareOut();
      const std::uint64_t weight = tracker_.reducer() != nullptr ? tracker_.reducer()->weight() : 1;
      search_.run([&] {
        const bool isDone = !whole && llvm::all_of(plans_, [&](const Plan& each) { return isSettled(each); });
        // Joint actions can be many more than the states that they lead to.
        constexpr std::uint64_t actionsPerState = 20;
        const Statistics done = search_.statistics();
        const std::uint64_t work = isJoint_ ? done.transitions.value_or(0) / actionsPerState : 0;
        hasGivenUp_ = !isDone && std::max(done.states * weight, work) > settings_.mostWork;
        if (!isDone && tracker_.reducer() != nullptr && tracker_.reducer()->isOutrunAfter(done.states)) {
          throw OutOfWork();
        }
        constexpr std::uint64_t manyStates = 100'000;
        if (!isDone && !hasGivenUp_ && done.states * weight > manyStates && settings_.onEarlyAnswer != nullptr) {
          answerEarly(answers);
        }
        return isDone || hasGivenUp_;
      });
    } catch (const OutOfBudget& limit) {
      stop = limit.stop();
    } catch (const std::bad_alloc&) {
      stop = Stop::byLackOfMemory();
    }
    for (const Plan& each : plans_) {
      Answer& answer = answers[each.query];
      answer.approximateRule = search_.approximateRule();
      answer.boundRule = reachedBound();
      try {
        decide(each, answer);
      } catch (const OutOfBudget& limit) {
        stop = limit.stop();
      }
      if (answer.isStopped() && answer.stop.empty() && !llvm::is_contained(deferred_, each.query)) {
        answer.stop = stop + (" after " + std::to_string(search_.statistics().states) + " states");
      }
    }
  }

  bool hasGivenUp() const { return hasGivenUp_; }
  /// The queries that the reduced graph has left to the whole one.
  const std::vector<Id>& deferred() const { return deferred_; }

  bool isExactWhereReached() {
    const auto isInexact = [&] { return search_.approximateRule() != none || reachedBound() != none; };
    search_.run([&] { return isInexact() || search_.statistics().states > settings_.mostWork; });
    return search_.statistics().complete && !isInexact();
  }

  bool excludesEveryRun() {
    const std::size_t end = watch(Expr(), true);
    search_.run([&] { return hasFound(end) || search_.statistics().states > settings_.mostWork; });
    if (hasFound(end) || !search_.statistics().complete) {
      return false;
    }
    const Graph graph(search_);
    return Labelling(search_, graph).canStay(!flat_.excluded).none();
  }

  Statistics statistics(bool withoutMonitors) const {
    Statistics counted = search_.statistics();
    if (withoutMonitors && counted.complete && flat_.grounding.ownVariables().size() < flat_.variables().size()) {
      counted.states = search_.countOwnStates();
    }
    return counted;
  }

  void warn(Warnings& warnings) const {
    for (const auto& [rule, variable] : search_.overflows()) {
      warnOfOverflow(flat_, rule, variable, warnings);
    }
    if (halt_ && hasFound(*halt_)) {
      warnOfDeadlock(model_, tracker_.nearest({*halt_}).trace, warnings);
    }
    if (search_.statistics().complete && search_.initialStates().empty()) {
      warnOfNoStart(warnings);
    }
  }

private:
  enum class Method { Avoid, List, Reach, Recover, Graph };
  struct Plan {
    Id query;
    Method method;
    std::vector<std::size_t> watches;
    /// For a list of violations: the monitor's edge and the rule, if any, that each watch is about.
    std::vector<std::pair<Id, Id>> sites;
    /// For recovery: the goals that must stay within reach.
    std::vector<Expr> goals;
    bool isAnsweredEarly = false;
  };

  /// The answers of earlier searches go first. Of a list of violations, the first site will do.
  void answerEarly(const std::vector<Answer>& earlier) {
    if (!std::exchange(hasAnsweredEarly_, true)) {
      for (const auto& [query, answer] : llvm::zip(model_.queries, earlier)) {
        if (!answer.isStopped()) {
          (*settings_.onEarlyAnswer)(query.name, answer);
        }
      }
    }
    for (Plan& plan : plans_) {
      const auto found = llvm::find_if(plan.watches, [&](std::size_t watch) { return hasFound(watch); });
      if (plan.isAnsweredEarly || found == plan.watches.end() || (plan.method != Method::List && !isSettled(plan))) {
        continue;
      }
      plan.isAnsweredEarly = true;
      Answer answer{.approximateRule = search_.approximateRule(), .boundRule = reachedBound()};
      if (plan.method == Method::List) {
        decideList({plan.query, plan.method, {*found}, {plan.sites[found - plan.watches.begin()]}}, answer);
      } else {
        decide(plan, answer);
      }
      (*settings_.onEarlyAnswer)(model_.queries[plan.query].name, answer);
    }
  }

  /// The graph is made on one machine, so a search for it is not shared.
  void shareOut() {
    std::vector<Id> queries;
    for (const Plan& each : plans_) {
      if (each.method == Method::Graph || (each.method == Method::Recover && tracker_.reducer() == nullptr)) {
        return;
      }
      queries.push_back(each.query);
    }
    if (settings_.resources.cluster != nullptr) {
      search_.shareOut(*settings_.resources.cluster, describeJob(model_, queries, settings_));
    }
  }

  bool hasFound(std::size_t watch) const { return tracker_.hasFound(watch); }

  Id reachedBound() const {
    const auto* reached = findOrNull(bounds_, [&](const auto& bound) { return hasFound(bound.second); });
    return reached != nullptr ? reached->first : none;
  }

  /// That no rule can offend says nothing about the rules that a larger bound would add.
  bool knowsAboutBounds() const { return bounds_.empty() || reachedBound() != none || search_.statistics().complete; }

  bool isSettled(const Plan& plan) const {
    if (plan.method == Method::List && plan.watches.empty()) {
      return knowsAboutBounds();
    }
    // Once the verdict is in, further sites are worth a few seconds at most.
    constexpr std::uint64_t statesForFurtherSites = 2'000'000;
    const auto found = [&](std::size_t watch) { return hasFound(watch); };
    if (plan.method == Method::Avoid ||
        (plan.method == Method::List && search_.statistics().states > statesForFurtherSites)) {
      return llvm::any_of(plan.watches, found);
    }
    return plan.method != Method::Graph && llvm::all_of(plan.watches, found);
  }

  Plan planList(Id query) {
    Plan list{query, Method::List};
    for (const Violation& violation : violationsOf(flat_, model_.monitors[model_.queries[query].monitor()])) {
      list.watches.push_back(violation.transition == none
                                 ? watch(violation.condition)
                                 : tracker_.watch(violation.condition, false, violation.transition));
      list.sites.emplace_back(violation.edge,
                              violation.transition == none ? none : flat_.transitions[violation.transition].step.rule);
    }
    return list;
  }

  std::size_t watch(const Expr& condition, bool onlyIfStuck = false) {
    return tracker_.watch(condition && !flat_.excluded, onlyIfStuck);
  }

  Plan plan(Id id) {
    return match(
        problemOf(model_, model_.queries[id]),
        [&](const Reachability& problem) { return planReachability(id, problem); },
        [&](const FairFormula&) { return planFormula(id); });
  }

  Plan planReachability(Id id, const Reachability& problem) {
    if (!isJoint_ && listsViolations(model_, model_.queries[id])) {
      return planList(id);
    }
    Plan plan{id, problem.seeksGoals() ? Method::Reach : Method::Avoid};
    for (const FlatTarget& target : targetsIn(flat_, problem)) {
      plan.watches.push_back(watch(target.condition, target.isEnd));
    }
    return plan;
  }

  Plan planFormula(Id id) {
    std::optional<std::vector<Expr>> goals = recoveryGoalsOf(model_, model_.queries[id]);
    if (!settings_.reduces || !goals) {
      return {id, Method::Graph};
    }
    for (Expr& goal : *goals) {
      goal = flat_.grounding.ground(goal);
    }
    const Expr isLost = !allOf(*goals);
    return {id, Method::Recover, {watch(isLost && !atBound_, true), watch(isLost, true)}, {}, *goals};
  }

  void decide(const Plan& plan, Answer& answer) {
    const Query& query = model_.queries[plan.query];
    if (plan.method == Method::Avoid || (plan.method == Method::Recover && hasFound(plan.watches.back()))) {
      decideAvoidance(query, hasFound(plan.watches.front()) ? plan.watches.front() : plan.watches.back(), answer);
    } else if (plan.method == Method::List) {
      decideList(plan, answer);
    } else if (plan.method == Method::Reach) {
      decideReachability(query, plan.watches, answer);
    } else if (!flat_.excluded.isFalse()) {
      answer.stop = {Stop::Cause::Unsupported, "the model has an assumption, under which the explicit engine decides "
                                               "only AG p, EF p, deadlock and monitors"};
    } else if (search_.statistics().complete && tracker_.reducer() == nullptr) {
      decideFormula(query, answer);
    } else if (search_.statistics().complete) {
      if (plan.method == Method::Recover && tracker_.reducer()->provesRecovery(plan.goals)) {
        answer.resolution = Resolution::Proved;
      } else {
        deferred_.push_back(plan.query);
      }
    }
  }

  void decideList(const Plan& plan, Answer& answer) const {
    std::map<std::pair<Id, Id>, std::vector<std::size_t>> found;
    for (std::size_t index = 0; index < plan.watches.size(); ++index) {
      if (hasFound(plan.watches[index])) {
        found[plan.sites[index]].push_back(plan.watches[index]);
      }
    }
    std::vector<Finding> findings;
    findings.reserve(found.size());
    for (const auto& [site, watches] : found) {
      findings.push_back({site.first, tracker_.nearest(watches).trace});
    }
    const auto isOpen = [&](const auto& site) { return !found.contains(site); };
    answer.mayHaveMore = !knowsAboutBounds() || (!search_.statistics().complete && llvm::any_of(plan.sites, isOpen));
    answer.resolution = answer.mayHaveMore ? Resolution::Stopped : Resolution::Proved;
    answer.setFindings(std::move(findings));
  }

  void decideAvoidance(const Query& query, std::size_t watch, Answer& answer) const {
    if (!hasFound(watch)) {
      answer.resolution = search_.statistics().complete ? Resolution::Proved : Resolution::Stopped;
      return;
    }
    Trace trace = traceFor(query, tracker_.nearest({watch}));
    if (recoveryGoalsOf(model_, query)) {
      trace.loopStart = trace.steps.size();
    }
    answer.resolution = Resolution::Refuted;
    answer.trace = std::move(trace);
  }

  Trace traceFor(const Query& query, TargetTracker::Hit hit) const {
    if (query.monitor() != none) {
      hit.trace.monitor = query.monitor();
      for (const Id parameter : flat_.monitors.at(query.monitor()).parameters) {
        hit.trace.monitorArguments.push_back(search_.stepper().layout().valueOf(parameter, hit.state.data()));
      }
    }
    return std::move(hit.trace);
  }

  void decideReachability(const Query& query, const std::vector<std::size_t>& watches, Answer& answer) const {
    const auto missed = [&](std::size_t each) { return !hasFound(each); };
    const bool areAllReached = llvm::none_of(watches, missed);
    if (!query.isProbe && (areAllReached || search_.statistics().complete)) {
      for (TargetTracker::Hit& hit : tracker_.passing(watches)) {
        answer.goalRuns.push_back(traceFor(query, std::move(hit)));
      }
    }
    if (areAllReached) {
      answer.resolution = Resolution::Proved;
      if (wantsWitness(query)) {
        answer.witness = tracker_.nearest({watches.front()}).trace;
      }
    } else if (search_.statistics().complete) {
      answer.resolution = Resolution::Refuted;
      for (std::size_t index = 0; index < watches.size(); ++index) {
        if (missed(watches[index])) {
          answer.unreached.push_back(index);
        }
      }
    }
  }

  void decideFormula(const Query& query, Answer& answer) {
    if (!graph_) {
      graph_ = std::make_unique<Graph>(search_);
      labelling_ = std::make_unique<Labelling>(search_, *graph_);
    }
    const Formula& formula = std::get<FairFormula>(query.claim).formula;
    const NodeSet& truth = (*labelling_)(formula);
    const auto holds = [&](StateId state) { return truth.test(graph_->numbering().nodeOf(state)); };
    const bool isTrue = llvm::all_of(search_.initialStates(), holds);
    if (isTrue ? wantsWitness(query) && !search_.initialStates().empty() : !query.isProbe) {
      explain(formula, isTrue, search_, *graph_, *labelling_, answer);
    }
    answer.resolution = isTrue ? Resolution::Proved : Resolution::Refuted;
  }

  const Model& model_;
  const Settings& settings_;
  bool hasGivenUp_ = false;
  bool hasAnsweredEarly_ = false;
  bool isJoint_;
  FlatModel flat_;
  Search search_;
  TargetTracker tracker_;
  /// The watch for a state that halts.
  std::optional<std::size_t> halt_;
  /// The rule of each bound, and its watch.
  std::vector<std::pair<Id, std::size_t>> bounds_;
  Expr atBound_ = flat_.isAtBound();
  std::vector<Plan> plans_;
  std::vector<Id> deferred_;
  std::unique_ptr<Graph> graph_;
  std::unique_ptr<Labelling> labelling_;
};

/// False if the model cannot be explored that far.
bool isSeenTo(bool (Exploration::*question)(), const Model& model, const Settings& settings) try {
  return obstacleToFlattening(Features(model)).empty() && (Exploration(model, {}, settings).*question)();
} catch (const OutOfBudget&) {
  return false;
} catch (const Error&) {
  return false;
}

/// Returns the queries that need a search without reduction.
std::vector<Id> explore(const Model& model, const std::vector<Id>& queries, const Settings& settings, bool isCounted,
                        Solution& report, Warnings& warnings) {
  std::vector<Id> deferred;
  const Stop stop = stopOf([&] {
    try {
      checkBudget(settings.resources);
      Exploration exploration(model, queries, settings);
      exploration.run(isCounted && settings.countsStates, report.answers);
      exploration.warn(warnings);
      report.hasGivenUp = report.hasGivenUp || exploration.hasGivenUp();
      if (isCounted) {
        Statistics counted = exploration.statistics(settings.countsStates);
        if (!report.statistics || counted.states >= report.statistics->states) {
          report.statistics = std::move(counted);
        }
      }
      deferred = exploration.deferred();
    } catch (const OutOfWork&) {
      deferred = queries;
    }
  });
  leaveOpen(report.answers, queries, stop);
  return deferred;
}

void exploreReducedFirst(const Model& model, std::vector<Id> queries, Settings settings, bool isCounted,
                         Solution& report, Warnings& warnings) {
  std::vector<Id> reducible;
  if (settings.reduces && !settings.countsStates && !hasJointRules(model)) {
    reducible = filterToVector(queries, [&](Id id) {
      return reachabilityOf(model, model.queries[id]) || recoveryGoalsOf(model, model.queries[id]);
    });
  }
  if (!reducible.empty()) {
    std::erase_if(queries, [&](Id id) { return llvm::is_contained(reducible, id); });
    llvm::append_range(queries, explore(model, reducible, settings, isCounted, report, warnings));
  }
  if (reducible.empty() || !queries.empty()) {
    settings.reduces = false;
    explore(model, queries, settings, isCounted, report, warnings);
  }
}

Solution checkExplicitly(const Model& model, const Settings& settings, Warnings& warnings) {
  settings.resources.showActivity("explicit engine");
  Solution solution{std::vector<Answer>(model.queries.size()), Statistics()};
  bool isFirst = true;
  for (const std::vector<Id>& queries : splitIntoSearches(model)) {
    exploreReducedFirst(model, queries, settings, std::exchange(isFirst, false), solution, warnings);
  }
  return solution;
}

} // namespace

Engine explicitEngine() {
  const Aspects aspects = aspectsOfReachability | Aspects{Aspect::Branching, Aspect::Knowledge, Aspect::Strategies};
  return {.name = "explicit",
          .summary = "breadth-first search, with partial-order and symmetry reduction",
          .accepts = {finiteFeatures, aspects, true},
          .run = checkExplicitly,
          .tracksMarkedRules = true,
          .takesOptimised = true};
}

void serveExplorations(Cluster& cluster) {
  serveJobs(cluster, [&](const Job& job) { Exploration(job.model, job.queries, job.settings).follow(cluster); });
}

bool isExactWhereReached(const Model& model, const Settings& settings) {
  return isSeenTo(&Exploration::isExactWhereReached, model, settings);
}

bool excludesEveryRun(const Model& model, const Settings& settings) {
  return isSeenTo(&Exploration::excludesEveryRun, model, settings);
}

} // namespace lowerc::backends

// FLAVERS, after Dwyer, Clarke, Cobleigh and Naumovich, with the analyst's part done by refinement. Every query becomes
// the question whether some condition can be reached. The analysis starts with no constraint, and each path that does
// not replay adds one.
#include "backends/common/budget.h"
#include "backends/engines/flavers/searches.h"
#include "backends/engines/flavers/watched_net.h"
#include "backends/registry.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/logic/problem.h"

namespace lowerc::backends {

using namespace ir;
using namespace flavers;

namespace {

/// The analyses of one query.
class Analysis {
public:
  Analysis(const FlatModel& bare, const Parallelism& parallelism, Id monitor, const Settings& settings)
      : watched_(bare, monitor), net_(watched_.net), parallelism_(parallelism), settings_(settings),
        effort_(settings.resources, settings.mostWork) {}

  const WatchedNet& watched() const { return watched_; }
  const Answer::Dataflow& summary() const { return summary_; }

  /// A run to the condition, or nothing if there is none. Throws `OutOfBudget`, also for a path that does not replay
  /// and cannot be excluded.
  std::optional<Replayed> reach(const Expr& condition) {
    return condition.isFalse() ? std::nullopt : reach(net_.actionFor(condition), watched_.setting, effort_);
  }

  /// The same for a monitor's violation. Where that is costly, each action that can commit it gets an analysis of its
  /// own, which needs the constraints of its own surroundings only. So the paper checks each bidder separately.
  std::optional<Replayed> reachViolation(const Expr& violation) {
    constexpr std::uint64_t cheap = 60'000;
    Setting setting = watched_.setting;
    setting.fenced = net_.compile(violation);
    const auto bearsOnIt = [&](const Update& each) { return llvm::is_contained(setting.fenced.reads, each.variable); };
    const std::vector<Id> gates = filterToVector(idsOf(net_.actions()), [&](Id id) {
      return parallelism_.mayFire(id) && llvm::any_of(net_.actions()[id].notices, bearsOnIt);
    });
    if (gates.size() < 2 || setting.fenced.reads.front() < net_.modelVariables()) {
      return reach(violation);
    }
    const Action sought = net_.actionFor(violation);
    try {
      WorkMeter attempt(settings_.resources, cheap);
      return reach(sought, watched_.setting, attempt);
    } catch (const OutOfBudget& limit) {
      if (limit.stop().cause != Stop::Cause::Work) {
        throw;
      }
      effort_.spend(cheap);
    }
    std::optional<Replayed> run;
    for (std::size_t index = 0; !run && index < gates.size(); ++index) {
      setting.gate = gates[index];
      run = reach(sought, setting, effort_);
    }
    return run;
  }

  /// The same for a state in which the run stops. `condition` is about the model, and `verdict` about the monitor.
  std::optional<Replayed> reachEnd(const Expr& condition, const Expr& verdict) {
    std::optional<Action> sought = deadEnds(net_, parallelism_, condition, effort_);
    if (sought) {
      sought->tests.push_back(net_.compile(verdict));
    }
    return sought ? reach(*sought, watched_.setting, effort_) : std::nullopt;
  }

  /// Calls `see` with each state of the run.
  void walk(const Replayed& replayed, const std::function<void(const Valuation&)>& see) const {
    Valuation state = replayed.start;
    see(state);
    for (const Id action : replayed.run.value_or(std::vector<Id>())) {
      see(state = net_.fire(net_.actions()[action], state));
    }
  }

  Trace traceOf(const Replayed& replayed, Id monitor) const {
    Trace trace{.monitor = monitor};
    for (Id id = 0; id < net_.modelVariables(); ++id) {
      if (const Variable& variable = watched_.flat.variables()[id]; !variable.initial) {
        trace.start.emplace_back(variable.cell, net_.valueOf(replayed.start[id]));
      }
    }
    for (const Id action : replayed.run.value_or(std::vector<Id>())) {
      trace.steps.push_back(watched_.flat.transitions[action].step);
    }
    for (const Id parameter : watched_.property.parameters) {
      trace.monitorArguments.push_back(net_.valueOf(replayed.start[parameter]));
    }
    return trace;
  }

private:
  struct Round {
    Constraints constraints;
    TraceFlowGraph graph;
    std::optional<Path> path;
  };

  std::optional<Replayed> reach(const Action& sought, const Setting& setting, WorkMeter& effort) {
    std::vector<Id> chosen;
    while (true) {
      const std::uint64_t before = effort.spent();
      const Round round = analyse(sought, setting, chosen, effort);
      if (!round.path) {
        record(round.graph, needed(sought, setting, chosen, effort.spent() - before));
        return std::nullopt;
      }
      Replayed replayed = replayPath(net_, round.graph, round.constraints, setting, *round.path, effort);
      if (replayed.run || replayed.culprit == none || !settings_.refines) {
        record(round.graph, chosen);
      }
      if (replayed.run) {
        return replayed;
      }
      if (replayed.culprit == none) {
        throw OutOfBudget("inconclusive: a path of the trace flow graph could not be replayed");
      }
      if (!settings_.refines) {
        throw OutOfBudget(
            "inconclusive: a path of the trace flow graph does not replay; refinement would add a constraint for " +
            net_.describe(replayed.culprit));
      }
      chosen.push_back(replayed.culprit);
    }
  }

  Round analyse(const Action& sought, const Setting& setting, const std::vector<Id>& chosen, WorkMeter& effort) const {
    constexpr std::size_t actionsPerUnit = 8;
    Round round{Constraints(net_, parallelism_, {chosen.begin(), chosen.end()}, setting.excluded)};
    const std::vector<bool>& matters = round.constraints.matters();
    effort.spend((llvm::count(matters, true) + 1) * matters.size() / actionsPerUnit);
    round.graph = buildGraph(net_, parallelism_, matters, sought, settings_.resources);
    if (round.graph.nodes.back().action == &sought) {
      round.path = propagate(net_, round.graph, round.constraints, setting, effort);
    }
    return round;
  }

  /// A later constraint can make an earlier one needless. Each is tried away, while that is cheap.
  std::vector<Id> needed(const Action& sought, const Setting& setting, std::vector<Id> chosen,
                         std::uint64_t costOfProof) const {
    constexpr std::uint64_t affordable = 100'000;
    WorkMeter effort(settings_.resources, costOfProof < affordable ? affordable : 0);
    try {
      // The last one is what made the proof go through.
      for (const Id candidate : std::vector(chosen.begin(), chosen.end() - (chosen.empty() ? 0 : 1))) {
        std::vector<Id> fewer = filterToVector(chosen, [&](Id each) { return each != candidate; });
        if (!analyse(sought, setting, fewer, effort).path) {
          chosen = std::move(fewer);
        }
      }
    } catch (const OutOfBudget&) {
      return chosen;
    }
    return chosen;
  }

  void record(const TraceFlowGraph& graph, const std::vector<Id>& constraints) {
    if (graph.nodes.size() >= summary_.nodes) {
      summary_.nodes = graph.nodes.size();
      summary_.edges = graph.edgeCount();
    }
    for (const Id variable : constraints) {
      addOnce(summary_.constraints, net_.describe(variable));
    }
  }

  WatchedNet watched_;
  const Net& net_;
  const Parallelism& parallelism_;
  const Settings& settings_;
  WorkMeter effort_;
  Answer::Dataflow summary_;
};

class FlaversEngine {
public:
  FlaversEngine(const Model& model, const Settings& settings)
      : model_(model), settings_(settings), bare_(flattenRules(model)), net_(bare_, countOf(bare_.variables())),
        parallelism_(net_, settings.resources) {
    for (Id action = 0; action < countOf(bare_.transitions); ++action) {
      const Id rule = bare_.transitions[action].step.rule;
      if (parallelism_.mayFire(action) && model.rules[rule].isApproximate()) {
        approximateRule_ = rule;
      }
    }
  }

  Answer answer(const Query& query) {
    Answer answer{.approximateRule = approximateRule_};
    Analysis analysis(bare_, parallelism_, query.monitor(), settings_);
    try {
      const auto problem = std::get<Reachability>(problemOf(model_, query));
      const bool isGoal = problem.seeksGoals();
      if (isGoal) {
        reachGoals(problem, analysis, answer);
      } else if (const std::optional<Replayed> run = findViolation(problem, analysis)) {
        answer.resolution = Resolution::Refuted;
        answer.trace = analysis.traceOf(*run, query.monitor());
      } else {
        answer.resolution = Resolution::Proved;
      }
      // What is reached has a run to show for it, which neither constraints nor the runs beyond a bound bear on.
      if ((answer.resolution == Resolution::Proved) != isGoal) {
        answer.boundRule = reachedBound();
      } else if (isGoal) {
        answer.mayHaveMore = approximateRule_ != none;
        return answer;
      }
      // Enumeration may still do better: it lists every site, and can show that no approximate rule ever fires.
      const bool isProof = answer.resolution == Resolution::Proved && !problem.isAboutEnds();
      const bool lists = problem.monitor != none && model_.monitors[problem.monitor].listsViolations();
      answer.mayHaveMore = !isProof && (approximateRule_ != none || lists);
    } catch (const OutOfBudget& end) {
      answer = {.stop = end.stop()};
    }
    answer.dataflow = analysis.summary();
    return answer;
  }

private:
  std::optional<Replayed> reach(const Reachability::Target& target, Analysis& analysis) const {
    using enum Reachability::Target::Kind;
    const FlatMonitor& monitor = analysis.watched().property;
    switch (target.kind) {
    case Deadlock:
      return analysis.reachEnd(!bare_.final, Expr());
    case Marked:
      return analysis.reachViolation(monitor.marked);
    case Offending:
      return analysis.reachViolation(monitor.offending);
    case UnmarkedEnd:
      if (std::optional<Replayed> run = analysis.reachEnd(bare_.final, !monitor.marked)) {
        return run;
      }
      return analysis.reachEnd(!bare_.final, !monitor.marked);
    case Condition:
      break;
    }
    return analysis.reach(bare_.grounding.ground(target.condition));
  }

  std::optional<Replayed> findViolation(const Reachability& problem, Analysis& analysis) const {
    for (const Reachability::Target& target : problem.targets) {
      if (std::optional<Replayed> run = reach(target, analysis)) {
        return run;
      }
    }
    return std::nullopt;
  }

  /// The run to one goal passes others, most of all if the later ones come first.
  void reachGoals(const Reachability& problem, Analysis& analysis, Answer& answer) const {
    const std::vector<Expr> goals = mapToVector(problem.targets, [&](const Reachability::Target& goal) {
      return problem.monitor != none ? analysis.watched().property.marked : bare_.grounding.ground(goal.condition);
    });
    const Net& net = analysis.watched().net;
    std::map<std::size_t, Term> open;
    for (const Expr& goal : goals) {
      open.emplace(open.size(), net.compile(goal));
    }
    answer.resolution = Resolution::Proved;
    while (!open.empty()) {
      const std::size_t index = open.extract(std::prev(open.end())).key();
      if (const std::optional<Replayed> run = analysis.reach(goals[index])) {
        answer.goalRuns.push_back(analysis.traceOf(*run, problem.monitor));
        analysis.walk(*run, [&](const Valuation& state) {
          std::erase_if(open, [&](const auto& goal) { return net.evaluate(goal.second, state) != 0; });
        });
        continue;
      }
      answer.resolution = Resolution::Refuted;
      answer.unreached.insert(answer.unreached.begin(), index);
    }
  }

  Id reachedBound() {
    if (boundRule_ || bare_.bounds.empty()) {
      return boundRule_.value_or(none);
    }
    // The same work would be in vain for each further query.
    if (workSpentOnBounds_ == settings_.mostWork) {
      throw OutOfBudget(WorkMeter::exhausted());
    }
    Analysis analysis(bare_, parallelism_, none, settings_);
    try {
      const auto* reached =
          findOrNull(bare_.bounds, [&](const auto& bound) { return analysis.reach(bound.second).has_value(); });
      return boundRule_.emplace(reached != nullptr ? reached->first : none);
    } catch (const OutOfBudget& end) {
      if (end.stop().cause == Stop::Cause::Work) {
        workSpentOnBounds_ = settings_.mostWork;
      }
      throw;
    }
  }

  const Model& model_;
  const Settings& settings_;
  FlatModel bare_;
  Net net_;
  Parallelism parallelism_;
  Id approximateRule_ = none;
  std::optional<Id> boundRule_;
  /// An amount of work that has not been enough to tell whether a bound is reached.
  std::optional<std::uint64_t> workSpentOnBounds_;
};

Solution checkByFlavers(const Model& model, const Settings& settings, Warnings& /*warnings*/) {
  settings.resources.showActivity("flavers engine");
  checkBudget(settings.resources);
  Settings limited = settings;
  FlaversEngine engine(model, limited);
  Solution solution{std::vector<Answer>(model.queries.size(), {.stop = WorkMeter::exhausted()})};
  // The easy queries come first, so that a hard one cannot use up their time.
  constexpr std::uint64_t easy = 3'000'000;
  for (const std::uint64_t work : std::set{std::min(easy, settings.mostWork), settings.mostWork}) {
    limited.mostWork = work;
    for (std::size_t id = 0; id < model.queries.size(); ++id) {
      Answer& answer = solution.answers[id];
      if (answer.stop.cause != Stop::Cause::Work) {
        continue;
      }
      const auto analyse = [&] {
        checkBudget(settings.resources);
        answer = engine.answer(model.queries[id]);
      };
      if (const Stop stop = stopOf(analyse); !stop.empty()) {
        answer.stop = stop;
      }
    }
  }
  return solution;
}

} // namespace

Engine flaversEngine() {
  return {.name = "flavers",
          .summary = "dataflow analysis on a trace flow graph, with refinement",
          .accepts = {finiteFeatures, aspectsOfReachability},
          .run = checkByFlavers,
          .tracksMarkedRules = true};
}

} // namespace lowerc::backends

// A path names only the actions that matter, so replaying it means finding the hidden ones in between. That is a small
// planning problem, solved greedily along relaxed plans as in Vidal's YAHSP. Where it fails, going back from what is
// missing leads to a task or variable that the analysis has ignored, as in Clarke et al.'s abstraction refinement.
#include "backends/engines/flavers/planning_graph.h"
#include "backends/engines/flavers/searches.h"
#include "ir/core/ranges.h"

#include <deque>
#include <queue>

namespace lowerc::backends::flavers {

using namespace ir;

namespace {

/// A run so far.
struct Progress {
  Valuation state;
  std::vector<Id> actions;
};

class Replayer {
public:
  Replayer(const Net& net, const TraceFlowGraph& graph, const Constraints& constraints, const Setting& setting,
           WorkMeter& effort)
      : net_(net), graph_(graph), constraints_(constraints), setting_(setting), effort_(effort) {}

  Replayed run(const Path& path) {
    Valuation start = net_.start();
    for (const Id variable : constraints_.tracked()) {
      start[variable] = path.start[variable];
    }
    Id culprit = soleObjector(path, start);
    // The second attempt keeps only what the monitors notice, and lets other tasks do whatever they do not notice.
    for (const bool isLiteral : {true, false}) {
      Progress progress{start};
      const std::optional<Action> missed = follow(path, isLiteral, progress);
      if (!missed) {
        return {std::move(progress.actions), std::move(start)};
      }
      if (isLiteral && culprit == none) {
        culprit = blame(*missed, progress.state);
      }
    }
    return {.culprit = culprit};
  }

private:
  bool monitorsAgree(const Valuation& left, const Valuation& right) const {
    return std::equal(left.begin() + net_.modelVariables(), left.end(), right.begin() + net_.modelVariables());
  }

  /// Adds what the variable can become by the action, from the `values` that allow it, to `next`.
  void advance(const Action& action, Id variable, const std::set<Fact>& values, std::set<Fact>& next) const {
    const Update* update = action.updateOf(variable);
    Valuation known(net_.variables(), none);
    for (const Fact value : values) {
      known[variable] = value;
      if (net_.mayFire(action, {&known})) {
        const std::vector<Fact> outcomes = update != nullptr ? net_.outcomes(*update, {&known}) : std::vector{value};
        next.insert(outcomes.begin(), outcomes.end());
      }
    }
  }

  /// Whether the variable, whatever is done that no monitor notices, cannot go along with what the monitors do notice.
  bool objects(Id variable, Fact start, const Path& path) const {
    std::map<Fact, std::set<Fact>> moves;
    for (const Action& action : net_.actions()) {
      const auto* own =
          findOrNull(action.requirements, [&](const Requirement& each) { return each.variable == variable; });
      if (action.notices.empty() && action.writes(variable)) {
        for (const Fact from : own != nullptr ? own->facts : net_.possibleFacts(variable, {})) {
          advance(action, variable, {from}, moves[from]);
        }
      }
    }
    std::set<Fact> values = {start};
    for (const Path::Stop& stop : path.stops) {
      for (std::vector<Fact> open(values.begin(), values.end()); !open.empty();) {
        const Fact from = open.back();
        open.pop_back();
        llvm::copy_if(moves[from], std::back_inserter(open), [&](Fact to) { return values.insert(to).second; });
      }
      if (stop.id == none || !stop.action->notices.empty()) {
        advance(*stop.action, variable, std::exchange(values, {}), values);
      }
    }
    return values.empty();
  }

  /// One whose constraint excludes every path with the same noticed stops, or `none`. That is a better reason than the
  /// first hitch in a replay, which is often an accident of the path. The later stops are the nearer to the violation.
  Id soleObjector(const Path& path, const Valuation& start) const {
    std::set<Id> tried;
    for (const Path::Stop& stop : llvm::reverse(path.stops)) {
      for (const Requirement& requirement : stop.action->requirements) {
        const Id variable = requirement.variable;
        if (!constraints_.tracks(variable) && tried.insert(variable).second &&
            objects(variable, start[variable], path)) {
          return variable;
        }
      }
    }
    return none;
  }

  Action goalAt(const Path::Stop& stop, bool isLiteral) const {
    Action goal = *stop.action;
    for (const Fact fact : stop.read) {
      const Id variable = net_.variableOf(fact);
      const auto readsIt = [&](const Update& notice) { return llvm::is_contained(notice.value.reads, variable); };
      if (variable < net_.modelVariables() && (isLiteral || llvm::any_of(goal.notices, readsIt))) {
        std::erase_if(goal.requirements, [&](const Requirement& each) { return each.variable == variable; });
        goal.requirements.push_back({variable, {fact}});
      }
    }
    return goal;
  }

  /// Returns the first stop that it cannot get to, with `progress` at the one before.
  std::optional<Action> follow(const Path& path, bool isLiteral, Progress& progress) {
    for (const Path::Stop& stop : path.stops) {
      if (!isLiteral && stop.id != none && monitorsAgree(progress.state, stop.after)) {
        continue;
      }
      Action goal = goalAt(stop, isLiteral);
      std::optional<Progress> leg = search(goal, progress.state, isLiteral ? graph_.hidden : unnoticed(progress.state));
      if (leg && stop.id != none) {
        leg->state = net_.fire(goal, leg->state);
        leg->actions.push_back(stop.id);
      }
      if (!leg || !monitorsAgree(leg->state, stop.after) || net_.evaluate(setting_.excluded, leg->state) != 0) {
        return goal;
      }
      progress.state = std::move(leg->state);
      llvm::append_range(progress.actions, leg->actions);
    }
    return std::nullopt;
  }

  std::vector<bool> unnoticed(const Valuation& state) const {
    std::vector<bool> allowed = graph_.hidden;
    for (const TraceFlowGraph::Node& node : graph_.nodes) {
      const auto staysPut = [&](const Update& notice) {
        return net_.evaluate(notice.value, state) == net_.codeOf(state[notice.variable]);
      };
      if (node.id != none) {
        allowed[node.id] = llvm::all_of(node.action->notices, staysPut);
      }
    }
    return allowed;
  }

  PlanningGraph spreadFrom(const Valuation& state, const std::vector<bool>& allowed) {
    constexpr std::size_t actionsPerUnit = 8;
    effort_.spend(1 + allowed.size() / actionsPerUnit);
    FactSet facts(net_.firstFact(net_.variables()));
    for (const Fact fact : state) {
      facts.set(fact);
    }
    return {net_, std::move(facts), allowed};
  }

  /// Does the action if it is possible, and neither moves a monitor nor breaks an assumption.
  bool attempt(Id id, Progress& progress) const {
    const Action& action = net_.actions()[id];
    if (!net_.mayFire(action, {&progress.state})) {
      return false;
    }
    Valuation next = net_.fire(action, progress.state);
    if (!monitorsAgree(next, progress.state) || net_.evaluate(setting_.excluded, next) != 0) {
      return false;
    }
    progress.state = std::move(next);
    progress.actions.push_back(id);
    return true;
  }

  /// Does as much of the plan as can be done, and leaves the rest in it.
  void pursue(const Action& goal, std::vector<Id>& plan, Progress& progress) const {
    for (std::size_t left = 0; std::exchange(left, plan.size()) != plan.size();) {
      std::erase_if(plan, [&](Id id) { return !net_.mayFire(goal, {&progress.state}) && attempt(id, progress); });
    }
  }

  std::optional<Progress> search(const Action& goal, const Valuation& from, const std::vector<bool>& allowed) {
    constexpr int mostExpansions = 60;
    std::deque<Progress> found = {{from}};
    std::set<Valuation> seen = {from};
    // By the length of the plan that is left, and then by age.
    using Waiting = std::pair<std::size_t, std::size_t>;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> open;
    open.emplace(0, 0);
    const auto offer = [&](Progress progress, std::size_t distance) {
      if (seen.insert(progress.state).second) {
        open.emplace(net_.mayFire(goal, {&progress.state}) ? 0 : distance + 1, found.size());
        found.push_back(std::move(progress));
      }
    };
    for (int expansions = 0; !open.empty() && expansions < mostExpansions; ++expansions) {
      const Progress& here = found[open.top().second];
      open.pop();
      if (net_.mayFire(goal, {&here.state})) {
        return here;
      }
      const PlanningGraph spread = spreadFrom(here.state, allowed);
      const std::vector<Id> plan = net_.mayFire(goal, spread.view()) ? spread.planFor(goal) : std::vector<Id>();
      std::vector<Id> rest = plan;
      Progress far = here;
      pursue(goal, rest, far);
      offer(std::move(far), rest.size());
      for (const Id id : plan) {
        if (!net_.mayFire(net_.actions()[id], {&here.state})) {
          continue;
        }
        if (Progress near = here; attempt(id, near)) {
          offer(std::move(near), plan.size());
        }
      }
    }
    return std::nullopt;
  }

  /// The variables that keep the action from firing, as far as `view` tells.
  std::vector<Id> obstaclesTo(const Action& action, const View& view) const {
    std::vector<Id> variables;
    for (const Requirement& requirement : action.requirements) {
      if (!net_.mayFire({{requirement}}, view)) {
        variables.push_back(requirement.variable);
      }
    }
    for (const Term& test : action.tests) {
      if (!net_.mayBe(test, true, view)) {
        llvm::append_range(variables, test.reads);
      }
    }
    return variables;
  }

  /// A tracked variable falls short because a silent move of its automaton is not possible after all.
  Id blameFrom(std::vector<Id> unconfirmed, const PlanningGraph& spread) const {
    for (std::size_t next = 0; next < unconfirmed.size(); ++next) {
      const Id variable = unconfirmed[next];
      if (!constraints_.tracks(variable)) {
        return variable;
      }
      for (Id id = 0; id < countOf(graph_.hidden); ++id) {
        const Action& action = net_.actions()[id];
        const Update* update = action.updateOf(variable);
        if (!graph_.hidden[id] || update == nullptr) {
          continue;
        }
        std::vector<Id> obstacles = obstaclesTo(action, spread.view());
        const bool isNew =
            llvm::any_of(net_.outcomes(*update, {}), [&](Fact fact) { return !spread.facts().test(fact); });
        if (isNew && !llvm::is_contained(obstacles, variable)) {
          llvm::append_range(obstacles, update->value.reads);
          llvm::copy_if(obstacles, std::back_inserter(unconfirmed),
                        [&](Id each) { return !llvm::is_contained(unconfirmed, each); });
        }
      }
    }
    return none;
  }

  Id blame(const Action& goal, const Valuation& state) {
    const PlanningGraph spread = spreadFrom(state, graph_.hidden);
    std::vector<Id> unconfirmed = obstaclesTo(goal, spread.view());
    if (unconfirmed.empty()) {
      // Each thing that it needs can be had, but not all together.
      std::vector<Id> plan = spread.planFor(goal);
      Progress progress{state};
      pursue(goal, plan, progress);
      for (const Id id : plan) {
        llvm::append_range(unconfirmed, obstaclesTo(net_.actions()[id], {&progress.state}));
      }
      llvm::append_range(unconfirmed, obstaclesTo(goal, {&progress.state}));
      for (const Id id : progress.actions) {
        llvm::append_range(unconfirmed,
                           llvm::map_range(net_.actions()[id].requirements, std::mem_fn(&Requirement::variable)));
      }
    }
    if (const Id culprit = blameFrom(std::move(unconfirmed), spread); culprit != none) {
      return culprit;
    }
    const Valuation start = net_.start();
    Id fallback = none;
    for (Id variable = net_.modelVariables() - 1; variable >= 0; --variable) {
      const bool hasMoved = state[variable] != start[variable];
      if (!constraints_.tracks(variable) && (hasMoved || fallback == none)) {
        fallback = variable;
      }
    }
    return fallback;
  }

  const Net& net_;
  const TraceFlowGraph& graph_;
  const Constraints& constraints_;
  const Setting& setting_;
  WorkMeter& effort_;
};

} // namespace

Replayed replayPath(const Net& net, const TraceFlowGraph& graph, const Constraints& constraints, const Setting& setting,
                    const Path& path, WorkMeter& effort) {
  return Replayer(net, graph, constraints, setting, effort).run(path);
}

} // namespace lowerc::backends::flavers

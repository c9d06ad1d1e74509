// A path names only the actions that matter, so replaying it means finding the hidden ones in between. That is a small
// planning problem, solved greedily along relaxed plans as in Vidal's YAHSP. Where it fails, going back from what is
// missing leads to a task or variable that the analysis has ignored, as in Clarke et al.'s abstraction refinement.
#include "backends/flavers/feasibility.h"

#include "backends/flavers/spread.h"

#include <llvm/ADT/STLExtras.h>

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
           Effort& effort)
      : net_(net), graph_(graph), constraints_(constraints), setting_(setting), effort_(effort) {}

  Replayed run(const Path& path) {
    Valuation start = net_.start();
    llvm::for_each(constraints_.tracked(), [&](Id variable) { start[variable] = path.start[variable]; });
    Id culprit = none;
    // The second attempt keeps only what the monitors notice, and lets other tasks do whatever they do not notice.
    for (const bool isLiteral : {true, false}) {
      Progress progress{start};
      const std::optional<Action> missed = follow(path, isLiteral, progress);
      if (!missed) {
        return {std::move(progress.actions), std::move(start)};
      }
      culprit = isLiteral ? blame(*missed, progress.state) : culprit;
    }
    return {.culprit = culprit};
  }

private:
  bool monitorsAgree(const Valuation& left, const Valuation& right) const {
    return std::equal(left.begin() + net_.modelVariables(), left.end(), right.begin() + net_.modelVariables());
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
      const Action goal = goalAt(stop, isLiteral);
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

  Spread spreadFrom(const Valuation& state, const std::vector<bool>& allowed) {
    constexpr std::size_t actionsPerUnit = 8;
    effort_.spend(1 + allowed.size() / actionsPerUnit);
    FactSet facts(net_.firstFact(net_.variables()));
    llvm::for_each(state, [&](Fact fact) { facts.set(fact); });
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
    std::priority_queue<std::pair<std::size_t, std::size_t>, std::vector<std::pair<std::size_t, std::size_t>>,
                        std::greater<>>
        open;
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
      const Spread spread = spreadFrom(here.state, allowed);
      const std::vector<Id> plan = net_.mayFire(goal, spread.view()) ? spread.planFor(goal) : std::vector<Id>();
      std::vector<Id> rest = plan;
      Progress far = here;
      pursue(goal, rest, far);
      offer(std::move(far), rest.size());
      for (const Id id : plan) {
        if (Progress near = net_.mayFire(net_.actions()[id], {&here.state}) ? here : Progress();
            !near.state.empty() && attempt(id, near)) {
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
      llvm::append_range(variables, net_.mayBe(test, true, view) ? std::vector<Id>() : test.reads);
    }
    return variables;
  }

  /// A tracked variable falls short because a silent move of its automaton is not possible after all.
  Id blameFrom(std::vector<Id> suspects, const Spread& spread) const {
    for (std::size_t next = 0; next < suspects.size(); ++next) {
      const Id variable = suspects[next];
      if (!constraints_.tracks(variable)) {
        return variable;
      }
      for (Id id = 0; id < countOf(graph_.hidden); ++id) {
        const Action& action = net_.actions()[id];
        const auto update =
            llvm::find_if(action.updates, [&](const Update& each) { return each.variable == variable; });
        if (!graph_.hidden[id] || update == action.updates.end()) {
          continue;
        }
        std::vector<Id> obstacles = obstaclesTo(action, spread.view());
        const bool isNew =
            llvm::any_of(net_.outcomes(*update, {}), [&](Fact fact) { return !spread.facts().test(fact); });
        if (isNew && !llvm::is_contained(obstacles, variable)) {
          llvm::append_range(obstacles, update->value.reads);
          llvm::copy_if(obstacles, std::back_inserter(suspects),
                        [&](Id each) { return !llvm::is_contained(suspects, each); });
        }
      }
    }
    return none;
  }

  Id blame(const Action& goal, const Valuation& state) {
    const Spread spread = spreadFrom(state, graph_.hidden);
    std::vector<Id> suspects = obstaclesTo(goal, spread.view());
    if (suspects.empty()) {
      // Each thing that it needs can be had, but not all together.
      std::vector<Id> plan = spread.planFor(goal);
      Progress progress{state};
      pursue(goal, plan, progress);
      llvm::for_each(plan,
                     [&](Id id) { llvm::append_range(suspects, obstaclesTo(net_.actions()[id], {&progress.state})); });
      llvm::append_range(suspects, obstaclesTo(goal, {&progress.state}));
      for (const Id id : progress.actions) {
        llvm::append_range(suspects,
                           llvm::map_range(net_.actions()[id].requirements, std::mem_fn(&Requirement::variable)));
      }
    }
    if (const Id culprit = blameFrom(std::move(suspects), spread); culprit != none) {
      return culprit;
    }
    const Valuation start = net_.start();
    Id fallback = none;
    for (Id variable = net_.modelVariables() - 1; variable >= 0; --variable) {
      const bool hasMoved = state[variable] != start[variable];
      fallback = !constraints_.tracks(variable) && (hasMoved || fallback == none) ? variable : fallback;
    }
    return fallback;
  }

  const Net& net_;
  const TraceFlowGraph& graph_;
  const Constraints& constraints_;
  const Setting& setting_;
  Effort& effort_;
};

} // namespace

Replayed replayPath(const Net& net, const TraceFlowGraph& graph, const Constraints& constraints, const Setting& setting,
                    const Path& path, Effort& effort) {
  return Replayer(net, graph, constraints, setting, effort).run(path);
}

} // namespace lowerc::backends::flavers

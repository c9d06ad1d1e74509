#include "tests/support/oracle.h"

#include "ir/core/walk.h"
#include "ir/logic/formulas.h"
#include "ir/logic/problem.h"
#include "ir/semantics/monitor_run.h"
#include "ir/semantics/views.h"
#include "tests/support/run_oracle.h"
#include "tests/support/uniform_oracle.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <set>

namespace lowerc::test {

using namespace ir;

namespace {

using Truths = std::vector<bool>;

/// Thrown for a formula on which the oracle has no verdict.
struct BeyondOracle {};

class Enumeration {
public:
  Enumeration(const Model& model, const OracleOptions& options)
      : model_(model), options_(options), interpreter_(model, options.samples) {
    for (const State& state : interpreter_.initialStates()) {
      oracle_.hasStart = true;
      if (const std::optional<std::size_t> at = number(state, assumptionsAt(state), 0)) {
        initial_.push_back(*at);
      }
    }
    for (std::size_t steps = 0; edges_.size() < states_.size() && steps < options.mostSteps;) {
      if (states_[edges_.size()].objects.size() > model.objects.size() + options.mostObjects) {
        break;
      }
      expand(edges_.size());
      steps += edges_.back().size();
    }
    oracle_.states = states_.size();
    oracle_.isComplete = edges_.size() == states_.size() && (options.doSamplesSuffice || !oracle_.hasStart);
    edges_.resize(states_.size());
    isStuck_.resize(states_.size());
  }

  Oracle run() {
    for (const Query& query : model_.queries) {
      oracle_.shortest.emplace_back();
      oracle_.offenders.emplace_back();
      const std::optional<bool> holds =
          std::holds_alternative<FairFormula>(query.claim) ? decideFormula(query) : decideEvent(query);
      oracle_.verdicts.emplace_back(!holds ? "" : *holds ? "holds" : "violated");
    }
    return oracle_;
  }

private:
  struct Edge {
    std::size_t target;
    Step step;
    std::vector<Occurrence> events;
  };
  using Test = std::function<bool(std::size_t)>;

  std::vector<MonitorRun> assumptionsAt(const State& start) const {
    std::vector<MonitorRun> instances;
    for (const Monitor& monitor : model_.monitors) {
      if (monitor.kind == Monitor::Kind::Assume) {
        forEachCombination(domainsOf(monitor), [&](const std::vector<Value>& arguments) {
          instances.emplace_back(model_, monitor, arguments, start);
          return true;
        });
      }
    }
    return instances;
  }

  /// Nothing if the run has broken an assumption.
  std::optional<std::size_t> number(const State& state, const std::vector<MonitorRun>& assumptions, std::size_t depth) {
    std::vector<std::set<Id>> progress;
    for (const MonitorRun& instance : assumptions) {
      if (instance.isMarked(state)) {
        excludesRuns_ = true;
        return std::nullopt;
      }
      progress.push_back(instance.states());
    }
    const auto [entry, isNew] = numbers_.try_emplace({state, progress}, states_.size());
    if (isNew) {
      states_.push_back(state);
      assumptions_.push_back(assumptions);
      depths_.push_back(depth);
    }
    return entry->second;
  }

  void expand(std::size_t from) {
    const std::vector<Outcome> outcomes = interpreter_.successors(states_[from]);
    edges_.emplace_back();
    isStuck_.push_back(outcomes.empty() && (options_.doSamplesSuffice || interpreter_.isStuck(states_[from])));
    proposals_.push_back(proposalsThatMayHalt(states_[from]));
    for (const Outcome& outcome : outcomes) {
      const Rule& rule = model_.rules[outcome.step.rule];
      oracle_.reachesBound = oracle_.reachesBound || rule.marksBound();
      oracle_.takesApproximateStep = oracle_.takesApproximateStep || rule.isApproximate();
      std::vector<MonitorRun> assumptions = assumptions_[from];
      for (MonitorRun& instance : assumptions) {
        instance.advance(outcome.events, outcome.state);
      }
      if (const std::optional<std::size_t> target = number(outcome.state, assumptions, depths_[from] + 1)) {
        edges_[from].push_back({*target, outcome.step, outcome.events});
      }
    }
  }

  /// Whether what the distance was measured to never happens, if that is known.
  std::optional<bool> isAvoided(const std::optional<std::size_t>& distance) {
    oracle_.shortest.back() = distance;
    return distance || oracle_.isComplete ? std::optional(!distance) : std::nullopt;
  }

  std::optional<bool> isMet(bool wasSeen) const {
    return wasSeen || oracle_.isComplete ? std::optional(wasSeen) : std::nullopt;
  }

  std::optional<bool> decideEvent(const Query& query) {
    if (std::holds_alternative<DeadlockFreedom>(query.claim)) {
      return isAvoided(
          nearest(where([&](std::size_t at) { return isStuck_[at] && !interpreter_.isFinal(states_[at]); })));
    }
    const Monitor& monitor = model_.monitors[query.monitor()];
    if (monitor.listsViolations()) {
      oracle_.offenders.back() = offendersOf(monitor);
    }
    const std::optional<std::size_t> distance = nearestHit(monitor);
    return monitor.kind == Monitor::Kind::Goal ? isMet(distance.has_value()) : isAvoided(distance);
  }

  std::optional<bool> decideFormula(const Query& query) {
    const auto [formula, fairness] = fairFormulaOf(model_, query);
    if (formula.isPlain(AG) && fairness.empty()) {
      return isAvoided(nearest(label(!formula[0])));
    }
    const std::vector<Formula> goals = formula.conjuncts();
    const bool hasOneStart = model_.initially.isTrue() && llvm::none_of(model_.fields, std::mem_fn(&Field::arbitrary));
    const auto isGoal = [](const Formula& goal) { return goal.isPlain(EF); };
    if (hasOneStart && fairness.empty() && llvm::all_of(goals, isGoal)) {
      return isMet(llvm::all_of(goals, [&](const Formula& goal) { return nearest(label(goal[0])).has_value(); }));
    }
    if (!oracle_.isComplete || (excludesRuns_ && !isLtl(formula) && !formula.isPlain(AG))) {
      return std::nullopt;
    }
    try {
      assume(fairness);
      const Truths truths = label(formula);
      return llvm::all_of(initial_, [&](std::size_t at) { return truths[at] || !fair_[at]; });
    } catch (const BeyondOracle&) {
      return std::nullopt;
    }
  }

  std::set<Id> offendersOf(const Monitor& monitor) const {
    std::set<Id> rules;
    for (std::size_t at = 0; at < states_.size(); ++at) {
      const MonitorRun instance(model_, monitor, {}, states_[at]);
      for (const Edge& edge : edges_[at]) {
        const auto offends = [&](const Occurrence& event) {
          const auto sees = [&](const Monitor::Edge& each) {
            return instance.matches(each, &event, states_[edge.target]);
          };
          return llvm::any_of(monitor.edges, sees);
        };
        if (llvm::any_of(edge.events, offends)) {
          rules.insert(edge.step.rule);
        }
      }
    }
    return rules;
  }

  std::vector<Step> proposalsThatMayHalt(const State& state) const {
    std::vector<Step> steps;
    for (Id id = 0; id < countOf(model_.rules); ++id) {
      const Rule& rule = model_.rules[id];
      if (rule.mayHalt && interpreter_.mightFire(state, rule)) {
        forEachCombination(interpreter_.allowedArguments(state, rule), [&](const std::vector<Value>& arguments) {
          if (evaluate(model_, state, rule.guard, bindAll(rule.parameters, arguments)).truth()) {
            steps.push_back({id, arguments});
          }
          return true;
        });
      }
    }
    return steps;
  }

  Truths where(const Test& test) const {
    Truths truths(states_.size());
    for (std::size_t at = 0; at < states_.size(); ++at) {
      truths[at] = test(at);
    }
    return truths;
  }

  std::optional<std::size_t> nearest(const Truths& truths) const {
    const auto first = std::find(truths.begin(), truths.end(), true);
    return first == truths.end() ? std::nullopt : std::optional(depths_[first - truths.begin()]);
  }

  /// For a reference: the objects that have been seen so far, and null or, where objects come and go, one never made.
  std::set<Value> valuesOf(const Sort& sort) const {
    std::set<Value> values;
    const auto fits = [&](const Value& value) { return value.fits(sort); };
    llvm::copy_if(sort.isUnbounded() ? options_.samples : model_.valuesOf(sort), std::inserter(values, values.end()),
                  fits);
    if (!sort.is(Sort::Kind::Ref)) {
      return values;
    }
    values.emplace(ObjectRef{});
    for (const State& state : states_) {
      for (const auto& [id, object] : state.objects) {
        values.emplace(ObjectRef{object.owner == sort.id ? id : none});
      }
    }
    bool comesAndGoes = false;
    for (const Rule& rule : model_.rules) {
      forEachEffect(rule.effects, [&](const Effect& effect) {
        const bool deletes = effect.kind == Effect::Kind::Delete && effect.object.sort() == sort;
        comesAndGoes = comesAndGoes || deletes || (effect.creates() && effect.owner == sort.id);
      });
    }
    if (comesAndGoes) {
      values.erase(ObjectRef{});
      values.emplace(ObjectRef{std::numeric_limits<Id>::max()});
    }
    return values;
  }

  std::vector<std::vector<Value>> domainsOf(const Monitor& monitor) const {
    std::vector<std::vector<Value>> domains;
    for (const Parameter& parameter : monitor.parameters) {
      const std::set<Value> values = valuesOf(parameter.sort);
      domains.emplace_back(values.begin(), values.end());
    }
    return domains;
  }

  /// Runs give the same ids to objects of different classes.
  bool mayStandFor(const Monitor& monitor, const std::vector<Value>& arguments, std::size_t at) const {
    const std::map<Id, Instance>& objects = states_[at].objects;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const auto found = objects.find(arguments[index].isRef() ? arguments[index].object() : none);
      if (found != objects.end() && found->second.owner != monitor.parameters[index].sort.id) {
        return false;
      }
    }
    return true;
  }

  std::optional<std::size_t> nearestHit(const Monitor& monitor) const {
    std::optional<std::size_t> best;
    forEachCombination(domainsOf(monitor), [&](const std::vector<Value>& arguments) {
      const std::optional<std::size_t> found = nearestHit(monitor, arguments);
      if (found && (!best || *found < *best)) {
        best = found;
      }
      return true;
    });
    return best;
  }

  std::optional<std::size_t> nearestHit(const Monitor& monitor, const std::vector<Value>& arguments) const {
    std::deque<std::tuple<std::size_t, MonitorRun, std::size_t>> queue;
    std::set<std::pair<std::size_t, std::set<Id>>> seen;
    for (const std::size_t at : initial_) {
      queue.emplace_back(at, MonitorRun(model_, monitor, arguments, states_[at]), 0);
    }
    for (; !queue.empty(); queue.pop_front()) {
      const auto& [at, instance, depth] = queue.front();
      const bool marked = instance.isMarked(states_[at]);
      if (monitor.kind == Monitor::Kind::Accept ? instance.isOffending() || (isStuck_[at] && !marked) : marked) {
        return depth;
      }
      if (!seen.emplace(at, instance.states()).second) {
        continue;
      }
      const auto isOfThisInstance = [&](const Edge& edge) { return mayStandFor(monitor, arguments, edge.target); };
      for (const Edge& edge : llvm::make_filter_range(edges_[at], isOfThisInstance)) {
        MonitorRun next = instance;
        next.advance(edge.events, states_[edge.target]);
        queue.emplace_back(edge.target, next, depth + 1);
      }
    }
    return std::nullopt;
  }

  void assume(const std::vector<Formula>& fairness) {
    conditions_.clear();
    fair_.assign(states_.size(), true);
    std::vector<Truths> conditions;
    llvm::transform(fairness, std::back_inserter(conditions), [&](const Formula& each) { return label(each); });
    conditions_ = conditions;
    if (!fairness.empty()) {
      fair_ = someRun(Expr());
    }
  }

  Truths someRun(const Formula& formula) const {
    std::vector<std::vector<std::size_t>> successors(states_.size());
    for (std::size_t at = 0; at < states_.size(); ++at) {
      llvm::transform(edges_[at], std::back_inserter(successors[at]), std::mem_fn(&Edge::target));
      if (isStuck_[at] && !model_.haltsWhenStuck) {
        successors[at].push_back(at);
      }
    }
    return startsFairRun(successors, conditions_, formula, [&](const Formula& part) { return label(part); });
  }

  bool someNext(std::size_t at, const Truths& target, bool wanted) const {
    if (isStuck_[at]) {
      return !model_.haltsWhenStuck && target[at] == wanted;
    }
    return std::any_of(edges_[at].begin(), edges_[at].end(),
                       [&](const Edge& edge) { return target[edge.target] == wanted; });
  }

  bool canForce(std::size_t at, const Truths& target, const std::set<Id>& coalition) const {
    // By agent, rule, and the values that the coalition picks: whether every outcome is good.
    std::map<Id, std::map<Id, std::map<std::vector<Value>, bool>>> outcomes;
    const auto note = [&](const Step& step, bool isGood) {
      const Id agent = interpreter_.agentOf(step);
      std::vector<Value> picked;
      for (std::size_t index = 0; index < step.arguments.size(); ++index) {
        const Id chooser = model_.rules[step.rule].parameters[index].chooser;
        picked.push_back(coalition.contains(chooser == none ? agent : chooser) ? step.arguments[index] : Value());
      }
      outcomes[agent][step.rule].try_emplace(picked, true).first->second &= isGood;
    };
    for (const Edge& edge : edges_[at]) {
      note(edge.step, target[edge.target]);
    }
    for (const Step& step : proposals_[at]) {
      note(step, true);
    }
    std::set<bool> proposals;
    for (const auto& [agent, rules] : outcomes) {
      std::set<bool> wins;
      for (const auto& [rule, options] : rules) {
        wins.insert(std::any_of(options.begin(), options.end(), [](const auto& option) { return option.second; }));
      }
      proposals.insert(coalition.contains(agent) ? wins.contains(true) : !wins.contains(false));
    }
    if (proposals.empty()) {
      return someNext(at, target, true);
    }
    return coalition.contains(environment) ? proposals.contains(true) : !proposals.contains(false);
  }

  bool lookAlike(std::size_t first, std::size_t second, Id agent) const {
    std::vector<std::size_t>& views = views_[agent];
    if (views.empty()) {
      std::map<std::vector<Value>, std::size_t> numbers;
      for (const State& state : states_) {
        views.push_back(numbers.try_emplace(viewOf(model_, state, agent), numbers.size()).first->second);
      }
    }
    return views[first] == views[second];
  }

  Truths known(const Truths& fact, const std::vector<Id>& agents, bool pooled) const {
    std::vector<std::size_t> falsifiers;
    for (std::size_t at = 0; at < states_.size(); ++at) {
      if (!fact[at] && fair_[at]) {
        falsifiers.push_back(at);
      }
    }
    return where([&](std::size_t at) {
      return std::none_of(falsifiers.begin(), falsifiers.end(), [&](std::size_t other) {
        const auto confused = [&](Id agent) { return lookAlike(at, other, agent); };
        return pooled ? std::all_of(agents.begin(), agents.end(), confused)
                      : std::any_of(agents.begin(), agents.end(), confused);
      });
    });
  }

  Truths fixpoint(bool greatest, const std::function<Truths(const Truths&)>& step) const {
    Truths current(states_.size(), greatest);
    for (Truths next = step(current); next != current; next = step(current)) {
      current = next;
    }
    return current;
  }

  Truths knowledge(const Formula& formula, const Truths& fact) const {
    const std::vector<Id> agents =
        formula.is(Epistemic::Knows) ? std::vector{formula.subject()} : model_.groups[formula.subject()].agents;
    if (!formula.is(Epistemic::CommonKnowledge)) {
      return known(fact, agents, formula.is(Epistemic::DistributedKnowledge));
    }
    return fixpoint(true, [&](const Truths& so) {
      return known(where([&](std::size_t at) { return fact[at] && so[at]; }), agents, false);
    });
  }

  bool leadsOnlyInto(std::size_t at, const Truths& target, const PlayedSteps& played) const {
    for (std::size_t index = 0; index < edges_[at].size(); ++index) {
      if (played[at][index] && !target[edges_[at][index].target]) {
        return false;
      }
    }
    return !edges_[at].empty() || someNext(at, target, true);
  }

  /// Where one strategy wins from all states that the members together cannot tell apart.
  Truths wonUniformly(const Formula& formula, const Truths& first, const Truths& last) const {
    const std::vector<Id>& members = model_.groups[formula.subject()].agents;
    std::vector<std::vector<Step>> steps(states_.size());
    for (std::size_t at = 0; at < states_.size(); ++at) {
      llvm::transform(edges_[at], std::back_inserter(steps[at]), std::mem_fn(&Edge::step));
    }
    std::set<Truths> outcomes;
    const auto play = [&](const PlayedSteps& played) { outcomes.insert(temporal(formula, first, last, &played)); };
    if (!forEachUniformStrategy(model_, states_, steps, members, play)) {
      throw BeyondOracle();
    }
    Truths won(states_.size());
    for (const Truths& outcome : outcomes) {
      const Truths certain = known(outcome, members, true);
      won = where([&](std::size_t at) { return won[at] || certain[at]; });
    }
    return won;
  }

  /// With `played`, the coalition's strategy is that one.
  Truths temporal(const Formula& formula, const Truths& first, const Truths& last,
                  const PlayedSteps* played = nullptr) const {
    const auto* ctl = std::get_if<Ctl>(&formula.op());
    const Temporal kind = ctl != nullptr ? ctl->temporal : std::get<Strategic>(formula.op()).temporal;
    const auto next = [&](std::size_t at, const Truths& target) {
      if (played != nullptr) {
        return leadsOnlyInto(at, target, *played);
      }
      if (formula.is<Strategic>()) {
        return canForce(
            at, target,
            {model_.groups[formula.subject()].agents.begin(), model_.groups[formula.subject()].agents.end()});
      }
      return ctl->quantifier == Quantifier::Some ? someNext(at, target, true) : !someNext(at, target, false);
    };
    if (kind == Temporal::Next) {
      return where([&](std::size_t at) { return next(at, first); });
    }
    const bool always = kind == Temporal::Always;
    const bool eventually = kind == Temporal::Eventually;
    if (ctl == nullptr && !always && std::find(last.begin(), last.end(), true) == last.end()) {
      return last;
    }
    return fixpoint(always, [&](const Truths& so) {
      return where(
          [&](std::size_t at) { return (!always && last[at]) || ((eventually || first[at]) && next(at, so)); });
    });
  }

  Truths label(const Formula& formula) const {
    if (formula.isAtom()) {
      return where([&](std::size_t at) { return evaluate(model_, states_[at], formula.condition()).truth(); });
    }
    if (formula.is<Ctl>() && !conditions_.empty()) {
      return label(asQuantifierOverRuns(formula));
    }
    if (formula.is<Quantifier>()) {
      const Truths found = someRun(formula.is(Quantifier::Some) ? formula[0] : !formula[0]);
      return where([&](std::size_t at) { return found[at] == formula.is(Quantifier::Some); });
    }
    std::vector<Truths> parts;
    for (const Formula& operand : formula.operands()) {
      parts.push_back(label(operand));
    }
    if (formula.is<Strategic>() && !conditions_.empty()) {
      throw BeyondOracle();
    }
    if (formula.is<Strategic>() && model_.groups[formula.subject()].isUniform) {
      return wonUniformly(formula, parts.front(), parts.back());
    }
    if (!formula.is<Connective>()) {
      return formula.is<Epistemic>() ? knowledge(formula, parts[0]) : temporal(formula, parts.front(), parts.back());
    }
    return where([&](std::size_t at) {
      std::vector<Formula> values;
      values.reserve(parts.size());
      for (const Truths& part : parts) {
        values.emplace_back(Expr::boolean(part[at]));
      }
      return Formula::apply(formula.op(), values).condition().isTrue();
    });
  }

  const Model& model_;
  const OracleOptions& options_;
  Interpreter interpreter_;
  Oracle oracle_;
  /// A node is a state, and where each instance of an assumption stands.
  std::map<std::pair<State, std::vector<std::set<Id>>>, std::size_t> numbers_;
  std::vector<State> states_;
  std::vector<std::vector<MonitorRun>> assumptions_;
  bool excludesRuns_ = false;
  Truths isStuck_;
  std::vector<std::size_t> depths_;
  std::vector<std::size_t> initial_;
  std::vector<std::vector<Edge>> edges_;
  std::vector<std::vector<Step>> proposals_;
  /// Of the query at hand: its fairness conditions, and the states in which a fair run starts.
  std::vector<Truths> conditions_;
  Truths fair_;
  /// For each agent and state, a number for the view.
  mutable std::map<Id, std::vector<std::size_t>> views_;
};

} // namespace

Oracle consultOracle(const Model& model, const OracleOptions& options) {
  return Enumeration(model, options).run();
}

} // namespace lowerc::test

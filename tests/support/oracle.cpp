#include "tests/support/oracle.h"

#include "ir/formulas.h"
#include "ir/monitor_run.h"
#include "ir/walk.h"
#include "tests/support/run_oracle.h"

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

class Enumeration {
public:
  Enumeration(const Model& model, const std::vector<Value>& samples) : model_(model), interpreter_(model, samples) {
    for (const State& state : interpreter_.initialStates()) {
      initial_.push_back(number(state, 0));
    }
    while (edges_.size() < states_.size()) {
      const std::size_t from = edges_.size();
      std::vector<Edge> edges;
      for (const Outcome& outcome : interpreter_.successors(states_[from])) {
        edges.push_back({number(outcome.state, depths_[from] + 1), outcome.step, outcome.events});
      }
      edges_.push_back(edges);
      proposals_.push_back(proposalsThatMayHalt(states_[from]));
    }
  }

  Oracle run() {
    Oracle oracle{.states = states_.size()};
    for (const Query& query : model_.queries) {
      std::optional<std::size_t> shortest;
      bool holds = true;
      if (query.kind == Query::Kind::Monitor) {
        const Monitor& monitor = model_.monitors[query.monitor];
        shortest = nearestSighting(monitor);
        holds = shortest.has_value() == (monitor.kind == Monitor::Kind::Goal);
        shortest = holds ? std::nullopt : shortest;
      } else if (query.kind == Query::Kind::DeadlockFree) {
        shortest =
            nearest(where([&](std::size_t at) { return edges_[at].empty() && !interpreter_.isFinal(states_[at]); }));
        holds = !shortest;
      } else {
        const auto [formula, fairness] = fairFormulaOf(model_, query);
        assume(fairness);
        const Truths truths = label(formula);
        holds = std::all_of(initial_.begin(), initial_.end(), [&](std::size_t at) { return truths[at] || !fair_[at]; });
        shortest = formula.isPlain(Op::AG) && fairness.empty() ? nearest(label(!formula[0])) : std::nullopt;
      }
      oracle.verdicts.emplace_back(holds ? "holds" : "violated");
      oracle.shortest.push_back(shortest);
    }
    return oracle;
  }

private:
  struct Edge {
    std::size_t target;
    Step step;
    std::vector<Occurrence> events;
  };
  using Test = std::function<bool(std::size_t)>;

  std::size_t number(const State& state, std::size_t depth) {
    const auto [entry, isNew] = numbers_.try_emplace(state, states_.size());
    if (isNew) {
      states_.push_back(state);
      depths_.push_back(depth);
    }
    return entry->second;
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

  std::optional<std::size_t> nearestSighting(const Monitor& monitor) const {
    std::vector<std::vector<Value>> domains;
    for (const Parameter& parameter : monitor.parameters) {
      domains.push_back(model_.valuesOf(parameter.sort));
      if (parameter.sort.is(Sort::Kind::Ref)) {
        domains.back().emplace_back(ObjectRef{});
      }
    }
    std::optional<std::size_t> best;
    forEachCombination(domains, [&](const std::vector<Value>& arguments) {
      const std::optional<std::size_t> found = nearestSighting(monitor, arguments);
      best = found && (!best || *found < *best) ? found : best;
      return true;
    });
    return best;
  }

  std::optional<std::size_t> nearestSighting(const Monitor& monitor, const std::vector<Value>& arguments) const {
    std::deque<std::tuple<std::size_t, MonitorRun, std::size_t>> queue;
    std::set<std::pair<std::size_t, std::set<Id>>> seen;
    for (const std::size_t at : initial_) {
      queue.emplace_back(at, MonitorRun(model_, monitor, arguments, states_[at]), 0);
    }
    for (; !queue.empty(); queue.pop_front()) {
      const auto& [at, instance, depth] = queue.front();
      const bool marked = instance.isMarked(states_[at]);
      if (monitor.kind == Monitor::Kind::Accept ? edges_[at].empty() && !marked : marked) {
        return depth;
      }
      for (const Edge& edge : seen.emplace(at, instance.states()).second ? edges_[at] : std::vector<Edge>()) {
        MonitorRun next = instance;
        next.advance(edge.events, states_[edge.target]);
        queue.emplace_back(edge.target, next, depth + 1);
      }
    }
    return std::nullopt;
  }

  void assume(const std::vector<Expr>& fairness) {
    conditions_.clear();
    fair_.assign(states_.size(), true);
    std::vector<Truths> conditions;
    llvm::transform(fairness, std::back_inserter(conditions), [&](const Expr& each) { return label(each); });
    conditions_ = conditions;
    fair_ = fairness.empty() ? fair_ : someRun(Expr());
  }

  Truths someRun(const Expr& formula) const {
    std::vector<std::vector<std::size_t>> successors(states_.size());
    for (std::size_t at = 0; at < states_.size(); ++at) {
      llvm::transform(edges_[at], std::back_inserter(successors[at]), std::mem_fn(&Edge::target));
      successors[at].resize(std::max<std::size_t>(successors[at].size(), model_.haltsWhenStuck ? 0 : 1), at);
    }
    return startsFairRun(successors, conditions_, formula, [&](const Expr& part) { return label(part); });
  }

  bool someNext(std::size_t at, const Truths& target, bool wanted) const {
    if (edges_[at].empty()) {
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
    llvm::for_each(edges_[at], [&](const Edge& edge) { note(edge.step, target[edge.target]); });
    llvm::for_each(proposals_[at], [&](const Step& step) { note(step, true); });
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
    const std::vector<Cell>& cells = model_.agents[agent].observes;
    return model_.agents[agent].observesAll ? first == second
                                            : std::all_of(cells.begin(), cells.end(), [&](const Cell& cell) {
                                                const Instance& left = states_[first].objects.at(cell.object);
                                                const Instance& right = states_[second].objects.at(cell.object);
                                                return cell.field == none
                                                           ? left.location == right.location
                                                           : left.fields.at(cell.field) == right.fields.at(cell.field);
                                              });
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

  Truths knowledge(const Expr& formula, const Truths& fact) const {
    const std::vector<Id> agents =
        formula.is(Op::Knows) ? std::vector{formula.id()} : model_.groups[formula.id()].agents;
    if (!formula.is(Op::CommonKnowledge)) {
      return known(fact, agents, formula.is(Op::DistributedKnowledge));
    }
    return fixpoint(true, [&](const Truths& so) {
      return known(where([&](std::size_t at) { return fact[at] && so[at]; }), agents, false);
    });
  }

  Truths temporal(const Expr& formula, const Truths& first, const Truths& last) const {
    const auto isOneOf = [&](std::initializer_list<Op> ops) {
      return std::find(ops.begin(), ops.end(), formula.op()) != ops.end();
    };
    const auto next = [&](std::size_t at, const Truths& target) {
      if (isStrategic(formula.op())) {
        return canForce(at, target,
                        {model_.groups[formula.id()].agents.begin(), model_.groups[formula.id()].agents.end()});
      }
      return isOneOf({Op::EX, Op::EF, Op::EG, Op::EU}) ? someNext(at, target, true) : !someNext(at, target, false);
    };
    if (isOneOf({Op::AX, Op::EX, Op::CanNext})) {
      return where([&](std::size_t at) { return next(at, first); });
    }
    const bool always = isOneOf({Op::AG, Op::EG, Op::CanAlways});
    const bool eventually = isOneOf({Op::AF, Op::EF, Op::CanEventually});
    if (isOneOf({Op::CanEventually, Op::CanUntil}) && std::find(last.begin(), last.end(), true) == last.end()) {
      return last;
    }
    return fixpoint(always, [&](const Truths& so) {
      return where(
          [&](std::size_t at) { return (!always && last[at]) || ((eventually || first[at]) && next(at, so)); });
    });
  }

  Truths label(const Expr& formula) const {
    if (!formula.isModal()) {
      return where([&](std::size_t at) { return evaluate(model_, states_[at], formula).truth(); });
    }
    if (isBranching(formula.op()) && !conditions_.empty()) {
      return label(asQuantifierOverRuns(formula));
    }
    if (isPathQuantifier(formula.op())) {
      const Truths found = someRun(formula.is(Op::SomePath) ? formula[0] : !formula[0]);
      return where([&](std::size_t at) { return found[at] == formula.is(Op::SomePath); });
    }
    std::vector<Truths> parts;
    for (const Expr& operand : formula.operands()) {
      parts.push_back(label(operand));
    }
    if (isModality(formula.op())) {
      return isEpistemic(formula.op()) ? knowledge(formula, parts[0]) : temporal(formula, parts.front(), parts.back());
    }
    return where([&](std::size_t at) {
      std::vector<Value> values;
      values.reserve(parts.size());
      for (const Truths& part : parts) {
        values.emplace_back(part[at]);
      }
      return applyFunction(formula.op(), values).truth();
    });
  }

  const Model& model_;
  Interpreter interpreter_;
  std::map<State, std::size_t> numbers_;
  std::vector<State> states_;
  std::vector<std::size_t> depths_;
  std::vector<std::size_t> initial_;
  std::vector<std::vector<Edge>> edges_;
  std::vector<std::vector<Step>> proposals_;
  /// Of the query at hand: its fairness conditions, and the states in which a fair run starts.
  std::vector<Truths> conditions_;
  Truths fair_;
};

} // namespace

Oracle consultOracle(const Model& model, const std::vector<Value>& samples) {
  return Enumeration(model, samples).run();
}

} // namespace lowerc::test

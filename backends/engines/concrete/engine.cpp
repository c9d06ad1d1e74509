// Breadth-first search on the reference interpreter, with real numbers and strings. It is slow, but needs no
// abstraction, so it follows arithmetic on input and relations between counters.
#include "backends/engines/concrete/samples.h"
#include "backends/registry.h"
#include "ir/analysis/features.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/logic/problem.h"
#include "ir/semantics/monitor_run.h"

#include <deque>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

namespace lowerc::backends {

using namespace ir;

namespace {

/// In fields copied. A count rather than a time, so that verdicts do not depend on the machine.
constexpr std::size_t usualWork = 12'000'000;
constexpr std::size_t leastStateCost = 40;
constexpr std::size_t mostBytes = std::size_t{512} << 20U;
/// Estimates: for a field or object of a whole state, and for what is kept of every state besides its key.
constexpr std::size_t bytesPerCell = 100;
constexpr std::size_t bytesPerNode = 200;

struct ValueHash {
  std::size_t operator()(const Value& value) const { return value.hash(); }
};

class ConcreteSearch {
public:
  ConcreteSearch(const Model& model, const Settings& settings)
      : model_(model), resources_(settings.resources), mostWork_(std::min<Work>(usualWork, settings.mostWork)),
        isBrief_(settings.mostWork != unlimited), interpreter_(model), samples_(boundarySamples(model)),
        answers_(model.queries.size()), findings_(model.queries.size()), openGoals_(model.queries.size()) {
    for (Id rule = 0; rule < countOf(model.rules); ++rule) {
      const std::vector<Move>& moves = model.rules[rule].moves;
      const bool isFiled = !moves.empty() && moves.front().object.isConstant() && moves.front().from != none;
      (isFiled ? rulesAt_[{moves.front().object.value().object(), moves.front().from}] : otherRules_).push_back(rule);
    }
    for (Id query = 0; query < countOf(model.queries); ++query) {
      // A problem without targets stands for one that the search does not take.
      const std::optional<Reachability> problem = reachabilityOf(model, model.queries[query]);
      problems_.push_back(problem && (problem->monitor == none || isList(query)) ? *problem : Reachability());
      openGoals_[query].resize(problems_[query].seeksGoals() ? problems_[query].targets.size() : 0);
      std::iota(openGoals_[query].begin(), openGoals_[query].end(), 0);
    }
  }

  Solution run() {
    for (State& initial : interpreter_.initialStates()) {
      visit(std::move(initial), none, {});
    }
    if (nodes_.empty()) {
      openGoals_.assign(openGoals_.size(), {}); // A formula holds if no initial state refutes it.
    }
    while (!frontier_.empty() && (isBrief_ || hasOpenQuery()) && isWithinBudget()) {
      expand(frontier_.front().first, frontier_.front().second);
      frontier_.pop_front();
    }
    exhaustive_ = exhaustive_ && frontier_.empty();
    if (isBrief_ && !exhaustive_) {
      throw OutOfBudget(Stop{Stop::Cause::Work,
                             "it cannot meet every run, since they are many or need sample or approximate values"});
    }
    for (Id query = 0; query < countOf(model_.queries); ++query) {
      conclude(query);
    }
    return {std::move(answers_)};
  }

private:
  struct Node {
    Id parent;
    Step step;
  };

  bool isList(Id query) const {
    const Id monitor = model_.queries[query].monitor();
    return monitor != none && model_.monitors[monitor].listsViolations();
  }

  bool isSafety(Id query) const { return !problems_[query].seeksGoals() && !problems_[query].targets.empty(); }

  bool hasOpenQuery() const {
    for (Id id = 0; id < countOf(model_.queries); ++id) {
      if (!openGoals_[id].empty() || (isSafety(id) && !answers_[id].trace)) {
        return true;
      }
    }
    return false;
  }

  bool isWithinBudget() const {
    const std::size_t cells = model_.fields.size() + model_.objects.size();
    const std::size_t bytes =
        frontier_.size() * cells * bytesPerCell + nodes_.size() * (cells * sizeof(char32_t) + bytesPerNode);
    const bool mayGoOn = work_ < mostWork_ && (exhaustive_ || !isBrief_);
    return mayGoOn && bytes < std::min(mostBytes, resources_.memoryBytes) && !resources_.isOver();
  }

  std::u32string keyOf(const State& state) {
    std::u32string key;
    for (const auto& [id, object] : state.objects) {
      key += static_cast<char32_t>(object.location);
      for (const auto& [field, value] : object.fields) {
        key += values_.try_emplace(value, static_cast<char32_t>(values_.size())).first->second;
      }
    }
    return key;
  }

  Trace traceTo(Id node) const {
    Trace trace;
    for (; nodes_[node].parent != none; node = nodes_[node].parent) {
      trace.steps.push_back(nodes_[node].step);
    }
    std::reverse(trace.steps.begin(), trace.steps.end());
    return trace;
  }

  void violate(Id query, Id node) {
    if (!answers_[query].trace) {
      answers_[query] = {.resolution = Resolution::Refuted, .trace = traceTo(node)};
    }
  }

  /// With an outcome, looks at the events of that step from `node`; without, at the node's state.
  void noteViolations(Id query, Id node, const State& state, const Outcome* outcome) {
    const Monitor& monitor = model_.monitors[model_.queries[query].monitor()];
    for (Id index = 0; index < countOf(monitor.edges); ++index) {
      const Monitor::Edge& edge = monitor.edges[index];
      const std::tuple site(query, index, outcome != nullptr ? outcome->step.rule : none);
      if (knownSites_.contains(site)) {
        continue;
      }
      const auto offends = [&](const Occurrence& event) {
        return event.name == edge.event && MonitorRun(model_, monitor, {}, state).matches(edge, &event, state);
      };
      const bool found = outcome != nullptr ? llvm::any_of(outcome->events, offends)
                                            : edge.event.empty() && evaluate(model_, state, edge.guard).truth();
      if (found) {
        knownSites_.insert(site);
        findings_[query].push_back({index, traceTo(node)});
        if (outcome != nullptr) {
          findings_[query].back().trace.steps.push_back(outcome->step);
        }
      }
    }
  }

  void visit(State state, Id parent, Step step) {
    if (!seen_.insert(keyOf(state)).second) {
      return;
    }
    const Id node = append(nodes_, {parent, std::move(step)});
    for (Id id = 0; id < countOf(model_.queries); ++id) {
      const Reachability& problem = problems_[id];
      if (isList(id)) {
        noteViolations(id, node, state, nullptr);
      } else if (isSafety(id) && problem.forbidden() != nullptr &&
                 evaluate(model_, state, *problem.forbidden()).truth()) {
        violate(id, node);
      }
      const auto isMet = [&](std::size_t goal) {
        return evaluate(model_, state, problem.targets[goal].condition).truth();
      };
      if (std::erase_if(openGoals_[id], isMet) > 0) {
        answers_[id].goalRuns.push_back(traceTo(node));
      }
      work_ += openGoals_[id].size() / 4;
    }
    frontier_.emplace_back(node, std::move(state));
  }

  /// Returns whether the rule can fire, or might if more were known.
  bool tryRule(Id id, Id node, const State& state) {
    const Rule& rule = model_.rules[id];
    if (!interpreter_.mightFire(state, rule)) {
      return false;
    }
    if (rule.isApproximate()) {
      exhaustive_ = false;
      return true;
    }
    exhaustive_ = exhaustive_ && samples_[id].exhaustive;
    bool fired = !samples_[id].exhaustive;
    for (const std::vector<Value>& arguments : samples_[id].arguments) {
      work_ += std::max(leastStateCost, model_.fields.size());
      std::optional<Outcome> outcome = interpreter_.fire(state, {id, arguments});
      if (!outcome) {
        continue;
      }
      fired = true;
      if (rule.marksBound()) {
        boundRule_ = id;
      }
      for (Id query = 0; query < countOf(model_.queries); ++query) {
        if (isList(query)) {
          noteViolations(query, node, outcome->state, &*outcome);
        }
      }
      visit(std::move(outcome->state), node, std::move(outcome->step));
    }
    return fired;
  }

  void expand(Id node, const State& state) {
    std::vector<Id> rules = otherRules_;
    for (const auto& [id, object] : state.objects) {
      if (const auto* filed = lookupOrNull(rulesAt_, std::pair(id, object.location))) {
        llvm::append_range(rules, *filed);
      }
    }
    bool moves = false;
    for (const Id rule : rules) {
      try {
        moves = tryRule(rule, node, state) || moves;
      } catch (const Error&) {
        moves = true; // The data has outgrown exact arithmetic on this run.
        exhaustive_ = false;
      }
    }
    for (Id query = 0; !moves && query < countOf(model_.queries); ++query) {
      if (problems_[query].isAboutEnds() && !interpreter_.isFinal(state)) {
        violate(query, node);
      }
    }
  }

  void conclude(Id id) {
    const bool seeksGoals = problems_[id].seeksGoals();
    Answer& answer = answers_[id];
    answer.boundRule = boundRule_;
    answer.mayHaveMore = answer.isPartial = !exhaustive_;
    answer.setFindings(std::move(findings_[id]));
    answer.unreached = openGoals_[id];
    if (seeksGoals ? openGoals_[id].empty() : isSafety(id) && exhaustive_ && !answer.trace) {
      answer.resolution = Resolution::Proved;
    } else if (seeksGoals && exhaustive_) {
      answer.resolution = Resolution::Refuted;
    } else if (answer.isStopped() && problems_[id].targets.empty()) {
      answer.stop = {Stop::Cause::Unsupported,
                     "of monitors, the concrete engine takes only those that list violations"};
    } else if (answer.isStopped()) {
      answer.stop =
          resources_.whyOver().value_or(Stop{.reason = "the runs that boundary values give do not settle it"});
    }
  }

  const Model& model_;
  const Resources& resources_;
  Work mostWork_;
  bool isBrief_;
  Interpreter interpreter_;
  std::vector<Samples> samples_;
  std::map<std::pair<Id, Id>, std::vector<Id>> rulesAt_;
  std::vector<Id> otherRules_;
  std::vector<Reachability> problems_;
  std::vector<Answer> answers_;
  std::vector<std::vector<Finding>> findings_;
  /// The query, its monitor's edge, and the rule.
  std::set<std::tuple<Id, Id, Id>> knownSites_;
  std::vector<std::vector<std::size_t>> openGoals_;
  std::unordered_map<Value, char32_t, ValueHash> values_;
  std::unordered_set<std::u32string> seen_;
  std::vector<Node> nodes_;
  std::deque<std::pair<Id, State>> frontier_;
  std::size_t work_ = 0;
  Id boundRule_ = none;
  bool exhaustive_ = true;
};

Solution searchConcretely(const Model& model, const Settings& settings, Warnings& /*warnings*/) {
  settings.resources.showActivity("trying boundary values");
  return ConcreteSearch(model, settings).run();
}

} // namespace

Engine concreteEngine() {
  const FeatureSet features = (finiteFeatures | FeatureSet{Feature::UnboundedData}) -
                              FeatureSet{Feature::Choices, Feature::ArbitraryStart, Feature::Assumptions};
  return {.name = "concrete",
          .summary = "breadth-first search on the reference interpreter, with boundary values",
          .accepts = {features, aspectsOfReachability},
          .run = searchConcretely,
          .tracksMarkedRules = true};
}

} // namespace lowerc::backends

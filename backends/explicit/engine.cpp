#include "backends/explicit/engine.h"

#include "backends/explicit/budget.h"
#include "backends/explicit/labelling.h"
#include "backends/explicit/witness.h"

#include <algorithm>
#include <memory>

namespace lowerc::backends {

using namespace ir;

namespace {

bool isPlain(const Expr& formula, Op op) {
  return formula.is(op) && !formula[0].isModal();
}

/// One search, and the queries that it answers.
class Exploration {
public:
  Exploration(const Model& model, const std::vector<Id>& queries, const Resources& resources)
      : model_(model), flat_(flatten(model, queries)), search_(flat_, resources) {
    for (const Id query : queries) {
      plans_.push_back(plan(query));
    }
  }

  /// Answers that were settled before the budget ran out stay.
  void run(bool whole, std::vector<Answer>& answers) {
    const auto needsGraph = [](const Plan& each) { return each.method == Method::Graph; };
    std::string failure;
    try {
      search_.run(whole || std::any_of(plans_.begin(), plans_.end(), needsGraph));
    } catch (const OutOfBudget& limit) {
      failure = limit.what();
    } catch (const std::bad_alloc&) {
      failure = "memory ran out";
    }
    for (const Plan& each : plans_) {
      Answer& answer = answers[each.query];
      answer.approximateRule = search_.approximateRule();
      try {
        decide(each, answer);
      } catch (const OutOfBudget& limit) {
        failure = limit.what();
      }
      if (answer.verdict == Verdict::Unknown && answer.reason.empty()) {
        answer.reason = failure + " after " + std::to_string(search_.statistics().states) + " states";
      }
    }
  }

  Statistics statistics(bool withoutMonitors) const {
    Statistics counted = search_.statistics();
    const std::vector<Id> own = flat_.grounding.observedBy(environment);
    if (withoutMonitors && counted.complete && own.size() < flat_.variables().size()) {
      const std::vector<Node> first = Numbering(search_.store()).partition(search_.stepper().layout().maskOf(own));
      counted.states = 0;
      for (Node node = 0; node < first.size(); ++node) {
        counted.states += first[node] == node ? 1 : 0;
      }
    }
    return counted;
  }

  void warn(Warnings& warnings) const {
    for (const Id id : search_.overflowingRules()) {
      warnings.add(code::outOfRange, model_.rules[id].origin.place,
                   "rule " + inQuotes(model_.rules[id].name) +
                       " can assign a value out of range, and then gives no step");
    }
    if (search_.statistics().complete && search_.initialStates().empty()) {
      warnings.add(code::noInitialState, {}, "no state meets the initial condition, so the model has no run");
    }
  }

private:
  enum class Method { Avoid, Reach, Graph };
  struct Plan {
    Id query;
    Method method;
    std::vector<std::size_t> watches;
  };

  std::size_t watch(const Expr& condition, bool onlyIfStuck = false) {
    return search_.watch(condition && !flat_.excluded, onlyIfStuck);
  }

  bool hasOneInitialState() const {
    const auto isFixed = [](const Variable& variable) { return variable.initial || variable.cell.object == none; };
    return model_.initially.isTrue() && std::all_of(flat_.variables().begin(), flat_.variables().end(), isFixed);
  }

  Plan plan(Id id) {
    const Query& query = model_.queries[id];
    if (query.kind == Query::Kind::DeadlockFree) {
      return {id, Method::Avoid, {watch(!flat_.final, true)}};
    }
    if (query.kind == Query::Kind::Monitor) {
      const Monitor::Kind kind = model_.monitors[query.monitor].kind;
      const Expr& marked = flat_.monitors.at(query.monitor).marked;
      const std::size_t sought = kind == Monitor::Kind::Accept ? watch(!marked, true) : watch(marked);
      return {id, kind == Monitor::Kind::Goal ? Method::Reach : Method::Avoid, {sought}};
    }
    if (isPlain(query.formula, Op::AG)) {
      return {id, Method::Avoid, {watch(!flat_.grounding.ground(query.formula[0]))}};
    }
    const std::vector<Expr> goals = query.formula.conjuncts();
    if (!hasOneInitialState() ||
        !std::all_of(goals.begin(), goals.end(), [](const Expr& goal) { return isPlain(goal, Op::EF); })) {
      return {id, Method::Graph};
    }
    Plan reach{id, Method::Reach};
    for (const Expr& goal : goals) {
      reach.watches.push_back(watch(flat_.grounding.ground(goal[0])));
    }
    return reach;
  }

  void decide(const Plan& plan, Answer& answer) {
    const Query& query = model_.queries[plan.query];
    if (plan.method == Method::Avoid) {
      decideAvoidance(query, search_.found(plan.watches.front()), answer);
    } else if (plan.method == Method::Reach) {
      decideReachability(query, plan.watches, answer);
    } else if (!flat_.excluded.isFalse()) {
      answer.reason =
          "the model has an assumption, under which the explicit engine decides only AG p, EF p, deadlock and monitors";
    } else if (search_.statistics().complete) {
      decideFormula(query.formula, answer);
    }
  }

  void decideAvoidance(const Query& query, StateId found, Answer& answer) const {
    if (found == noState) {
      answer.verdict = search_.statistics().complete ? Verdict::Holds : Verdict::Unknown;
      return;
    }
    Trace trace = search_.traceOf(search_.pathTo(found));
    if (query.kind == Query::Kind::Monitor) {
      for (const Id parameter : flat_.monitors.at(query.monitor).parameters) {
        trace.monitorArguments.push_back(search_.stepper().layout().valueOf(parameter, search_.store()[found]));
      }
    }
    answer.verdict = Verdict::Violated;
    answer.trace = std::move(trace);
  }

  void decideReachability(const Query& query, const std::vector<std::size_t>& watches, Answer& answer) const {
    const auto missed = [&](std::size_t each) { return search_.found(each) == noState; };
    if (std::none_of(watches.begin(), watches.end(), missed)) {
      answer.verdict = Verdict::Holds;
    } else if (search_.statistics().complete) {
      answer.verdict = Verdict::Violated;
      for (std::size_t index = 0; query.kind == Query::Kind::Formula && index < watches.size(); ++index) {
        if (missed(watches[index])) {
          answer.unreached.push_back(index);
        }
      }
    }
  }

  void decideFormula(const Expr& formula, Answer& answer) {
    if (!graph_) {
      graph_ = std::make_unique<Graph>(search_);
      labelling_ = std::make_unique<Labelling>(search_, *graph_);
    }
    const NodeSet& truth = (*labelling_)(formula);
    const auto holds = [&](StateId state) { return truth.test(graph_->numbering().nodeOf(state)); };
    if (std::all_of(search_.initialStates().begin(), search_.initialStates().end(), holds)) {
      answer.verdict = Verdict::Holds;
      return;
    }
    explainViolation(formula, search_, *graph_, *labelling_, answer);
    answer.verdict = Verdict::Violated;
  }

  const Model& model_;
  FlatModel flat_;
  Search search_;
  std::vector<Plan> plans_;
  std::unique_ptr<Graph> graph_;
  std::unique_ptr<Labelling> labelling_;
};

/// Monitors multiply one another's states, so only the smallest share the first search.
std::vector<std::vector<Id>> splitIntoSearches(const Model& model) {
  std::vector<std::vector<Id>> searches(1);
  for (Id id = 0; id < countOf(model.queries); ++id) {
    const Query& query = model.queries[id];
    const Monitor* monitor = query.kind == Query::Kind::Monitor ? &model.monitors[query.monitor] : nullptr;
    if (monitor != nullptr && (monitor->states.size() > 2 || !monitor->parameters.empty())) {
      searches.push_back({id});
    } else {
      searches.front().push_back(id);
    }
  }
  if (searches.size() > 1 && searches.front().empty()) {
    searches.erase(searches.begin());
  }
  return searches;
}

} // namespace

ExplicitReport checkExplicitly(const Model& model, const ExplicitOptions& options, Warnings& warnings) {
  const Features features(model);
  const Features::Use* fairness = features.use(Feature::Fairness);
  const std::string obstacle = fairness != nullptr ? fairness->explain() : obstacleToFlattening(model, features);
  ExplicitReport report{std::vector<Answer>(model.queries.size())};
  bool first = true;
  for (const std::vector<Id>& queries : splitIntoSearches(model)) {
    std::string failure = "the explicit engine cannot take this model: " + obstacle;
    try {
      if (obstacle.empty()) {
        Exploration exploration(model, queries, options.resources);
        exploration.run(first && options.countStates, report.answers);
        exploration.warn(warnings);
        report.statistics = first ? exploration.statistics(options.countStates) : report.statistics;
      }
    } catch (const Error& limit) {
      failure = limit.what();
    } catch (const std::bad_alloc&) {
      failure = "memory ran out";
    }
    for (const Id query : queries) {
      if (Answer& answer = report.answers[query]; answer.verdict == Verdict::Unknown && answer.reason.empty()) {
        answer.reason = failure;
      }
    }
    first = false;
  }
  return report;
}

} // namespace lowerc::backends

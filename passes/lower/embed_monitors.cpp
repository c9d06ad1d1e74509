// The synchronous product of Vardi and Wolper, built in the IR. One instance of the monitor is guessed at the start,
// and one of its paths as the run goes. It reads events within the model's rules, and states in steps of its own.
#include "ir/analysis/features.h"
#include "ir/analysis/population.h"
#include "ir/analysis/subterms.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/logic/problem.h"
#include "ir/semantics/interpreter.h"
#include "passes/lower/lower.h"
#include "passes/lower/names/object_ids.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Whether it only waits for one thing after another. Then it loses nothing by overlooking a state, and need not be
/// made to stay only where no edge holds, which would be a condition on all objects.
bool onlyAdvances(const Monitor& monitor) {
  const auto advances = [](const Monitor::Edge& edge) { return edge.to == edge.from + 1; };
  return monitor.kind != Monitor::Kind::Assume && monitor.marked == std::vector{countOf(monitor.states) - 1} &&
         llvm::all_of(monitor.edges, advances);
}

bool hasChoices(const Monitor& monitor) {
  return llvm::any_of(monitor.edges, [&](const Monitor::Edge& edge) {
    return llvm::any_of(monitor.edges, [&](const Monitor::Edge& other) {
      const auto excludes = [](const auto& patterns) {
        const auto& [left, right] = patterns;
        return left && right && left->isConstant() && right->isConstant() && *left != *right;
      };
      return edge.from == other.from && edge.to != other.to && edge.event == other.event &&
             !(edge.guard && other.guard).isFalse() &&
             llvm::none_of(llvm::zip(edge.arguments, other.arguments), excludes);
    });
  });
}

/// One monitor as an object.
class Embedded {
public:
  Embedded(const Monitor& monitor, Builder& builder)
      : monitor_(monitor), builder_(builder), deleted_(Population(builder.model()).deleted) {
    Model& model = builder.model();
    const Origin origin{monitor.origin.place};
    const Id object = builder.addSingleton(monitor.name, origin);
    state_ = builder.addField(object, "state", builder.addEnumeration(monitor.name + " state", monitor.states), origin);
    for (const Parameter& parameter : monitor.parameters) {
      if (parameter.sort.isUnbounded() || monitor.kind != Monitor::Kind::Never) {
        throw Error(code::unsupported, origin.place,
                    "the parameter " + inQuotes(parameter.name) + " of " + inQuotes(monitor.name) +
                        " cannot be guessed");
      }
      arguments_.push_back(builder.addField(object, parameter.name, parameter.sort, origin));
      model.fields.back().arbitrary = true;
    }
    if (llvm::any_of(monitor.edges, [](const Monitor::Edge& edge) { return edge.event.empty(); })) {
      isDue_ = builder.addField(object, "has yet to look", Sort::boolean(), origin);
      model.fields.back().initial = Value(true);
    }
  }

  const std::vector<Expr>& arguments() const { return arguments_; }

  Expr isMarked() const {
    const auto isIn = [&](Id state) { return equal(state_, constant(state)); };
    return anyOf(mapToVector(monitor_.marked, isIn)) && bound(monitor_.condition);
  }

  /// That it has read the current state, as far as it must, and does not exclude the run.
  Expr isSettled() const {
    const Expr hasLooked = onlyAdvances(monitor_) ? Expr() : !isDue_;
    return monitor_.kind == Monitor::Kind::Assume ? hasLooked && !isMarked() : hasLooked;
  }

  void readEvents(Rule& rule) const {
    Expr current = state_;
    for (const Event& event : rule.events) {
      std::vector<std::pair<const Monitor::Edge*, Expr>> matches;
      for (const Monitor::Edge& edge : monitor_.edges) {
        if (const Expr match = matching(edge, event); !match.isFalse()) {
          refuseNewObjects(rule, match);
          matches.emplace_back(&edge, match);
        }
      }
      if (!matches.empty()) {
        current = follow(matches, current, rule);
      }
    }
    if (current != state_) {
      assign(rule, state_, current);
    }
    if (!isDue_.isFalse()) {
      assign(rule, isDue_, Expr());
    }
  }

  void addOwnSteps() const {
    std::vector<Expr> stays = {isDue_};
    for (const Monitor::Edge& edge : monitor_.edges) {
      if (edge.event.empty()) {
        const Expr isTaken = equal(state_, constant(edge.from)) && bound(edge.guard);
        addStep(monitor_.states[edge.to], isDue_ && isTaken, constant(edge.to));
        stays.push_back(!isTaken);
      }
    }
    if (!onlyAdvances(monitor_) && !isDue_.isFalse()) {
      addStep("stays", allOf(stays), state_);
    }
  }

private:
  Expr constant(Id state) const { return Expr::constant(EnumMember{state_.sort().id, state}); }

  Expr bound(Expr expr) const {
    for (const auto& [parameter, argument] : llvm::zip(monitor_.parameters, arguments_)) {
      expr = withVariable(expr, parameter.name, argument);
    }
    return expr;
  }

  /// The match becomes part of the guard, which cannot name what the step makes.
  void refuseNewObjects(const Rule& rule, const Expr& match) const {
    for (const Effect& effect : rule.effects) {
      const auto isMade = [&](const Expr& node) { return node.is(Op::Variable) && node.name() == effect.name; };
      if (effect.creates() && match.contains(isMade)) {
        throw Error(code::unsupported, monitor_.origin.place,
                    inQuotes(monitor_.name) + " waits for an object that is being made; run bind-monitors first");
      }
    }
  }

  /// The name of a deleted object reads as null, but in a pattern it still means that object.
  Expr fits(const Expr& argument, const Expr& pattern) const {
    const Sort& sort = argument.sort();
    if (!pattern.isConstant() || !sort.is(Sort::Kind::Ref) || !deleted_.contains(sort.id)) {
      return equal(argument, bound(pattern));
    }
    const Expr object = Expr::variable("object in the pattern", sort);
    const auto some = [&](const Expr& body) { return Expr::quantifier(Op::Exists, object.name(), sort.id, body); };
    if (pattern.value().object() != none) {
      return some(equal(object, pattern) && equal(object, argument));
    }
    const bool mayBeName = argument.isConstant() || argument.is(Op::IfThenElse);
    return mayBeName ? !some(equal(object, argument)) : equal(argument, pattern);
  }

  Expr matching(const Monitor::Edge& edge, const Event& event) const {
    if (edge.event.empty() || !edge.mayMatch(event)) {
      return Expr::boolean(false);
    }
    if (readsState(edge.guard)) {
      throw Error(code::unsupported, monitor_.origin.place,
                  "an edge of " + inQuotes(monitor_.name) + " waits for an event and reads the state after it");
    }
    Expr match = event.condition && bound(edge.guard);
    for (const auto& [pattern, argument] : llvm::zip(edge.arguments, event.arguments)) {
      if (pattern) {
        match = match &&
                (pattern->sort().comparableWith(argument.sort()) ? fits(argument, *pattern) : Expr::boolean(false));
      }
    }
    return match;
  }

  Expr follow(const std::vector<std::pair<const Monitor::Edge*, Expr>>& matches, const Expr& current,
              Rule& rule) const {
    Expr next = addParameter(rule, {monitor_.name + " goes to", state_.sort()});
    std::vector<Expr> ways;
    for (Id state = 0; state < countOf(monitor_.states); ++state) {
      Expr stays = equal(current, constant(state)) && equal(next, constant(state));
      for (const auto& [edge, match] : matches) {
        if (edge->from == state) {
          ways.push_back(equal(current, constant(state)) && equal(next, constant(edge->to)) && match);
          stays = stays && !match;
        }
      }
      ways.push_back(stays);
    }
    rule.guard = rule.guard && anyOf(ways);
    markChoices(rule);
    return next;
  }

  /// An assumption excludes a run if any of its paths does, and only one is followed.
  void markChoices(Rule& rule) const {
    if (monitor_.kind == Monitor::Kind::Assume &&
        (rule.approximate.empty() || rule.approximate.kind == Approximation::Kind::Return) && hasChoices(monitor_)) {
      rule.approximate = "only one path of the assumption " + inQuotes(monitor_.name) + " is followed";
    }
  }

  void addStep(const std::string& name, const Expr& guard, const Expr& next) const {
    Rule rule{.name = monitor_.name + " " + name,
              .guard = guard,
              .effects = {Effect::assign(state_, next), Effect::assign(isDue_, Expr::boolean(false))},
              .origin = {monitor_.origin.place}};
    markChoices(rule);
    builder_.addRule(std::move(rule));
  }

  const Monitor& monitor_;
  Builder& builder_;
  /// The classes whose objects can be deleted.
  std::set<Id> deleted_;
  Expr state_;
  /// Whether the model has moved since the monitor last read a state.
  Expr isDue_ = Expr::boolean(false);
  std::vector<Expr> arguments_;
};

bool hasOneStart(const Model& model) {
  return Features(model).use(Feature::ArbitraryStart) == nullptr && Interpreter(model).start({});
}

Formula restated(const Model& model, const Query& query, const std::vector<Embedded>& monitors, const Expr& isSettled) {
  const std::optional<Reachability> problem = reachabilityOf(model, query);
  if (!problem && asksOnlyAboutStates(model, query)) {
    return std::get<FairFormula>(query.claim).formula.rewrite([&](const Formula& part) {
      return part.is<Ctl>() ? Formula::apply(part.op(), {part.is(EF) ? part[0] && isSettled : part[0] || !isSettled})
                            : part;
    });
  }
  // Some run is one from every initial state only if there is exactly one.
  if (!problem || problem->isAboutEnds() || (problem->seeksGoals() && !hasOneStart(model))) {
    throw Error(code::unsupported, query.origin.place, inQuotes(query.name) + " is not about what can be reached");
  }
  std::vector<Formula> parts;
  for (const Reachability::Target& target : problem->targets) {
    const Expr isHit = problem->monitor != none ? monitors[problem->monitor].isMarked() : target.condition;
    const Expr isAvoided = problem->monitor != none ? !(isHit && isSettled) : !isHit || !isSettled;
    parts.push_back(problem->seeksGoals() ? Formula::apply(EF, {isHit && isSettled}) : Formula::apply(AG, {isAvoided}));
  }
  return Formula::all(parts);
}

struct EmbeddingRecord {
  /// The one monitor that has parameters, and the fields that hold them.
  Id monitor = none;
  std::vector<Expr> arguments;

  Trace lift(Trace trace, Id statics) const {
    trace.monitor = monitor;
    for (const Expr& argument : arguments) {
      const auto given =
          llvm::find_if(trace.start, [&](const auto& entry) { return entry.first.field == argument.id(); });
      trace.monitorArguments.push_back(given != trace.start.end() ? given->second : Value::defaultOf(argument.sort()));
    }
    std::erase_if(trace.start, [&](const auto& entry) { return entry.first.object >= statics; });
    return trace;
  }
};

} // namespace

Transformed embedMonitors(const Model& model) {
  Model after = model;
  Builder builder(after);
  std::vector<Embedded> monitors;
  EmbeddingRecord record;
  Expr isSettled;
  for (const Monitor& monitor : model.monitors) {
    isSettled = isSettled && monitors.emplace_back(monitor, builder).isSettled();
    if (!monitor.parameters.empty() && record.monitor != none) {
      throw Error(code::unsupported, monitor.origin.place, "only one monitor at a time may have parameters");
    }
    if (!monitor.parameters.empty()) {
      record = {countOf(monitors) - 1, monitors.back().arguments()};
    }
  }
  for (Rule& rule : after.rules) {
    rule.guard = rule.guard && isSettled;
    if (!rule.marksBound()) {
      for (const Embedded& monitor : monitors) {
        monitor.readEvents(rule);
      }
    }
  }
  for (const Embedded& monitor : monitors) {
    monitor.addOwnSteps();
  }
  for (Query& query : after.queries) {
    query = {.name = query.name,
             .claim = FairFormula{restated(model, query, monitors, isSettled)},
             .origin = query.origin,
             .isBuiltIn = query.isBuiltIn};
  }
  after.monitors.clear();
  if (hasOneStart(model)) {
    after.initially = {}; // Engines show a run to a goal only where the start is not in question.
  }
  // It did not apply to the monitors, and would to the formulas that they have become.
  after.fairness.clear();
  Lift lift = [record, statics = countOf(model.objects), renumber = renumbering(model, after)](const Trace& trace) {
    return renumber(record.lift(trace, statics));
  };
  return {std::move(after), std::move(lift)};
}

} // namespace lowerc::passes

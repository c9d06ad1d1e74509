#include "backends/flat/searches.h"

#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"
#include "ir/logic/formulas.h"
#include "ir/semantics/replay.h"

namespace lowerc::backends {

using namespace ir;

namespace {

std::string valuesIn(const Model& model, const State& state, const std::vector<Cell>& cells) {
  constexpr std::size_t mostShown = 12;
  const ExprPrinter print(model, ExprPrinter::Names::Source);
  std::vector<std::string> parts;
  for (const Cell& cell : cells) {
    if (cell.field != none && parts.size() < mostShown) {
      parts.push_back(print(model.read(cell)) + " = " + print.value(evaluate(model, state, model.read(cell))));
    }
  }
  return parts.empty() ? "" : ", where " + join(parts, ", ") + (cells.size() > mostShown ? ", ..." : "");
}

/// A conjunct of the guard that is false whatever the parameters are.
std::optional<Expr> unmetCondition(const Model& model, const State& state, const Expr& guard) {
  for (const Expr& conjunct : guard.conjuncts()) {
    const bool readsParameter = conjunct.contains([](const Expr& node) { return node.is(Op::Variable); });
    if (!readsParameter && !evaluate(model, state, conjunct).truth()) {
      return conjunct;
    }
  }
  return std::nullopt;
}

Expr conditionIn(const FlatModel& flat, const Reachability& problem, const Reachability::Target& target) {
  using enum Reachability::Target::Kind;
  switch (target.kind) {
  case Deadlock:
    return !flat.final && !flat.isAtBound();
  case Marked:
    return flat.monitors.at(problem.monitor).marked;
  case Offending:
    return flat.monitors.at(problem.monitor).offending;
  case UnmarkedEnd:
    return !flat.monitors.at(problem.monitor).marked && !flat.isAtBound();
  case Condition:
    break;
  }
  return flat.grounding.ground(target.condition);
}

} // namespace

std::vector<FlatTarget> targetsIn(const FlatModel& flat, const Reachability& problem) {
  return mapToVector(problem.targets, [&](const Reachability::Target& target) {
    return FlatTarget{conditionIn(flat, problem, target), target.isEnd()};
  });
}

bool listsViolations(const Model& model, const Query& query) {
  return query.monitor() != none && model.monitors[query.monitor()].listsViolations() && !model.hasAssumptions();
}

std::vector<std::vector<Id>> splitIntoSearches(const Model& model) {
  std::vector<std::vector<Id>> searches(1);
  for (Id id = 0; id < countOf(model.queries); ++id) {
    const Query& query = model.queries[id];
    const Monitor* monitor = query.monitor() != none ? &model.monitors[query.monitor()] : nullptr;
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

bool wantsWitness(const Query& query) {
  const auto* fair = std::get_if<FairFormula>(&query.claim);
  return !query.isProbe && !query.isBuiltIn && fair != nullptr && claimsSomeRun(fair->formula);
}

void warnOfOverflow(const FlatModel& flat, Id rule, Id variable, Warnings& warnings) {
  const Model& model = flat.model();
  if (variable == none) {
    warnings.add(code::outOfRange, model.rules[rule].origin.place,
                 "rule " + inQuotes(model.rules[rule].name) +
                     " can assign a value out of range, and then gives no step");
    return;
  }
  const Field& field = model.fields[flat.variables()[variable].cell.field];
  warnings.add(code::outOfRange, field.origin.place,
               inQuotes(flat.grounding.nameOf(variable)) + " can be assigned what is no whole number within " +
                   ExprPrinter(model).sort(field.sort) + ", and then there is no step");
}

void warnOfDeadlock(const Model& model, const Trace& trace, Warnings& warnings) {
  if (llvm::any_of(warnings.all(), [](const Diagnostic& each) { return each.code == code::deadlock; })) {
    return;
  }
  const std::optional<Run> run = replay(model, trace);
  if (!run) {
    throw Error(code::internal, {}, "the run to a state without steps could not be replayed");
  }
  const State& end = run->stateAfter(run->steps.size());
  std::vector<Cell> cells;
  for (Id object = 0; object < countOf(model.objects); ++object) {
    llvm::append_range(cells, model.cellsOf(object));
  }
  Place place;
  std::string what = "there is no step";
  // An agent is to blame only if there is no other step than the joint one.
  if (model.rules.size() == 1 && model.rules.front().isJoint) {
    const Rule& rule = model.rules.front();
    const std::vector<std::vector<Value>> allowed = Interpreter(model).allowedArguments(end, rule);
    const auto empty = llvm::find_if(allowed, std::mem_fn(&std::vector<Value>::empty));
    if (empty != allowed.end()) {
      const Id chooser = rule.parameters[empty - allowed.begin()].chooser;
      const Agent& agent = model.agents[chooser == none ? rule.agent : chooser];
      place = agent.origin.place;
      what = inQuotes(agent.name) + " has no allowed action";
      if (!agent.observesAll) {
        cells = agent.observes;
      }
    } else if (const std::optional<Expr> unmet = unmetCondition(model, end, rule.guard)) {
      what = "some agent has no allowed action, since " + ExprPrinter(model, ExprPrinter::Names::Source)(*unmet) +
             " is false";
    }
  }
  const std::size_t length = trace.steps.size();
  const std::string when =
      length == 0 ? "at the start" : "after " + std::to_string(length) + (length == 1 ? " step" : " steps");
  warnings.add(code::deadlock, place,
               "a run can halt: " + when + " " + what + valuesIn(model, end, cells) +
                   "; AX and AF hold of anything there, and LTL and fairness ignore such runs");
}

void warnOfNoStart(Warnings& warnings) {
  warnings.add(code::noInitialState, {}, "no state meets the initial condition, so the model has no run");
}

Expr haltsEarly(const FlatModel& flat) {
  // Where nothing has a location, nothing says that the model has ended.
  return Expr::boolean(flat.model().haltsWhenStuck) && (flat.final.isTrue() ? Expr() : !flat.final);
}

} // namespace lowerc::backends

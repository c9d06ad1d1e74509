#include "backends/emitters/alloy/machine.h"
#include "backends/emitters/alloy/normaliser.h"
#include "ir/analysis/features.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"
#include "ir/logic/problem.h"

namespace lowerc::backends::alloy {

using namespace ir;

namespace {

Expr matchOf(const Monitor::Edge& edge, const Event& event, Normaliser& normalise) {
  Expr match = event.condition;
  for (std::size_t index = 0; index < edge.arguments.size(); ++index) {
    if (const std::optional<Expr>& pattern = edge.arguments[index]) {
      const Expr wanted = normalise(*pattern);
      const Expr& argument = event.arguments[index];
      match = match && (wanted.sort().comparableWith(argument.sort()) ? equal(argument, wanted) : Expr::boolean(false));
    }
  }
  return match;
}

void addEventEdges(const Machine& machine, const Monitor::Edge& edge, Normaliser& normalise, Watcher& watcher) {
  const Expr guard = normalise(edge.guard);
  for (Id action = 0; action < countOf(machine.actions); ++action) {
    const std::vector<Event>& events = machine.actions[action].events;
    for (Id position = 0; position < countOf(events); ++position) {
      if (!edge.mayMatch(events[position])) {
        continue;
      }
      if (const Expr match = matchOf(edge, events[position], normalise); !match.isFalse()) {
        watcher.onEvents[position].push_back({edge.from, edge.to, action, match, guard});
      }
    }
  }
}

Watcher watcherOf(Machine& machine, const Monitor& monitor) {
  Normaliser normalise(machine);
  Watcher watcher{&monitor};
  for (const Parameter& parameter : monitor.parameters) {
    watcher.parameters.push_back(normalise.declare(parameter.name, parameter.sort));
    watcher.domain = watcher.domain && inRange(watcher.parameters.back(), parameter.sort);
  }
  watcher.condition = normalise(monitor.condition);
  for (const Monitor::Edge& edge : monitor.edges) {
    if (edge.event.empty()) {
      watcher.onStates.push_back({edge.from, edge.to, none, Expr(), normalise(edge.guard)});
    } else {
      addEventEdges(machine, edge, normalise, watcher);
    }
  }
  return watcher;
}

Id watch(Machine& machine, const Monitor& monitor) {
  for (Id id = 0; id < countOf(machine.watchers); ++id) {
    if (machine.watchers[id].monitor == &monitor) {
      return id;
    }
  }
  return append(machine.watchers, locatedAt(monitor.origin.place, [&] { return watcherOf(machine, monitor); }));
}

/// What one conjunct of a formula asks, if a single run can answer it.
std::optional<Command> commandFor(const Formula& part) {
  if (part.isAtom()) {
    return Command{Command::Kind::AtStart, part.condition()};
  }
  const bool isNegated = part.is(Connective::Not);
  const Formula& modal = isNegated ? part[0] : part;
  if (!modal.isPlain(EF) && !modal.isPlain(AG)) {
    return std::nullopt;
  }
  const Expr& condition = modal[0].condition();
  return Command{modal.is(EF) != isNegated ? Command::Kind::Goal : Command::Kind::Invariant,
                 isNegated ? !condition : condition};
}

void ask(Machine& machine, const Query& query, Command command) {
  for (Command& known : machine.commands) {
    if (known.kind == command.kind && known.condition == command.condition && known.watcher == command.watcher) {
      addOnce(known.properties, query.name);
      return;
    }
  }
  if (command.name.empty()) {
    command.name = query.name;
  }
  command.properties = {query.name};
  command.place = query.origin.place;
  machine.commands.push_back(std::move(command));
}

/// Returns why the formula cannot be asked, or nothing.
std::string askFormula(Machine& machine, const Query& query, bool hasManyStarts) {
  const auto [formula, fairness] = fairFormulaOf(machine.model, query);
  if (!fairness.empty()) {
    return "it is judged under fairness conditions";
  }
  const std::vector<Formula> parts = formula.isAtom() ? std::vector{formula} : formula.conjuncts();
  std::vector<Command> commands;
  for (const Formula& part : parts) {
    std::optional<Command> command = commandFor(part);
    if (!command) {
      return "it is no conjunction of AG p, EF p and conditions on the start";
    }
    if (command->kind == Command::Kind::Goal && hasManyStarts) {
      return "EF must hold at each of several initial states";
    }
    if (parts.size() > 1 && command->condition.is(Op::Predicate)) {
      command->name = machine.model.predicates[command->condition.id()].name;
    }
    command->condition = Normaliser(machine)(command->condition);
    commands.push_back(std::move(*command));
  }
  for (Command& command : commands) {
    ask(machine, query, std::move(command));
  }
  return "";
}

} // namespace

void addCommands(Machine& machine, Warnings& warnings) {
  const Model& model = machine.model;
  for (const Monitor& monitor : model.monitors) {
    if (monitor.kind == Monitor::Kind::Assume) {
      watch(machine, monitor);
    }
  }
  const bool hasManyStarts = Features(model).use(Feature::ArbitraryStart) != nullptr;
  for (const Query& query : model.queries) {
    match(
        query.claim, [&](DeadlockFreedom) { ask(machine, query, {Command::Kind::DeadlockFree}); },
        [&](MonitorClaim claim) {
          ask(machine, query, {Command::Kind::Monitor, Expr(), watch(machine, model.monitors[claim.monitor])});
        },
        [&](const FairFormula&) {
          const std::string obstacle =
              locatedAt(query.origin.place, [&] { return askFormula(machine, query, hasManyStarts); });
          if (!obstacle.empty()) {
            warnings.add(code::omittedProperty, query.origin.place,
                         "Alloy has no command for " + inQuotes(query.name) + ": " + obstacle);
          }
        });
  }
}

} // namespace lowerc::backends::alloy

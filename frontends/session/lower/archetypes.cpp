#include "frontends/session/lower/lowering.h"
#include "ir/core/ranges.h"

namespace lowerc::session {

using namespace ir;

namespace {

void lowerMove(System& system, Operations& operations, Id archetype, const AgentMove& move) {
  const AgentKind& kind = system.archetypes[archetype];
  const Arrow& arrow = move.arrow;
  const Expr self = Expr::variable("self", Sort::ref(kind.owner));
  Scope scope(system);
  scope.bindOwn(self, archetype);
  const Name label{arrow.from.front().text + " to " + arrow.to.text, arrow.from.front().place};
  Rule rule{.name = kind.name + " " + label.text,
            .parameters = {{self.name(), self.sort()}},
            .agentParameter = 0,
            .guard = kind.blocked == none ? Expr() : !system.read(self, kind.blocked),
            .origin = system.originOf("move", label, kind.origin.element)};
  rule.guard = rule.guard && scope.condition(arrow.guard).certain;
  const auto mayWrite = [&](const Names& target) {
    if (target.size() == 1 && !kind.slots.contains(target.front().text)) {
      throw Error(code::invalidModel, target.front().place, "an agent assigns only to its own variables");
    }
  };
  scope.assign(arrow.assignments, mayWrite, rule);
  operations.lower(move.operation, archetype, self, rule);
  addTransitions(system, kind, arrow, self, rule);
}

} // namespace

void lowerArchetypes(System& system) {
  Operations operations(system);
  for (Id id = 0; id < countOf(system.archetypes); ++id) {
    const Archetype& archetype = system.syntax.archetypes[id];
    for (const AgentMove& move : archetype.moves) {
      lowerMove(system, operations, id, move);
    }
    warnOfUnreached(system, system.archetypes[id], archetype.states, mapToVector(archetype.moves, &AgentMove::arrow));
  }
}

} // namespace lowerc::session

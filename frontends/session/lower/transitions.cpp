// What the automata of archetypes and protocols have in common.
#include "frontends/session/lower/lowering.h"
#include "ir/core/ranges.h"

namespace lowerc::session {

using namespace ir;

void addTransitions(System& system, const StateMachine& machine, const Arrow& arrow, const Expr& mover,
                    const Rule& rule) {
  for (const Name& from : arrow.from) {
    Rule each = rule;
    each.moves.push_back({mover, machine.states.at(from), machine.states.at(arrow.to)});
    system.model.classes[machine.owner].locations[machine.states.at(from)].final = false;
    system.builder.addRule(std::move(each));
  }
}

void warnOfUnreached(const System& system, const StateMachine& machine, const Names& states,
                     const std::vector<Arrow>& arrows) {
  std::set<Id> reached = {0};
  for (const Id object : system.model.objectsOf(machine.owner)) {
    reached.insert(system.model.objects[object].location);
  }
  for (std::size_t before = 0; std::exchange(before, reached.size()) != reached.size();) {
    for (const Arrow& arrow : arrows) {
      for (const Name& from : arrow.from) {
        if (reached.contains(machine.states.at(from))) {
          reached.insert(machine.states.at(arrow.to));
        }
      }
    }
  }
  for (const Name& state : states) {
    if (!reached.contains(machine.states.at(state))) {
      system.warnings.add(code::unreachableState, state.place,
                          "nothing leads from " + inQuotes(states.front().text) + " to " + inQuotes(state.text));
    }
  }
}

Expr isAtOneOf(const StateMachine& machine, const Expr& object, const Names& states) {
  const auto isAt = [&](const Name& state) { return Expr::at(object, machine.states.at(state)); };
  return states.empty() ? Expr() : anyOf(mapToVector(states, isAt));
}

} // namespace lowerc::session

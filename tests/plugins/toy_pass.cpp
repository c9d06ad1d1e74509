// A pass in one file. It removes the rules that only stay where they are.
#include "tests/plugins/toys.h"

namespace lowerc::test {
namespace {

passes::Transformed dropSelfLoops(const ir::Model& model, const passes::Bounds& /*bounds*/) {
  ir::Model smaller = model;
  smaller.rules.clear();
  std::vector<ir::Id> kept;
  for (const ir::Id id : ir::idsOf(model.rules)) {
    const ir::Rule& rule = model.rules[id];
    const bool staysPut = rule.moves.size() == 1 && rule.moves[0].from == rule.moves[0].to;
    if (!staysPut || !rule.effects.empty() || !model.monitors.empty()) {
      smaller.rules.push_back(rule);
      kept.push_back(id);
    }
  }
  return {std::move(smaller), [kept](ir::Trace trace) {
            for (ir::Step& step : trace.steps) {
              step.rule = kept[step.rule];
            }
            return trace;
          }};
}

} // namespace

/// A state that loses its only step becomes an end, so the pass preserves nothing but what can be reached.
passes::Pass toyPass() {
  return {.name = "drop-self-loops",
          .summary = "removes the rules that change nothing",
          .run = dropSelfLoops,
          .role = passes::Pass::Role::Optimising};
}

} // namespace lowerc::test

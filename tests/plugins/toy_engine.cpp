// An engine in one file: a depth-first search on the reference interpreter, for invariants.
#include "backends/common/budget.h"
#include "ir/logic/problem.h"
#include "ir/semantics/interpreter.h"
#include "tests/plugins/toys.h"

namespace lowerc::test {
namespace {

backends::Answer searchDepthFirst(const ir::Model& model, const ir::Expr& forbidden,
                                  const backends::Resources& resources) {
  const ir::Interpreter interpreter(model);
  std::vector<std::pair<ir::State, ir::Trace>> stack = {{interpreter.initialStates().front(), {}}};
  std::set<ir::State> seen = {stack.front().first};
  while (!stack.empty()) {
    backends::checkBudget(resources, 0);
    const auto [state, trace] = std::move(stack.back());
    stack.pop_back();
    if (ir::evaluate(model, state, forbidden) == ir::Value(true)) {
      return {.resolution = backends::Resolution::Refuted, .trace = trace};
    }
    for (const ir::Outcome& next : interpreter.successors(state)) {
      if (seen.insert(next.state).second) {
        stack.emplace_back(next.state, trace).second.steps.push_back(next.step);
      }
    }
  }
  return {.resolution = backends::Resolution::Proved};
}

backends::Solution checkInvariants(const ir::Model& model, const backends::Settings& settings,
                                   ir::Warnings& /*warnings*/) {
  backends::Solution solution;
  for (const ir::Query& query : model.queries) {
    const std::optional<ir::Reachability> problem = ir::reachabilityOf(model, query);
    const ir::Expr* forbidden = problem ? problem->forbidden() : nullptr;
    solution.answers.push_back(forbidden != nullptr ? searchDepthFirst(model, *forbidden, settings.resources)
                                                    : backends::Answer());
  }
  return solution;
}

} // namespace

/// It accepts no optional feature of a model, and no aspect of a query.
backends::Engine toyEngine() {
  return {.name = "depth-first", .summary = "depth-first search for invariants", .run = checkInvariants};
}

} // namespace lowerc::test

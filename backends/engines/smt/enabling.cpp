// A real choice is given a value that works in some state, or the field that it is compared with. An approximate
// parameter stays an unknown, so that a proof has to hold for each of its values.
#include "backends/engines/smt/concrete_values.h"
#include "backends/engines/smt/progress.h"
#include "ir/core/expr.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

const Expr& Enabling::conditionOf(Id rule) {
  const auto [entry, isNew] = conditions_.try_emplace(rule, Expr::boolean(false));
  if (!isNew) {
    return entry->second;
  }
  const Expr condition = enablingOf(model_, model_.rules[rule]);
  const std::set<std::string> read = freeVariablesOf(condition);
  const auto needsValue = [&](const Parameter& each) {
    return each.approximate.empty() && (read.contains(each.name) || each.sort.is(Sort::Kind::Ref));
  };
  if (llvm::none_of(model_.rules[rule].parameters, needsValue)) {
    return entry->second = condition;
  }
  try {
    Solver solver(context_, model_, &strings_, resources_);
    solver.rounding().ignore();
    Machine machine(solver);
    const Successor next = machine.step(machine.any(), {rule});
    if (solveInNumerals(solver, {solver.named(next.canFire)}, next.firings, false)) {
      const Step step = machine.stepOf(next.firings.front());
      entry->second = instanceOf(model_, step, false, true) || instanceOf(model_, step, true, true);
    }
  } catch (const Undecided&) {
    return entry->second; // No values are known with which it fires.
  }
  return entry->second;
}

z3::expr Enabling::mayBeStuck(Solver& solver, const SymbolicState& state, const std::vector<ControlGraph::Edge>& edges,
                              const z3::expr& matters, bool ifApproximate) {
  // Rules that leave the same locations mean the same value by parameters with the same name and reason.
  using Sources = std::set<std::pair<Id, Id>>;
  std::map<std::tuple<Sources, std::string, std::string>, std::pair<Sort, z3::expr>> unknowns;
  z3::expr_vector ways(context_);
  for (const ControlGraph::Edge& edge : edges) {
    const Rule& rule = model_.rules[edge.rule];
    if (!rule.approximate.empty() && !ifApproximate) {
      continue;
    }
    Sources sources;
    for (const Move& move : rule.moves) {
      sources.emplace(move.object.value().object(), move.from);
    }
    Scope scope{.matters = matters};
    for (const Parameter& parameter : rule.parameters) {
      if (!parameter.approximate.empty()) {
        const z3::expr own = solver.fresh(parameter.sort);
        const auto& [sort, shared] =
            unknowns.try_emplace({sources, parameter.name, parameter.approximate.reason}, parameter.sort, own)
                .first->second;
        scope.values.emplace(parameter.name, sort == parameter.sort ? shared : own);
      }
    }
    ways.push_back(solver.translate(conditionOf(edge.rule), state, scope));
  }
  return !z3::mk_or(ways);
}

} // namespace lowerc::backends::smt

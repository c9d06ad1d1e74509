#include "backends/engines/smt/target.h"

#include "ir/analysis/population.h"
#include "ir/analysis/subterms.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/logic/problem.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

Model simplifiedForSmt(Model model) {
  const std::set<Id> assigned = EffectSummary(model).assigned;
  const auto folded = [&](const Expr& node) {
    const bool isFixed = node.is(Op::Field) && namedObject(node[0]) != none && !assigned.contains(node.id());
    const std::optional<Value> value =
        isFixed ? model.initialValue({node[0].value().object(), node.id()}) : std::nullopt;
    return value ? Expr::constant(*value, node.sort()) : node;
  };
  forEachExpr(model, [&](Expr& expr, const Place& /*place*/) { expr = model.expandPredicates(expr).rewrite(folded); });
  return model;
}

std::vector<Target> targetsOf(const Model& model, const Query& query) {
  const auto problem = std::get<Reachability>(problemOf(model, query));
  std::vector<Target> targets;
  for (const Reachability::Target& target : problem.targets) {
    using enum Reachability::Target::Kind;
    switch (target.kind) {
    case Condition:
      targets.push_back({Target::Kind::Condition, model.expandPredicates(target.condition)});
      break;
    case Deadlock:
      targets.push_back({Target::Kind::Deadlock});
      break;
    case Marked:
      targets.push_back({Target::Kind::Marked, {}, problem.monitor});
      break;
    case Offending:
      break; // A bad end includes it.
    case UnmarkedEnd:
      targets.push_back({Target::Kind::BadEnd, {}, problem.monitor});
      break;
    }
  }
  return targets;
}

std::vector<Target> sitesOf(const Model& model, const Query& query) {
  if (query.monitor() == none || !model.monitors[query.monitor()].listsViolations()) {
    return targetsOf(model, query);
  }
  std::vector<Target> targets;
  const std::vector<Monitor::Edge>& edges = model.monitors[query.monitor()].edges;
  for (Id index = 0; index < countOf(edges); ++index) {
    const Monitor::Edge& edge = edges[index];
    if (edge.event.empty()) {
      targets.push_back({.condition = edge.guard, .edge = index});
      continue;
    }
    const auto mayOffend = [&](const Rule& rule) {
      return llvm::any_of(rule.events, [&](const Event& event) { return edge.mayMatch(event); });
    };
    for (const Id rule : rulesWhere(model, mayOffend)) {
      targets.push_back({Target::Kind::Violation, {}, query.monitor(), index, rule});
    }
  }
  return targets;
}

std::vector<Id> rulesWhere(const Model& model, const std::function<bool(const Rule&)>& test) {
  return filterToVector(idsOf(model.rules), [&](Id rule) { return test(model.rules[rule]); });
}

z3::expr isIn(Machine& machine, const SymbolicState& state, const Target& target, const std::vector<Expr>& progress) {
  const auto holds = [&](const Expr& condition) { return machine.solver().translate(condition, state); };
  return isIn(machine, state, target, holds, [&] { return holds(!anyOf(progress)); });
}

z3::expr isIn(Machine& machine, const SymbolicState& state, const Target& target,
              const std::function<z3::expr(const Expr&)>& holds, const std::function<z3::expr()>& mayBeStuck) {
  const Model& model = machine.solver().model();
  switch (target.kind) {
  case Target::Kind::Condition:
    return holds(target.condition);
  case Target::Kind::Marked:
    return machine.isMarked(state, target.monitor);
  case Target::Kind::Deadlock:
    return holds(!model.allFinal()) && mayBeStuck();
  case Target::Kind::BadEnd:
    return machine.isInOneOf(state, target.monitor, model.monitors[target.monitor].offending) ||
           (mayBeStuck() && !machine.isMarked(state, target.monitor));
  default:
    return machine.step(state, rulesWhere(model, &Rule::marksBound)).canFire;
  }
}

} // namespace lowerc::backends::smt

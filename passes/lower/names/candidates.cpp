#include "passes/lower/names/monitor_parameters.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Whether its parameters of that sort are only tested for equality, with one another and with constants.
bool isOnlyEquated(const Expr& expr, const Sort& sort) {
  const auto isParameter = [&](const Expr& node) { return node.is(Op::Variable) && node.sort() == sort; };
  if (isEquality(expr.op()) &&
      llvm::all_of(expr.operands(), [&](const Expr& side) { return side.isConstant() || isParameter(side); })) {
    return true;
  }
  return !isParameter(expr) &&
         llvm::all_of(expr.operands(), [&](const Expr& operand) { return isOnlyEquated(operand, sort); });
}

} // namespace

void forEachWatchedArgument(const Model& model, const Monitor& monitor, const Sort& sort,
                            const std::function<void(const Expr&, Id)>& see) {
  for (const Monitor::Edge& edge : monitor.edges) {
    for (std::size_t position = 0; position < edge.arguments.size(); ++position) {
      const std::optional<Expr>& pattern = edge.arguments[position];
      for (Id rule = 0; pattern && pattern->is(Op::Variable) && pattern->sort() == sort && rule < countOf(model.rules);
           ++rule) {
        for (const Event& event : model.rules[rule].events) {
          if (edge.mayMatch(event) && event.arguments[position].sort() == sort) {
            see(event.arguments[position], rule);
          }
        }
      }
    }
  }
}

std::optional<Candidates> candidatesFor(const Model& model, const FreshNames& fresh, const Monitor& monitor,
                                        const Parameter& parameter) {
  const Sort& sort = parameter.sort;
  if (!fresh.isFresh(sort) && !sort.is(Sort::Kind::String)) {
    return std::nullopt;
  }
  bool canBeListed = isOnlyEquated(monitor.condition, sort);
  std::set<Value> named;
  const auto addConstant = [&](const Expr& node) {
    if (node.isConstant() && node.sort() == sort && node.value() != Value(ObjectRef{})) {
      named.insert(node.value());
    }
  };
  monitor.condition.visit(addConstant);
  for (const Monitor::Edge& edge : monitor.edges) {
    canBeListed = canBeListed && isOnlyEquated(edge.guard, sort);
    edge.guard.visit(addConstant);
  }
  bool mayBeAnyStatic = false;
  forEachWatchedArgument(model, monitor, sort, [&](const Expr& argument, Id rule) {
    canBeListed = canBeListed && (argument.isConstant() || fresh.isFresh(sort));
    addConstant(argument);
    mayBeAnyStatic = mayBeAnyStatic || argument.is(Op::IfThenElse) ||
                     (fresh.isFresh(sort) && llvm::any_of(fresh.familiesOf(argument, rule),
                                                          [&](Id family) { return fresh.mayBeStatic(family); }));
  });
  Candidates candidates{fresh.isFresh(sort) && mayBeAnyStatic ? model.valuesOf(sort)
                                                              : std::vector(named.begin(), named.end())};
  for (const Parameter* earlier = monitor.parameters.data(); earlier != &parameter; ++earlier) {
    candidates.rank += earlier->sort == sort ? 1 : 0;
  }
  return canBeListed ? std::optional(candidates) : std::nullopt;
}

} // namespace lowerc::passes

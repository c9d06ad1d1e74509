// What the pass does about approximate parameters, which stand for a value that is not known.
#include "ir/analysis/rules.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/regex/conditions.h"
#include "passes/abstract/data/stages.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

void markAsApproximate(Rule& rule, const Parameter& parameter) {
  if (rule.approximate.empty() || rule.approximate.kind == Approximation::Kind::Return) {
    rule.approximate = parameter.approximate;
  }
}

/// Whether `read` occurs in `expr` other than within `except`.
bool occursOutside(const Expr& expr, const Expr& read, const Expr& except) {
  const auto occurs = [&](const Expr& operand) { return occursOutside(operand, read, except); };
  return expr != except && (expr == read || llvm::any_of(expr.operands(), occurs));
}

bool isReadOutside(const Rule& rule, const Expr& read, const Expr& except) {
  bool isRead = false;
  forEachRuleExpr(rule, [&](const Expr& expr) { isRead = isRead || occursOutside(expr, read, except); });
  return isRead;
}

bool isReadBeyondGuard(const Rule& rule, const Expr& read) {
  bool isRead = false;
  forEachRuleExpr(
      rule, [&](const Expr& expr) { isRead = isRead || (&expr != &rule.guard && occursOutside(expr, read, Expr())); });
  return isRead;
}

/// A place where the rule puts a valid example in the parameter's stead if that is not valid.
std::optional<Expr> validatedRead(const Rule& rule, Id index) {
  const Expr read = rule.parameters[index].expr();
  std::optional<Expr> found;
  const auto see = [&](const Expr& node) {
    if (node.is(Op::IfThenElse) && node[1] == read && node[2].isConstant() && node[2].value().fits(read.sort()) &&
        constrainedParameter(rule, node[0]) == index && replaced(node[0], read, node[2]).isTrue()) {
      found = node;
    }
    return found.has_value();
  };
  forEachRuleExpr(rule, [&](const Expr& expr) { expr.contains(see); });
  return found;
}

/// What the parts of the rule that read the parameter become for a value; nothing if a number outgrows its limit.
std::optional<std::vector<Expr>> partsGiven(const std::vector<Expr>& parts, const Expr& read, const Value& value) try {
  return mapToVector(parts, [&](const Expr& part) { return replaced(part, read, Expr::constant(value)); });
} catch (const Error&) {
  return std::nullopt;
}

/// Adds the distinct parts of `expr` that read `read`. A large condition is taken apart, since it repeats its tests.
void addPartsThatRead(const Expr& expr, const Expr& read, std::vector<Expr>& parts) {
  constexpr std::size_t largeCondition = 100;
  const bool isConnective = expr.is(Op::And) || expr.is(Op::Or) || expr.is(Op::Not) ||
                            (expr.is(Op::IfThenElse) && expr.sort().is(Sort::Kind::Bool));
  if (isConnective && expr.size() > largeCondition) {
    for (const Expr& operand : expr.operands()) {
      addPartsThatRead(operand, read, parts);
    }
  } else if (!llvm::is_contained(parts, expr) && occursOutside(expr, read, Expr())) {
    parts.push_back(expr);
  }
}

void dropAlikeValues(const Rule& rule, const Expr& read, std::vector<Value>& values) {
  std::vector<Expr> parts;
  forEachRuleExpr(rule, [&](const Expr& expr) { addPartsThatRead(expr, read, parts); });
  std::vector<std::vector<Expr>> seen;
  std::erase_if(values, [&](const Value& value) {
    std::optional<std::vector<Expr>> given = partsGiven(parts, read, value);
    const bool isKnown = given && llvm::is_contained(seen, *given);
    if (given && !isKnown) {
      seen.push_back(std::move(*given));
    }
    return isKnown;
  });
}

/// The condition with each test of `read` replaced by the outcome that favours `wanted`.
Expr favouring(const Expr& condition, const Expr& read, bool wanted) {
  if (!occursOutside(condition, read, Expr())) {
    return condition;
  }
  switch (condition.op()) {
  case Op::And:
  case Op::Or:
    return condition.mapOperands([&](const Expr& operand) { return favouring(operand, read, wanted); });
  case Op::Not:
    return !favouring(condition[0], read, !wanted);
  default:
    return Expr::boolean(wanted);
  }
}

/// The parameters, by position, in classes of those that conjuncts of the guard read together.
llvm::IntEqClasses tiedByGuard(const Rule& rule) {
  llvm::IntEqClasses classes(rule.parameters.size());
  for (const Expr& conjunct : rule.guard.conjuncts()) {
    const std::vector<Id> read = parametersIn(rule, conjunct);
    for (const Id index : read) {
      classes.join(read.front(), index);
    }
  }
  return classes;
}

} // namespace

void markWhereUnknownsMayNotFit(Rule& rule, Id firstGuess, const Expr& certain) {
  const auto mayFail = [&](const Expr& conjunct) { return !llvm::is_contained(certain.conjuncts(), conjunct); };
  for (Id index = 0; index < countOf(rule.parameters); ++index) {
    const Parameter& parameter = rule.parameters[index];
    if (parameter.approximate.empty()) {
      continue;
    }
    if (index >= firstGuess
            ? parameter.sort.is(Sort::Kind::Range)
            : parameter.sort.isUnbounded() && llvm::any_of(constraintOn(rule, index).conjuncts(), mayFail)) {
      markAsApproximate(rule, parameter);
    }
  }
}

Expr constrainUnknowns(Rule& rule) {
  Expr added;
  for (Id index = 0; index < countOf(rule.parameters); ++index) {
    const Expr read = rule.parameters[index].expr();
    if (rule.parameters[index].approximate.empty() || !read.sort().isUnbounded()) {
      continue;
    }
    if (const std::optional<Expr> validated = validatedRead(rule, index);
        validated && !isReadOutside(rule, read, *validated)) {
      forEachRuleExpr(rule, [&](Expr& expr) { expr = replaced(expr, *validated, read); });
      added = added && simplifyData((*validated)[0]);
    }
  }
  rule.guard = rule.guard && added;
  return added;
}

void dropAlikeUnknowns(const Model& model, DataCells& cells, std::vector<Domain>& domains) {
  for (Domain& domain : domains) {
    for (auto& [id, values] : domain.inputs) {
      const DataCells::Entry& cell = cells[id];
      if (cell.rule != none && values.size() > 1 &&
          !model.rules[cell.rule].parameters[cell.index].approximate.empty()) {
        dropAlikeValues(model.rules[cell.rule], model.rules[cell.rule].parameters[cell.index].expr(), values);
      }
    }
  }
}

void limitUnknownsInGuard(const Model& model, Rule& rule) {
  constexpr std::size_t mostInGuardAlone = 64;
  constexpr std::size_t mostTied = 256;
  const auto isLimited = [&](const Parameter& parameter) {
    return !parameter.approximate.empty() &&
           (parameter.sort.is(Sort::Kind::Bool) || parameter.sort.is(Sort::Kind::Enum));
  };
  if (llvm::none_of(rule.parameters, isLimited)) {
    return;
  }
  const llvm::IntEqClasses classes = tiedByGuard(rule);
  std::size_t inGuardAlone = 1;
  std::vector<std::size_t> tied(rule.parameters.size(), 1);
  for (Id index = 0; index < countOf(rule.parameters); ++index) {
    const Parameter& parameter = rule.parameters[index];
    const Expr read = parameter.expr();
    if (!isLimited(parameter) || !occursOutside(rule.guard, read, Expr())) {
      continue;
    }
    const std::size_t values = model.valuesOf(parameter.sort).size();
    const std::size_t alone = isReadBeyondGuard(rule, read) ? inGuardAlone : inGuardAlone * values;
    std::size_t& together = tied[classes.findLeader(index)];
    if (alone <= mostInGuardAlone && (together == 1 || together * values <= mostTied)) {
      inGuardAlone = alone;
      together *= values;
    } else {
      rule.guard = favouring(rule.guard, read, true);
      markAsApproximate(rule, parameter);
    }
  }
}

void settleUnreadUnknowns(Rule& rule) {
  for (Parameter& parameter : rule.parameters) {
    if (!parameter.approximate.empty() && !parameter.sort.is(Sort::Kind::Ref) &&
        !isReadOutside(rule, parameter.expr(), Expr())) {
      parameter.approximate = {};
      rule.guard = rule.guard && equal(parameter.expr(), Expr::constant(Value::defaultOf(parameter.sort)));
    }
  }
}

} // namespace lowerc::passes

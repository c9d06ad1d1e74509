#include "backends/emitters/ispl/expressions.h"

#include "backends/emitters/common/infix.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <optional>
#include <set>

namespace lowerc::backends {

using namespace ir;

namespace {

std::optional<Expr> firstWhere(const Expr& expr, const std::function<bool(const Expr&)>& test) {
  std::optional<Expr> found;
  expr.contains([&](const Expr& node) {
    found = test(node) ? std::optional(node) : std::nullopt;
    return found.has_value();
  });
  return found;
}

/// `expr` with every conditional on `condition` decided.
Expr assuming(const Expr& expr, const Expr& condition, bool truth) {
  if (expr.is(Op::IfThenElse) && expr[0] == condition) {
    return assuming(expr[truth ? 1 : 2], condition, truth);
  }
  return expr.mapOperands([&](const Expr& operand) { return assuming(operand, condition, truth); });
}

/// MCMAS reads a number into 32 bits, and computes in floating point.
bool isBeyondMcmas(const Expr& node) {
  if (!node.sort().isNumeric()) {
    return false;
  }
  constexpr std::int64_t largestExact = std::int64_t{1} << 53;
  const Interval values = intervalOf(node);
  return node.isConstant() ? values.low < INT32_MIN || values.high > INT32_MAX
                           : values.low < -largestExact || values.high > largestExact;
}

/// Refuses an expression whose variables have too many values to write a case for each.
void requireFewCases(const Expr& expr) {
  constexpr double mostCases = 65'536;
  std::set<Id> seen;
  double cases = 1;
  expr.visit([&](const Expr& node) {
    if (node.is(Op::Variable) && seen.insert(node.id()).second) {
      cases *= static_cast<double>(node.sort().high - node.sort().low + 1);
    }
  });
  if (cases > mostCases) {
    throw Error(code::unsupported, {}, "ISPL cannot express this model: it computes with numbers too large for MCMAS");
  }
}

bool comparesInputWithValue(const Expr& expr) {
  return isEquality(expr.op()) && isInput(expr[0]) && expr[1].isConstant();
}

template <class Change>
Expr anyCase(const std::vector<std::pair<Expr, Expr>>& cases, const Change& change) {
  return anyOf(mapToVector(cases, [&](const auto& each) { return change(each.first) && change(each.second); }));
}

} // namespace

std::optional<Expr> firstWith(const Expr& expr, Op op) {
  return firstWhere(expr, [op](const Expr& node) { return node.is(op); });
}

IsplExpressions::Cases IsplExpressions::expand(const Expr& expr, const Expr& variable) const {
  const std::vector<Value> values =
      isInput(variable) ? keysOf(names_.choices(variable.id())) : grounding_.valuesOf(variable.id());
  return mapToVector(values, [&](const Value& value) {
    return std::pair(equal(variable, Expr::constant(value, variable.sort())), withValue(expr, variable, value));
  });
}

IsplExpressions::Cases IsplExpressions::split(const Expr& expr) const {
  if (const std::optional<Expr> conditional = firstWith(expr, Op::IfThenElse)) {
    const Expr& test = (*conditional)[0];
    return {{test, substitute(assuming(expr, test, true), {})}, {!test, substitute(assuming(expr, test, false), {})}};
  }
  const std::optional<Expr> remainder = firstWith(expr, Op::Modulo);
  std::optional<Expr> variable = remainder ? firstWith(*remainder, Op::Variable) : firstWhere(expr, isInput);
  if (!variable && expr.contains(isBeyondMcmas)) {
    requireFewCases(expr);
    variable = firstWith(expr, Op::Variable);
  }
  return variable ? expand(expr, *variable) : Cases();
}

Expr IsplExpressions::simplified(const Expr& expr) const {
  const auto again = [&](const Expr& part) { return simplified(part); };
  if (expr.is(Op::IfThenElse)) {
    return anyCase({{expr[0], expr[1]}, {!expr[0], expr[2]}}, again);
  }
  if (!isComparison(expr.op()) || comparesInputWithValue(expr)) {
    return expr.mapOperands(again);
  }
  if (expr[0].sort().is(Sort::Kind::Bool)) {
    const Expr other = expr.is(Op::Equal) ? expr[1] : !expr[1];
    return anyCase({{expr[0], other}, {!expr[0], !other}}, again);
  }
  // MCMAS mistakes a qualified variable for a value where it expects a member of an enumeration.
  if (expr[0].is(Op::Variable) && expr[1].is(Op::Variable) && !expr[0].sort().isNumeric() && !prefix_.empty()) {
    return anyCase(expand(expr, expr[0]), again);
  }
  Expr settled = substitute(expr, {});
  if (settled.isConstant()) {
    return settled;
  }
  const Cases parts = split(expr);
  return parts.empty() ? settled : anyCase(parts, again);
}

Expr IsplExpressions::withEqualitiesOnly(const Expr& expr) const {
  const auto again = [&](const Expr& part) { return withEqualitiesOnly(part); };
  const Expr simple = simplified(expr);
  if (simple.is(Op::Not) && !simple[0].is(Op::Variable)) {
    // Push the negation inwards, since negating an equality later would give `<>` again.
    const std::vector<Expr> negated = mapToVector(simple[0].operands(), [&](const Expr& part) { return !part; });
    return again(simple[0].is(Op::And) ? anyOf(negated) : allOf(negated));
  }
  if (!isComparison(simple.op())) {
    return simple.mapOperands(again);
  }
  const bool isPlain = simple.is(Op::Equal) && simple[0].is(Op::Variable) && simple[1].isConstant();
  const std::optional<Expr> variable = isPlain ? std::nullopt : firstWith(simple, Op::Variable);
  return variable ? anyCase(expand(simple, *variable), again) : simple;
}

std::vector<std::pair<Expr, Expr>> IsplExpressions::cases(const Expr& value) const {
  if (value.sort().is(Sort::Kind::Bool) && !value.operands().empty()) {
    return {{value, Expr::boolean(true)}, {!value, Expr::boolean(false)}};
  }
  const Cases parts = split(value);
  if (parts.empty()) {
    return {{Expr(), value}};
  }
  Cases result;
  for (const auto& [when, part] : parts) {
    for (const auto& [also, plainValue] : cases(part)) {
      result.emplace_back(when && also, plainValue);
    }
  }
  return result;
}

std::string IsplExpressions::operand(const Expr& expr) const {
  const bool negative = expr.isConstant() && expr.value().number() < 0;
  return bracketedIf(!expr.operands().empty() || negative, term(expr));
}

std::string IsplExpressions::term(const Expr& expr) const {
  if (expr.operands().empty()) {
    return expr.isConstant() ? names_.value(expr.value()) : prefix_ + names_.variable(expr.id());
  }
  if (expr.is(Op::Negate)) {
    return "0 - " + operand(expr[0]);
  }
  return operand(expr[0]) + " " + std::string(spelling(expr.op())) + " " + operand(expr[1]);
}

std::string IsplExpressions::choice(const Expr& input, const Value& value) const {
  const auto& choices = names_.choices(input.id());
  const auto found = choices.find(value);
  if (found == choices.end()) {
    return plain(Expr::boolean(false), false);
  }
  return bracketedIf(found->second.size() != 1, join(found->second, " or "));
}

std::string IsplExpressions::plain(const Expr& expr, bool bracketDisjunction) const {
  if (expr.isConstant()) {
    const std::string always = anchor_ + " = " + anchor_;
    return expr.isTrue() ? always : "!(" + always + ")";
  }
  if (expr.is(Op::Variable)) {
    return isInput(expr) ? choice(expr, Value(true)) : term(expr) + " = true";
  }
  if (expr.is(Op::Not) && expr[0].is(Op::Variable)) {
    return isInput(expr[0]) ? choice(expr[0], Value(false)) : term(expr[0]) + " = false";
  }
  if (expr.is(Op::Not)) {
    return "!(" + plain(expr[0], false) + ")";
  }
  if (comparesInputWithValue(expr)) {
    const std::string chosen = choice(expr[0], expr[1].value());
    return expr.is(Op::Equal) ? chosen : "!(" + chosen + ")";
  }
  if (isComparison(expr.op())) {
    return term(expr[0]) + " " + std::string(expr.is(Op::NotEqual) ? "<>" : spelling(expr.op())) + " " + term(expr[1]);
  }
  const auto write = [&](const Expr& part) { return bracketedIf(part.is(Op::And), plain(part, true)); };
  return bracketedIf(expr.is(Op::Or) && bracketDisjunction,
                     infix(expr.operands(), expr.is(Op::And) ? " and " : " or ", write));
}

} // namespace lowerc::backends

#include "backends/engines/smt/arithmetic.h"

#include "ir/core/diagnostics.h"

#include <llvm/ADT/StringRef.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

z3::expr floorOf(const z3::expr& number) {
  return number.is_int() ? number : z3::expr(number.ctx(), Z3_mk_real2int(number.ctx(), number));
}

z3::expr remainder(const z3::expr& left, const z3::expr& right) {
  const z3::expr size = absolute(left);
  const z3::expr step = absolute(right);
  const z3::expr rest = left.is_int() ? z3::mod(size, step) : size - asReal(floorOf(size / step)) * step;
  return z3::ite(right == 0, right, z3::ite(left < 0, -rest, rest));
}

} // namespace

z3::expr absolute(const z3::expr& number) {
  const z3::expr zero = number.ctx().num_val(0, number.get_sort());
  const z3::expr negated = -number;
  return z3::ite(number >= zero, number, negated);
}

z3::expr asReal(const z3::expr& number) {
  return number.is_int() ? z3::to_real(number) : number;
}

z3::expr isWhole(const z3::expr& number) {
  return number.is_int() ? number.ctx().bool_val(true) : z3::is_int(number);
}

z3::expr ceilingOf(const z3::expr& number) {
  return number.is_int() ? number : -floorOf(-number);
}

z3::expr applyOperator(Op op, const z3::expr& left, const z3::expr& right) {
  z3::expr_vector operands(left.ctx());
  operands.push_back(left);
  operands.push_back(right);
  return applyOperator(op, operands).value_or(left);
}

z3::expr numeral(z3::context& context, const Number& number) {
  if (const std::optional<std::int64_t> small = number.toInt64()) {
    return context.int_val(*small);
  }
  std::string text = number.str();
  std::erase(text, ' ');
  return number.isInteger() ? context.int_val(text.c_str()) : context.real_val(text.c_str());
}

std::optional<Number> numberOf(const z3::expr& numeral) try {
  std::string text;
  if (!numeral.is_numeral(text)) {
    return std::nullopt;
  }
  const auto [above, below] = llvm::StringRef(text).split('/');
  return Number::parse(above.str()).value_or(0) / Number::parse(below.str()).value_or(1);
} catch (const Error&) {
  return std::nullopt;
}

std::optional<z3::expr> applyOperator(Op op, const z3::expr_vector& operands) {
  if (op == Op::And || op == Op::Or) {
    return op == Op::And ? z3::mk_and(operands) : z3::mk_or(operands);
  }
  z3::expr left = operands[op == Op::IfThenElse ? 1 : 0];
  z3::expr right = operands.back();
  if (op == Op::Divide || left.is_real() || right.is_real()) {
    left = asReal(left);
    right = asReal(right);
  }
  switch (op) {
  case Op::Not:
    return !left;
  case Op::Implies:
    return z3::implies(left, right);
  case Op::IfThenElse:
    return z3::ite(operands[0], left, right);
  case Op::Equal:
    return left == right;
  case Op::NotEqual:
    return left != right;
  case Op::Less:
    return left < right;
  case Op::LessEqual:
    return left <= right;
  case Op::Greater:
    return left > right;
  case Op::GreaterEqual:
    return left >= right;
  case Op::Negate:
    return -left;
  case Op::Add:
    return left + right;
  case Op::Subtract:
    return left - right;
  case Op::Multiply:
    return left * right;
  case Op::Divide:
    return z3::ite(right == 0, right, left / right);
  case Op::Modulo:
    return remainder(left, right);
  case Op::Floor:
    return floorOf(left);
  default:
    return std::nullopt;
  }
}

} // namespace lowerc::backends::smt

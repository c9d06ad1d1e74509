#include "backends/engines/symbolic/translator.h"

#include "ir/core/ranges.h"

namespace lowerc::backends::symbolic {

using namespace ir;

bdd Translator::operator()(const Expr& condition) {
  if (condition.isConstant()) {
    return condition.isTrue() ? bddtrue : bddfalse;
  }
  return getOrCreate(known_, condition, [&] { return translate(condition); });
}

bdd Translator::assigned(Id variable, const Expr& value) {
  return comparison(Op::Equal, encoding_.flat().grounding.afterStep(variable), value);
}

bdd Translator::translate(const Expr& condition) {
  if (condition.is(Op::Variable)) {
    return encoding_.equals(condition, 1);
  }
  if (isComparison(condition.op())) {
    return comparison(condition.op(), condition[0], condition[1]);
  }
  std::vector<bdd> parts = mapToVector(condition.operands(), std::ref(*this));
  switch (condition.op()) {
  case Op::Not:
    return !parts[0];
  case Op::And:
    return conjunction(std::move(parts));
  case Op::Or:
    return disjunction(std::move(parts));
  default:
    return bdd_ite(parts[0], parts[1], parts[2]);
  }
}

bdd Translator::comparison(Op op, const Expr& left, const Expr& right) {
  if (left.sort().is(Sort::Kind::Bool)) {
    return bdd_apply((*this)(left), (*this)(right), op == Op::Equal ? bddop_biimp : bddop_xor);
  }
  if (right.is(Op::IfThenElse) && left.operands().empty()) {
    return bdd_ite((*this)(right[0]), comparison(op, left, right[1]), comparison(op, left, right[2]));
  }
  if (left.is(Op::IfThenElse) && right.operands().empty()) {
    return comparison(mirrored(op), right, left);
  }
  if (op == Op::Equal && left.is(Op::Variable) && right.isConstant()) {
    return encoding_.equals(left, codeOf(right.value()));
  }
  Sum difference = sum(left);
  difference.add(bddtrue, -1, sum(right));
  return difference.compared(op);
}

Sum Translator::sum(const Expr& value) {
  Sum result;
  switch (value.op()) {
  case Op::Constant:
    return Sum(codeOf(value.value()));
  case Op::Variable: {
    const std::vector<int> bits = encoding_.bits(value);
    result.add(bddtrue, value.sort().low);
    for (std::size_t index = 0; index < bits.size(); ++index) {
      result.add(bdd_ithvar(bits[index]), Sum::Wide{1} << (bits.size() - 1 - index));
    }
    return result;
  }
  case Op::IfThenElse:
    result.add((*this)(value[0]), 1, sum(value[1]));
    result.add(!(*this)(value[0]), 1, sum(value[2]));
    return result;
  case Op::Multiply:
    return sum(value[0]).times(sum(value[1]));
  case Op::Modulo:
    return sum(value[0]).remainder(sum(value[1]));
  default:
    result = value.is(Op::Negate) ? Sum() : sum(value[0]);
    result.add(bddtrue, value.is(Op::Add) ? 1 : -1, sum(value.operands().back()));
    return result;
  }
}

} // namespace lowerc::backends::symbolic

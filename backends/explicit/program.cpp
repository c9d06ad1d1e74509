#include "backends/explicit/program.h"

#include "ir/limits.h"

#include <array>
#include <limits>
#include <map>

namespace lowerc::backends {

using namespace ir;

std::optional<std::pair<Expr, std::int64_t>> asEquality(const Expr& condition) {
  if (condition.is(Op::Variable)) {
    return std::pair(condition, 1);
  }
  if (condition.is(Op::Not) && condition[0].is(Op::Variable)) {
    return std::pair(condition[0], 0);
  }
  if (condition.is(Op::Equal) && condition[0].is(Op::Variable) && condition[1].isConstant()) {
    return std::pair(condition[0], codeOf(condition[1].value()));
  }
  return std::nullopt;
}

Program::Program(const Layout& layout) : layout_(layout) {
  add(Code::Constant, 1);
  add(Code::Return);
}

Program::Entry Program::compile(const Expr& expr) {
  if (expr.isTrue()) {
    return always;
  }
  const auto entry = static_cast<Entry>(code_.size());
  emit(expr);
  add(Code::Return);
  return entry;
}

std::size_t Program::add(Code code, std::int64_t operand) {
  code_.push_back({code, {}, operand});
  return code_.size() - 1;
}

void Program::landHere(std::size_t jump) {
  code_[jump].operand = static_cast<std::int64_t>(code_.size() - jump - 1);
}

void Program::emit(const Expr& expr) {
  switch (expr.op()) {
  case Op::Constant:
    add(Code::Constant, codeOf(expr.value()));
    break;
  case Op::Variable:
    code_.push_back({Code::Load, layout_.slotOf(expr)});
    break;
  case Op::Not:
  case Op::Negate:
    emit(expr[0]);
    add(expr.is(Op::Not) ? Code::Not : Code::Negate);
    break;
  case Op::And:
  case Op::Or:
    emitConnective(expr);
    break;
  case Op::IfThenElse:
    emitConditional(expr);
    break;
  default:
    emitBinary(expr);
  }
}

void Program::emitConnective(const Expr& expr) {
  std::vector<std::size_t> exits;
  for (const Expr& operand : expr.operands()) {
    emit(operand);
    if (&operand != &expr.operands().back()) {
      exits.push_back(add(expr.is(Op::And) ? Code::JumpIfFalse : Code::JumpIfTrue));
    }
  }
  for (const std::size_t exit : exits) {
    landHere(exit);
  }
}

void Program::emitConditional(const Expr& expr) {
  emit(expr[0]);
  const std::size_t toElse = add(Code::JumpIfFalse);
  emit(expr[1]);
  const std::size_t toEnd = add(Code::Jump);
  landHere(toElse);
  emit(expr[2]);
  landHere(toEnd);
}

void Program::emitBinary(const Expr& expr) {
  if (isComparison(expr.op()) && expr[0].is(Op::Variable) && expr[1].isConstant()) {
    emitTest(expr.op(), layout_.slotOf(expr[0]), codeOf(expr[1].value()));
    return;
  }
  static const std::map<Op, Code> codes = {{Op::Add, Code::Add},           {Op::Subtract, Code::Subtract},
                                           {Op::Multiply, Code::Multiply}, {Op::Modulo, Code::Modulo},
                                           {Op::Equal, Code::Equal},       {Op::NotEqual, Code::NotEqual},
                                           {Op::Less, Code::Less},         {Op::LessEqual, Code::LessEqual}};
  const bool swapped = expr.is(Op::Greater) || expr.is(Op::GreaterEqual);
  emit(expr[swapped ? 1 : 0]);
  add(Code::Push);
  emit(expr[swapped ? 0 : 1]);
  add(codes.at(swapped ? mirrored(expr.op()) : expr.op()));
}

/// Any comparison with a constant is one unsigned test of an interval.
void Program::emitTest(Op op, const Slot& slot, std::int64_t constant) {
  const bool negated = op == Op::NotEqual || op == Op::Less || op == Op::LessEqual;
  Slot from = slot;
  from.low = constant - slot.low + (op == Op::Greater || op == Op::LessEqual ? 1 : 0);
  code_.push_back(
      {negated ? Code::Outside : Code::Within, from, isEquality(op) ? 0 : std::numeric_limits<std::int64_t>::max()});
}

std::int64_t Program::run(Entry entry, const Word* state) const {
  std::array<std::int64_t, limits::expressionDepth> stack;
  std::int64_t* top = stack.data();
  std::int64_t value = 0;
  for (const Instruction* next = &code_[entry];; ++next) {
    switch (next->code) {
    case Code::Return:
      return value;
    case Code::Constant:
      value = next->operand;
      break;
    case Code::Load:
      value = static_cast<std::int64_t>(next->slot.load(state)) + next->slot.low;
      break;
    case Code::Within:
      value = static_cast<std::int64_t>(next->slot.load(state) - next->slot.low <= static_cast<Word>(next->operand));
      break;
    case Code::Outside:
      value = static_cast<std::int64_t>(next->slot.load(state) - next->slot.low > static_cast<Word>(next->operand));
      break;
    case Code::Not:
      value ^= 1;
      break;
    case Code::Push:
      *top++ = value;
      break;
    case Code::Jump:
      next += next->operand;
      break;
    case Code::JumpIfFalse:
      next += value == 0 ? next->operand : 0;
      break;
    case Code::JumpIfTrue:
      next += value != 0 ? next->operand : 0;
      break;
    case Code::Negate:
      value = -value;
      break;
    case Code::Add:
      value = *--top + value;
      break;
    case Code::Subtract:
      value = *--top - value;
      break;
    case Code::Multiply:
      value = *--top * value;
      break;
    case Code::Modulo:
      --top;
      value = value == 0 || value == -1 ? 0 : *top % value;
      break;
    case Code::Equal:
      value = static_cast<std::int64_t>(*--top == value);
      break;
    case Code::NotEqual:
      value = static_cast<std::int64_t>(*--top != value);
      break;
    case Code::Less:
      value = static_cast<std::int64_t>(*--top < value);
      break;
    case Code::LessEqual:
      value = static_cast<std::int64_t>(*--top <= value);
      break;
    }
  }
}

} // namespace lowerc::backends

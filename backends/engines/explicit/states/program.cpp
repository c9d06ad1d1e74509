#include "backends/engines/explicit/states/program.h"

#include "ir/analysis/integers.h"
#include "ir/core/limits.h"

#include <llvm/ADT/STLExtras.h>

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

Program::Entry Program::compile(const Expr& expr) {
  if (const auto known = entries_.find(expr); known != entries_.end()) {
    return known->second;
  }
  Routine routine{static_cast<std::uint32_t>(code_.size())};
  if (std::vector<Expr> variables; fitsTable(expr, variables)) {
    routine = tabulate(expr, variables);
  } else {
    emit(expr);
    add(Code::Return);
  }
  routines_.push_back(routine);
  return entries_[expr] = routines_.size() - 1;
}

bool Program::fitsTable(const Expr& expr, std::vector<Expr>& variables) const {
  constexpr unsigned mostBits = 8;
  // Tables that do not stay in the cache are slower than code.
  constexpr std::size_t mostEntries = std::size_t{1} << 17U;
  if (tables_.size() > mostEntries) {
    return false;
  }
  if (!expr.is(Op::Variable)) {
    return llvm::all_of(expr.operands(), [&](const Expr& operand) { return fitsTable(operand, variables); });
  }
  if (llvm::is_contained(variables, expr)) {
    return true;
  }
  const unsigned bitsSoFar = variables.empty() ? 0 : layout_.slotOf(variables.front()).bits();
  variables.push_back(expr);
  return variables.size() <= 2 && bitsSoFar + layout_.slotOf(expr).bits() <= mostBits;
}

Program::Routine Program::tabulate(const Expr& expr, const std::vector<Expr>& variables) {
  std::array<Slot, 2> slots;
  std::array<Word, 2> spans{};
  for (std::size_t index = 0; index < variables.size(); ++index) {
    slots[index] = layout_.slotOf(variables[index]);
    spans[index] = layout_.spanOf(variables[index]);
  }
  const auto bitsOf = [](const Slot& slot) {
    return Bits{slot.word, static_cast<std::uint8_t>(slot.shift), static_cast<std::uint8_t>(slot.mask)};
  };
  const Routine table{static_cast<std::uint32_t>(tables_.size()), true, static_cast<std::uint8_t>(slots[0].bits()),
                      bitsOf(slots[0]), bitsOf(slots[1])};
  tables_.resize(tables_.size() + ((slots[1].mask + 1) << table.columnBits));

  const std::size_t start = code_.size();
  isTabulating_ = true;
  emit(expr);
  isTabulating_ = false;
  add(Code::Return);
  std::vector<Word> state(2 * layout_.words());
  for (Word row = 0; row <= spans[1]; ++row) {
    for (Word column = 0; column <= spans[0]; ++column) {
      slots[0].store(state.data(), slots[0].low + static_cast<std::int64_t>(column));
      slots[1].store(state.data(), slots[1].low + static_cast<std::int64_t>(row));
      tables_[table.start + (row << table.columnBits) + column] = interpret(start, state.data());
    }
  }
  code_.resize(start);
  return table;
}

std::size_t Program::add(Code code, std::int64_t operand) {
  code_.push_back({code, {}, operand});
  return code_.size() - 1;
}

void Program::landHere(std::size_t jump) {
  code_[jump].operand = static_cast<std::int64_t>(code_.size() - jump - 1);
}

void Program::emit(const Expr& expr) {
  const auto isCompound = [](const Expr& operand) { return !operand.operands().empty(); };
  if (std::vector<Expr> variables;
      !isTabulating_ && llvm::any_of(expr.operands(), isCompound) && fitsTable(expr, variables)) {
    add(Code::LookUp, compile(expr));
    return;
  }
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

std::int64_t Program::interpret(std::uint32_t start, const Word* state) const {
  std::array<std::int64_t, limits::expressionDepth> stack;
  std::int64_t* top = stack.data();
  std::int64_t value = 0;
  for (const Instruction* next = &code_[start];; ++next) {
    switch (next->code) {
    case Code::Return:
      return value;
    case Code::Constant:
      value = next->operand;
      break;
    case Code::Load:
      value = next->slot.codeIn(state);
      break;
    case Code::LookUp:
      value = lookUp(routines_[next->operand], state);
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
      value = applyToIntegers(Op::Modulo, *--top, value);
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

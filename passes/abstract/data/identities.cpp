#include "ir/build/expressions.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/strings.h"
#include "passes/abstract/data/stages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <deque>

namespace lowerc::passes {

using namespace ir;

namespace {

Expr applySimply(Op op, std::vector<Expr> operands) {
  return simplifyOperator(Expr::apply(op, std::move(operands)));
}

/// Whether `to_string` of it is a numeral rather than a quotient. Input is taken to be a decimal fraction.
bool hasNumeral(const Expr& number) {
  if (number.isConstant()) {
    return number.value().number().isDecimal();
  }
  if (number.sort().isWhole() || isInDoubles(number.op()) || number.is(Op::ToNumber) || number.is(Op::Variable)) {
    return true;
  }
  const auto operandHasNumeral = [](const Expr& operand) { return !operand.sort().isNumeric() || hasNumeral(operand); };
  return isFunction(number.op()) && !number.is(Op::Divide) && llvm::all_of(number.operands(), operandHasNumeral);
}

bool isNumeralOf(const Expr& text) {
  return text.is(Op::ToString) && hasNumeral(text[0]);
}

bool mayChooseNumeral(const Expr& text) {
  const auto isOrChooses = [](const Expr& branch) { return isNumeralOf(branch) || mayChooseNumeral(branch); };
  return text.is(Op::IfThenElse) && (isOrChooses(text[1]) || isOrChooses(text[2]));
}

/// Moves the operator into a conditional operand, where it can undo a `to_string`.
std::optional<Expr> intoBranches(const Expr& node) {
  const auto choice = llvm::find_if(node.operands(), mayChooseNumeral);
  if (choice == node.operands().end()) {
    return std::nullopt;
  }
  const auto inBranch = [&](std::size_t branch) {
    std::vector<Expr> operands = node.operands();
    operands[choice - node.operands().begin()] = (*choice)[branch];
    return applySimply(node.op(), operands);
  };
  return ifThenElse((*choice)[0], inBranch(1), inBranch(2));
}

std::optional<Expr> simplifyReading(const Expr& node) {
  const Expr& text = node[0];
  if (text.is(Op::NormalizeSpace) && !node.is(Op::IsInteger)) {
    return applySimply(node.op(), {text[0]});
  }
  if (!isNumeralOf(text)) {
    return intoBranches(node);
  }
  if (node.is(Op::IsInteger) && !text[0].sort().isWhole()) {
    return equal(floorOf(text[0]), text[0]);
  }
  return node.is(Op::ToNumber) ? text[0] : node.is(Op::NormalizeSpace) ? text : Expr::boolean(true);
}

/// The operands of nested `concat`, with each byte of a constant on its own.
void addPieces(const Expr& text, std::deque<Expr>& pieces) {
  if (text.is(Op::Concat)) {
    addPieces(text[0], pieces);
    addPieces(text[1], pieces);
  } else if (text.isConstant()) {
    for (const char byte : text.value().string()) {
      pieces.push_back(Expr::string(std::string(1, byte)));
    }
  } else {
    pieces.push_back(text);
  }
}

Expr joinedPieces(const std::deque<Expr>& pieces) {
  std::vector<Expr> runs;
  for (const Expr& piece : pieces) {
    if (piece.isConstant() && !runs.empty() && runs.back().isConstant()) {
      runs.back() = Expr::apply(Op::Concat, {runs.back(), piece});
    } else {
      runs.push_back(piece);
    }
  }
  Expr whole = runs.empty() ? Expr::string("") : runs.front();
  for (std::size_t index = 1; index < runs.size(); ++index) {
    whole = Expr::apply(Op::Concat, {whole, runs[index]});
  }
  return whole;
}

/// Cancels what both sides start or end with.
std::optional<Expr> sameConcatenation(const Expr& left, const Expr& right) {
  std::deque<Expr> first;
  std::deque<Expr> second;
  addPieces(left, first);
  addPieces(right, second);
  const std::size_t size = first.size();
  for (; !first.empty() && !second.empty() && first.front() == second.front(); first.pop_front()) {
    second.pop_front();
  }
  for (; !first.empty() && !second.empty() && first.back() == second.back(); first.pop_back()) {
    second.pop_back();
  }
  if (first.empty() || second.empty()) {
    const auto isEmpty = [](const Expr& piece) { return applySimply(Op::Equal, {piece, Expr::string("")}); };
    return allOf(mapToVector(first.empty() ? second : first, isEmpty));
  }
  if ((first.front().isConstant() && second.front().isConstant()) ||
      (first.back().isConstant() && second.back().isConstant())) {
    return Expr::boolean(false);
  }
  return first.size() == size ? std::nullopt
                              : std::optional(applySimply(Op::Equal, {joinedPieces(first), joinedPieces(second)}));
}

/// That `changed`, a function of `text`, leaves it as it is.
std::optional<Expr> isUnchanged(const Expr& changed, const Expr& text) {
  if (changed.is(Op::NormalizeSpace) && changed[0] == text) {
    return matchesRegex(text, normalizedPattern);
  }
  if (!changed.is(Op::Translate) || changed[0] != text || !changed[1].isConstant() || !changed[2].isConstant()) {
    return std::nullopt;
  }
  const std::string moved =
      llvm::join(translatedCharacters(changed[1].value().string(), changed[2].value().string()), "");
  // With each of them turned into the first, one test is enough.
  const std::string one(firstCharacters(moved, 1));
  std::string ones;
  for (std::size_t count = characterCount(moved); count > 0; --count) {
    ones += one;
  }
  const Expr merged = Expr::apply(Op::Translate, {text, Expr::string(moved), Expr::string(ones)});
  return moved.empty() ? Expr() : !Expr::apply(Op::Contains, {merged, Expr::string(one)});
}

std::optional<Expr> sameString(const Expr& left, const Expr& right) {
  if (left.is(Op::ToString) && right.is(Op::ToString)) {
    return equal(left[0], right[0]);
  }
  if (isNumeralOf(left) && right.isConstant()) {
    const std::optional<Number> number = Number::parse(right.value().string());
    return number && number->str() == right.value().string() ? equal(left[0], Expr::number(*number))
                                                             : Expr::boolean(false);
  }
  if (left.is(Op::Concat) || right.is(Op::Concat)) {
    return sameConcatenation(left, right);
  }
  const std::optional<Expr> unchanged = isUnchanged(left, right);
  return unchanged ? unchanged : isUnchanged(right, left);
}

std::optional<Expr> simplerForm(const Expr& node) {
  switch (node.op()) {
  case Op::ToNumber:
  case Op::IsNumber:
  case Op::IsInteger:
  case Op::NormalizeSpace:
    return simplifyReading(node);
  case Op::ToDouble:
    return isInDoubles(node[0].op()) ? std::optional(node[0]) : std::nullopt;
  case Op::Equal:
  case Op::NotEqual:
    if (!node[0].sort().is(Sort::Kind::String)) {
      return std::nullopt;
    }
    if (const std::optional<Expr> same = sameString(node[0], node[1])) {
      return node.is(Op::Equal) ? *same : !*same;
    }
    return intoBranches(node);
  default:
    return std::nullopt;
  }
}

} // namespace

Expr simplifyOperator(const Expr& node) {
  try {
    return simplerForm(node).value_or(node);
  } catch (const Error&) {
    return node; // A number or the expression outgrew its limit.
  }
}

Expr simplifyData(const Expr& expr) {
  return expr.rewrite(simplifyOperator);
}

} // namespace lowerc::passes

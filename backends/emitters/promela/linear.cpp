// The common fragment of CTL and LTL, after Maidl: universal formulas in which no choice is left between two parts
// that both speak of the future.
#include "backends/emitters/promela/linear.h"

#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::promela {

using namespace ir;

namespace {

Expr withTruth(const Expr& formula, bool truth) {
  return truth ? formula : !formula;
}

std::optional<Expr> connective(const Expr& formula, bool truth, const Endings& endings) {
  const bool needsAll = formula.is(Op::Not) || formula.is(Op::And) == truth;
  if (!needsAll && llvm::count_if(formula.operands(), std::mem_fn(&Expr::isModal)) > 1) {
    return std::nullopt;
  }
  std::vector<Expr> parts;
  for (std::size_t index = 0; index < formula.operands().size(); ++index) {
    const std::optional<Expr> part = aboutAllRuns(formula[index], truth != flipsOperand(formula, index), endings);
    if (!part) {
      return std::nullopt;
    }
    parts.push_back(*part);
  }
  return needsAll ? allOf(parts) : anyOf(parts);
}

/// Where a run ends, whatever is said of all next states is true.
std::optional<Expr> branching(const Expr& formula, bool truth, const Endings& endings) {
  const Op op = formula.op();
  const Expr& first = formula[0];
  const Expr& last = formula.operands().back();
  const std::optional<Expr> inner = aboutAllRuns(op == Op::EU ? last : first, truth, endings);
  const bool waitsForFuture =
      op == Op::EU ? first.isModal() : (op == Op::AU || op == Op::AF || op == Op::EG) && last.isModal();
  if (!inner || waitsForFuture) {
    return std::nullopt;
  }
  switch (op) {
  case Op::AX:
  case Op::EX:
    return endings.ends || Expr::apply(Op::Next, {endings.isCopy || *inner});
  case Op::AG:
  case Op::EF:
    return Expr::apply(Op::Always, {*inner});
  case Op::AU:
    return Expr::apply(Op::Until, {*inner, last || (*inner && endings.ends)});
  case Op::EU:
    return !Expr::apply(Op::Until, {first, !*inner});
  default:
    return Expr::apply(Op::Eventually, {*inner || endings.ends});
  }
}

} // namespace

std::optional<Expr> aboutAllRuns(const Expr& formula, bool truth, const Endings& endings) {
  if (!formula.isModal()) {
    return withTruth(formula, truth);
  }
  if (isConnective(formula.op())) {
    return connective(formula, truth, endings);
  }
  if (isExistential(formula.op()) == truth) {
    return std::nullopt;
  }
  if (isBranching(formula.op())) {
    return branching(formula, truth, endings);
  }
  if (!isPathQuantifier(formula.op()) || !isLtl(Expr::apply(Op::AllPaths, {formula[0]}))) {
    return std::nullopt;
  }
  const Expr isFinite = endings.ends.isFalse() ? endings.ends : Expr::apply(Op::Eventually, {endings.ends});
  return isFinite || withTruth(formula[0], truth);
}

} // namespace lowerc::backends::promela

#include "backends/emitters/common/rounding.h"

#include "ir/core/doubles.h"
#include "ir/core/walk.h"

#include <algorithm>

namespace lowerc::backends {

using namespace ir;

namespace {

/// A whole number that is rounded stays on its side of any constant that is small enough.
bool comparesWholeWithSmall(const Expr& node) {
  return isComparison(node.op()) && node[0].is(Op::ToDouble) && node[0][0].sort().isWhole() && node[1].isConstant() &&
         node[1].value().number().abs() < largestExactInteger;
}

bool mayRound(const Expr& expr) {
  if (comparesWholeWithSmall(expr)) {
    return mayRound(expr[0][0]);
  }
  return isInDoubles(expr.op()) || std::any_of(expr.operands().begin(), expr.operands().end(), mayRound);
}

} // namespace

Expr unrounded(const Expr& node) {
  if (const std::optional<Op> exact = withoutRounding(node.op())) {
    return Expr::apply(*exact, node.operands());
  }
  return node.is(Op::ToDouble) ? node[0] : node;
}

std::optional<Place> placeOfRounding(const Model& model) {
  std::optional<Place> found;
  forEachExpr(model, [&](const Expr& expr, const Place& place) {
    if (!found && mayRound(expr)) {
      found = place;
    }
  });
  return found;
}

} // namespace lowerc::backends

#include "backends/engines/smt/arithmetic.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

z3::expr Wholeness::of(const z3::expr& number) {
  z3::context& context = number.ctx();
  if (number.is_int() || number.decl().decl_kind() == Z3_OP_TO_REAL) {
    return context.bool_val(true);
  }
  if (number.is_numeral()) {
    return isWhole(number).simplify();
  }
  if (number.is_ite()) {
    return z3::ite(number.arg(0), of(number.arg(1)), of(number.arg(2)));
  }
  z3::expr claim = context.function("whole", context.real_sort(), context.bool_sort())(number);
  claims_.emplace(claim.id(), claim);
  return claim;
}

bool Wholeness::accepts(const z3::model& solution) {
  const std::size_t known = facts.size();
  for (const z3::expr& claim : llvm::make_second_range(claims_)) {
    const z3::expr number = claim.arg(0);
    const z3::expr above = asReal(solution.eval(ceilingOf(number), true));
    const z3::expr fact = z3::ite(claim, number <= above - 1 || number >= above, number != above);
    if (solution.eval(fact, true).is_false()) {
      facts.push_back(fact);
    }
  }
  return facts.size() == known;
}

} // namespace lowerc::backends::smt

#pragma once

#include "backends/engines/symbolic/encoding.h"
#include "backends/engines/symbolic/sum.h"

#include <unordered_map>

namespace lowerc::backends::symbolic {

/// Turns flat expressions into diagrams. What they say of a code that stands for no value is arbitrary.
class Translator {
public:
  explicit Translator(const Encoding& encoding) : encoding_(encoding) {}

  bdd operator()(const ir::Expr& condition);
  /// That the variable has this value after the step.
  bdd assigned(ir::Id variable, const ir::Expr& value);
  /// Frees the diagrams of the parts that it has seen.
  void forget() { known_.clear(); }

private:
  bdd translate(const ir::Expr& condition);
  bdd comparison(ir::Op op, const ir::Expr& left, const ir::Expr& right);
  Sum sum(const ir::Expr& value);

  const Encoding& encoding_;
  std::unordered_map<ir::Formula, bdd, ir::FormulaHash> known_;
};

} // namespace lowerc::backends::symbolic

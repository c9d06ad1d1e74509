// Flat expressions as diagrams, and the sums by which numbers are compared.
#pragma once

#include "backends/engines/symbolic/encoding.h"
#include "ir/core/operators.h"

#include <map>
#include <unordered_map>

namespace lowerc::backends::symbolic {

/// A whole number that depends on the state: a constant, and a weight for each of some conditions that counts where
/// it holds.
class Sum {
public:
  using Wide = __int128_t;

  explicit Sum(Wide constant = 0) : constant_(constant) {}

  void add(const bdd& condition, Wide weight);
  /// Adds `factor` times `other` where the condition holds.
  void add(const bdd& condition, Wide factor, const Sum& other);
  Sum times(const Sum& other) const;
  /// With the dividend's sign, and zero for a zero divisor.
  Sum remainder(const Sum& divisor) const;
  /// Where it stands in that relation to zero.
  bdd compared(ir::Op op) const;

private:
  struct Term {
    bdd condition;
    Wide weight;
  };

  /// In the order of the variables.
  std::vector<Term> sortedTerms() const;
  /// Where it has each value or, with a modulus, each residue.
  std::map<Wide, bdd> cases(Wide modulus = 0) const;

  Wide constant_;
  /// By the id of the condition.
  std::map<int, Term> terms_;
};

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

#pragma once

#include "backends/engines/smt/arithmetic.h"
#include "ir/core/model.h"

#include <z3++.h>

#include <map>

namespace lowerc::backends::smt {

bool usesDoubles(const ir::Model& model);

/// Arithmetic in doubles, as unknown functions with what is true of them.
class Rounding {
public:
  Rounding(z3::context& context, const ir::Model& model, Wholeness& wholeness)
      : context_(context), model_(model), wholeness_(wholeness) {}

  /// From now on, nothing is rounded, and a factor or divisor that is not known has one of a few values. That is quick,
  /// but only suggests runs to replay.
  void ignore() { isIgnored_ = true; }
  /// An operator for which `isInDoubles` holds. The result is of interest only where `matters` holds.
  z3::expr apply(ir::Op op, const z3::expr_vector& operands, const z3::expr& matters);
  bool isUsed() const { return !calls_.empty(); }
  /// That nothing is rounded. With `isLinear`, a factor or divisor that is not known has one of a few values.
  z3::expr isExact(bool isLinear) const;
  /// Whether the solution keeps to all that is known of rounding. If not, it has learned a fact that excludes this one.
  bool accepts(const z3::model& solution);
  /// Learns the results for the operands of this solution. Returns whether one of them was wrong.
  bool learnResults(const z3::model& solution);

  /// What has to be asserted. The list only grows.
  std::vector<z3::expr> facts;

private:
  /// The operands are rounded already. `to_double` has its one operand twice.
  struct Call {
    ir::Op op;
    z3::expr left;
    z3::expr right;
    z3::expr result;
    z3::expr matters;
    /// Facts that are asserted only once a solution breaks them.
    std::vector<z3::expr> deferred;
  };

  z3::expr call(ir::Op op, const z3::expr& left, const z3::expr& right, const z3::expr& matters);
  z3::expr applyExactly(ir::Op op, z3::expr left, z3::expr right, const z3::expr& matters);
  z3::expr rounded(const z3::expr& number, const z3::expr& matters);
  z3::expr isExactInteger(const z3::expr& number);
  void describe(Call& call);
  void describeSum(const Call& call);
  void describeProduct(const Call& call);
  void learnIfBroken(const z3::model& solution, const z3::expr& fact);
  void boundByLandmarks(const z3::model& solution, const Call& call, bool isFromBelow);
  std::optional<ir::Number> landmarkNear(const z3::model& solution, const z3::expr& operand, bool isBelow);
  void keepOrder(const z3::model& solution, const std::vector<const Call*>& calls);

  z3::context& context_;
  const ir::Model& model_;
  Wholeness& wholeness_;
  /// By the id of the result.
  std::map<unsigned, Call> calls_;
  /// The model's constants, and results for them, in order.
  std::vector<ir::Number> landmarks_;
  bool isIgnored_ = false;
  int resultsAdded_ = 0;
};

} // namespace lowerc::backends::smt

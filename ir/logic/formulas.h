// The shapes of formulas.
#pragma once

#include "ir/core/model.h"

namespace lowerc::ir {

/// Whether it speaks of a run, rather than of a state.
bool isPathFormula(const Expr& formula);
/// Whether it says of all runs something that each shows by itself.
bool isLtl(const Expr& formula);
/// A formula about a run means that all runs satisfy it.
Expr aboutState(const Expr& formula);
/// An operator of CTL as one of CTL*, which is the same unless the model halts.
Expr asQuantifierOverRuns(const Expr& branching);
/// Whether an operand stands under a negation.
bool flipsOperand(const Expr& formula, std::size_t index);
/// Whether it is about some run: an existential modality, or the negation of a universal one.
bool claimsSomeRun(const Expr& formula, bool truth = true);

/// A query's formula, apart from all fairness conditions that apply to it.
struct FairFormula {
  Expr formula;
  std::vector<Expr> conditions;
};
FairFormula fairFormulaOf(const Model& model, const Query& query);

/// For each view that a formula about knowledge takes, the agents that pool what they see.
std::vector<std::vector<Id>> viewpointsOf(const Model& model, const Expr& formula);

} // namespace lowerc::ir

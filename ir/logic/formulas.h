// The shapes of formulas.
#pragma once

#include "ir/core/model.h"

namespace lowerc::ir {

/// The one of A, E, X, F and G that is written `text`.
std::optional<Operator> prefixOfCtlStar(std::string_view text);

/// Whether it speaks of a run, rather than of a state.
bool isPathFormula(const Formula& formula);
/// Whether it says of all runs something that each shows by itself.
bool isLtl(const Formula& formula);
/// A formula about a run means that all runs satisfy it.
Formula aboutState(const Formula& formula);
/// An operator of CTL as one of CTL*, which is the same unless the model halts. Any other formula stays as it is.
Formula asQuantifierOverRuns(const Formula& formula);
/// Whether an operand stands under a negation.
bool flipsOperand(const Formula& formula, std::size_t index);
/// Whether its operator asks for some run if it is to have that value: an E that is true, or an A that is false.
bool asksForRun(const Formula& formula, bool truth);
/// The same below any negation.
bool claimsSomeRun(const Formula& formula);
/// The conditions `p` of a conjunction of `EF p`; nothing for any other formula.
std::optional<std::vector<Expr>> goalsOf(const Formula& formula);

/// The agents that an epistemic or strategic operator speaks of.
std::vector<Id> subjectsOf(const Model& model, const Formula& formula);
/// For each view that a formula about knowledge takes, the agents that pool what they see.
std::vector<std::vector<Id>> viewpointsOf(const Model& model, const Formula& formula);

} // namespace lowerc::ir

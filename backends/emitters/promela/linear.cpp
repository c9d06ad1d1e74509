// The common fragment of CTL and LTL, after Maidl: universal formulas in which no choice is left between two parts
// that both speak of the future.
#include "backends/emitters/promela/ltl.h"
#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::promela {

using namespace ir;

namespace {

Formula withTruth(const Formula& formula, bool truth) {
  return truth ? formula : !formula;
}

std::optional<Formula> connective(const Formula& formula, bool truth, const Endings& endings) {
  const bool needsAll = formula.is(Connective::Not) || formula.is(Connective::And) == truth;
  if (!needsAll && llvm::count_if(formula.operands(), std::not_fn(&Formula::isAtom)) > 1) {
    return std::nullopt;
  }
  std::vector<Formula> parts;
  for (std::size_t index = 0; index < formula.operands().size(); ++index) {
    const std::optional<Formula> part = aboutAllRuns(formula[index], truth != flipsOperand(formula, index), endings);
    if (!part) {
      return std::nullopt;
    }
    parts.push_back(*part);
  }
  return needsAll ? Formula::all(parts) : Formula::any(parts);
}

/// Where a run ends, whatever is said of all next states is true.
std::optional<Formula> branching(const Formula& formula, bool truth, const Endings& endings) {
  const Temporal temporal = std::get<Ctl>(formula.op()).temporal;
  const Formula& first = formula[0];
  const Formula& last = formula.operands().back();
  const bool isDeniedUntil = temporal == Temporal::Until && !truth;
  const bool isAboutAllTimes = formula.is(AG) || formula.is(EF);
  const std::optional<Formula> inner = aboutAllRuns(isDeniedUntil ? last : first, truth, endings);
  const bool waitsForFuture =
      temporal != Temporal::Next && !isAboutAllTimes && !(isDeniedUntil ? first : last).isAtom();
  if (!inner || waitsForFuture) {
    return std::nullopt;
  }
  switch (temporal) {
  case Temporal::Next:
    return endings.ends || Formula::apply(temporal, {endings.isCopy || *inner});
  case Temporal::Until:
    return truth ? Formula::apply(temporal, {*inner, last || (*inner && endings.ends)})
                 : !Formula::apply(temporal, {first, !*inner});
  case Temporal::Eventually:
  case Temporal::Always:
    break;
  }
  return isAboutAllTimes ? Formula::apply(Temporal::Always, {*inner})
                         : Formula::apply(Temporal::Eventually, {*inner || endings.ends});
}

} // namespace

std::optional<Formula> aboutAllRuns(const Formula& formula, bool truth, const Endings& endings) {
  if (formula.isAtom()) {
    return withTruth(formula, truth);
  }
  if (formula.is<Connective>()) {
    return connective(formula, truth, endings);
  }
  if (asksForRun(formula, truth)) {
    return std::nullopt;
  }
  if (formula.is<Ctl>()) {
    return branching(formula, truth, endings);
  }
  if (!formula.is<Quantifier>() || !isLtl(Formula::apply(Quantifier::All, {formula[0]}))) {
    return std::nullopt;
  }
  const Formula isFinite = endings.ends.isFalse() ? endings.ends : Formula::apply(Temporal::Eventually, {endings.ends});
  return isFinite || withTruth(formula[0], truth);
}

} // namespace lowerc::backends::promela

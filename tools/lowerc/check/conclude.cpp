#include "tools/lowerc/check/conclude.h"

#include "ir/logic/formulas.h"

namespace lowerc::driver {

using namespace ir;
using Added = Grounds::Added;
using Dropped = Grounds::Dropped;
using Replay = Grounds::Replay;

namespace {

/// Whether the formula, or its negation if not `positive`, only forbids states. A formula about what must happen does
/// not survive the removal of runs, since a state that loses its steps starts to loop.
bool onlyForbids(const Formula& formula, bool positive) {
  if (!formula.isAtom() && !formula.is<Connective>() && !formula.is(positive ? AG : EF)) {
    return false;
  }
  for (std::size_t index = 0; index < formula.operands().size(); ++index) {
    if (!onlyForbids(formula[index], positive != flipsOperand(formula, index))) {
      return false;
    }
  }
  return true;
}

bool isSafety(Claim claim) {
  return claim == Claim::Safety || claim == Claim::Initial;
}

bool isPossibility(Claim claim) {
  return claim == Claim::Possibility || claim == Claim::Initial;
}

Verdict concludeFromProof(const Grounds& grounds) {
  const Claim claim = grounds.claim;
  if (grounds.replay == Replay::Spurious) {
    return Verdict::Unknown;
  }
  if (grounds.dropped != Dropped::Nothing) {
    // A formula has to hold in the initial states that were left out, too.
    const bool isReal = grounds.added == Added::Nothing || grounds.replay == Replay::Decisive;
    return isPossibility(claim) && isReal && grounds.dropped != Dropped::Starts ? Verdict::Holds : Verdict::Unknown;
  }
  if (grounds.added != Added::Nothing && !isSafety(claim) &&
      (claim != Claim::Ends || grounds.added != Added::Returns)) {
    return Verdict::Unknown;
  }
  // The runs beyond a bound could break anything but what has been reached.
  return grounds.isAtBound && !isPossibility(claim) ? Verdict::Bounded : Verdict::Holds;
}

Verdict concludeFromRefutation(const Grounds& grounds) {
  const Claim claim = grounds.claim;
  if (grounds.replay == Replay::Decisive) {
    return Verdict::Violated;
  }
  if (grounds.replay == Replay::Spurious) {
    return Verdict::Unknown;
  }
  if (grounds.dropped != Dropped::Nothing) {
    // One real run is not enough: of `AG p or AG q`, it may refute only one side.
    return isSafety(claim) && grounds.added == Added::Nothing ? Verdict::Violated : Verdict::Unknown;
  }
  if (grounds.added != Added::Nothing && !isPossibility(claim)) {
    return Verdict::Unknown;
  }
  // A violation of safety within a bound is one of the whole model. So is a deadlock, since no engine takes a state at
  // a bound for the end of a run.
  if (!grounds.isAtBound || isSafety(claim) || claim == Claim::Ends) {
    return Verdict::Violated;
  }
  return grounds.isClearWithinBounds ? Verdict::Bounded : Verdict::Unknown;
}

} // namespace

Claim claimOf(const Problem& problem) {
  return match(
      problem,
      [](const Reachability& reachability) {
        if (reachability.seeksGoals()) {
          return reachability.targets.empty() ? Claim::Initial : Claim::Possibility;
        }
        return reachability.isAboutEnds() ? Claim::Ends : Claim::Safety;
      },
      [](const FairFormula& fair) {
        if (!fair.conditions.empty()) {
          return Claim::Other;
        }
        if (fair.formula.isAtom()) {
          return Claim::Initial;
        }
        if (onlyForbids(fair.formula, true)) {
          return Claim::Safety;
        }
        return onlyForbids(fair.formula, false) ? Claim::Possibility : Claim::Other;
      });
}

Verdict conclude(const Grounds& grounds) {
  switch (grounds.resolution) {
  case backends::Resolution::Proved:
    return concludeFromProof(grounds);
  case backends::Resolution::Refuted:
    return concludeFromRefutation(grounds);
  case backends::Resolution::Stopped:
    break;
  }
  return grounds.isAtBound && grounds.dropped == Dropped::Nothing ? Verdict::Bounded : Verdict::Unknown;
}

} // namespace lowerc::driver

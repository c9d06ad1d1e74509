// The one place where an engine's answer becomes a verdict. docs/checking.md gives the argument for each case.
#pragma once

#include "ir/logic/problem.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// How a property behaves when runs are added or taken away.
enum class Claim {
  Initial,     ///< It speaks only of initial states.
  Safety,      ///< It only forbids states, so it survives the removal of runs.
  Possibility, ///< It only asks that states be reached, so it survives the addition of runs.
  Ends,        ///< It forbids runs to end in some states, as deadlock freedom does.
  Other,       ///< Liveness, knowledge or strategies: it survives neither.
};

Claim claimOf(const ir::Problem& problem);

/// All that a verdict rests on.
struct Grounds {
  /// The approximate steps that the engine may have taken.
  enum class Added {
    Nothing,
    Returns, ///< Only the returns that `forget-stack` adds. They give no stuck state a step, so they hide no deadlock.
    Anything,
  };
  /// What the passes or the search have left out, other than at a bound. With `Starts`, initial states may be missing
  /// too.
  enum class Dropped { Nothing, Runs, Starts };
  /// What the reference interpreter has made of the engine's run, on the model as written.
  enum class Replay {
    None,     ///< There is no run.
    Spurious, ///< It does not replay, or rests on an approximate value.
    Real,     ///< It is a run of the source, but does not settle the property by itself.
    Decisive,
  };

  Claim claim = Claim::Other;
  backends::Resolution resolution = backends::Resolution::Stopped;
  Added added = Added::Nothing;
  Dropped dropped = Dropped::Nothing;
  /// Whether a bound was reached, of the model or of the search.
  bool isAtBound = false;
  Replay replay = Replay::None;
  /// Whether no violation lies within the bounds, so that a refutation is due only to the cut.
  bool isClearWithinBounds = false;
};

Verdict conclude(const Grounds& grounds);

} // namespace lowerc::driver

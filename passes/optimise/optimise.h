// The passes that only make a model smaller. Each reads the queries, and leaves alone what it cannot change without
// changing an answer, a finding, an overflow, or whether an approximate rule fires or a bound is reached. Goals and the
// edges of monitors keep their positions; rules need not. Each but `slice` has a budget of work, and throws `OutOfWork`
// if that is spent before it has a result.
#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Drops the fields and parameters outside the cone of influence. Exact for all the model's queries.
Transformed slice(const ir::Model& model);
/// The same for only those of unbounded sorts, and for finite ones that are computed from those.
Transformed sliceUnboundedData(const ir::Model& model);

/// Replaces what has one value wherever it is read by that value. Keeps the reachable states and their steps.
Transformed fold(const ir::Model& model);

/// Removes the rules that never fire and the locations that are never reached. Keeps the same.
Transformed prune(const ir::Model& model);

/// Drops the events that no monitor reads. If the queries ask only what can be reached, also drops the rules that
/// lead to nothing that they ask about.
Transformed sliceControl(const ir::Model& model);

/// Gives a field its starting value once it will not be read before it is written. The result is bisimilar. Fields
/// that bear on knowledge stay, and with strategies all do.
Transformed resetDead(const ir::Model& model);

/// Shrinks ranges to the values that can be assigned. Keeps the reachable states and their steps.
Transformed narrow(const ir::Model& model);

/// Makes a step that nothing can notice part of the steps that follow it. Keeps monitors, deadlock freedom, and
/// formulas without next, knowledge and strategies.
Transformed fuse(const ir::Model& model);

/// Makes one location of those from which the same can happen, and one rule of those that do the same. The result is
/// bisimilar. Does nothing where knowledge or strategies are asked about.
Transformed merge(const ir::Model& model);

} // namespace lowerc::passes

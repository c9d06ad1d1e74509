// The attempts that do more than run passes and an engine.
#pragma once

#include "tools/lowerc/check/attempt.h"

namespace lowerc::driver {

// In finite_search.cpp.

/// Keeps each answer for the attempts that start from it.
void searchFiniteModel(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);
/// A formula that fails at a bound may fail only because of the cut. It is checked again as if all went well beyond the
/// bounds.
void completeOptimistically(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);
/// The fewest fused steps need not be the fewest of the source.
void shortenTraces(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);
/// One site can have many causes, and a search shows only the nearest. So it is repeated without those already known.
void searchOtherCauses(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);
/// Added runs can hide a deadlock, but not break an invariant that rules one out.
void proveProgress(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);
/// Notes the queries whose samples have all been tried.
void searchSamples(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);

// In solving.cpp.

/// Gives the solver the real data, and the goals that no search has reached yet.
void solveAlongPaths(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);
/// The same before any finite search, which is then needed only for what the solver leaves.
void solveFirst(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);
/// Solves for values that make the traces of a model with abstract data real.
void solveTraces(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);
/// Where no state meets the initial condition, each query has the verdict that follows from that. Not every engine
/// notices, and some take no goal where the start is in question.
void settleIfNoStart(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);

// In cases.cpp.

/// A uniform approximate value is the same throughout the model, so a query that has one verdict for each value has
/// that verdict.
void splitCases(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);

} // namespace lowerc::driver

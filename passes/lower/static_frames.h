// Three ways to make frames static. They differ only in what they do about recursion.
#pragma once

#include "passes/common/pass.h"
#include "passes/lower/frames/call_graph.h"

namespace lowerc::passes {

/// One object for each class of frames. Throws if a call is recursive.
Transformed inlineCalls(const ir::Model& model);
/// `depth` objects for each recursive class, and a bound where they run out.
Transformed boundStack(const ir::Model& model, int depth);
/// One object for each class, which holds only its topmost frame. A return may resume any caller.
Transformed forgetStack(const ir::Model& model);

/// An agent whose view bears on a query and takes in frames, so that `forgetStack` throws; null if there is none.
const ir::Agent* viewerOfFrames(const ir::Model& model, const CallGraph& graph);

} // namespace lowerc::passes

// The passes that remove features: objects, frames, and the parameters of monitors.
#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

class CallGraph;

/// Replaces each history by fields that keep the answers of its quantifiers, if those take only a few values from
/// outside.
Transformed summariseHistories(const ir::Model& model);

/// Gives monitors' parameters finite sorts, and assumptions none. Leaves those whose values it cannot list.
Transformed bindMonitors(const ir::Model& model);

/// Makes one static object of all fresh names of a class, where nothing can tell them apart.
Transformed forgetObjects(const ir::Model& model);

/// Replaces each question whether a frame of some classes is on the stack by a flag.
Transformed regularise(const ir::Model& model);
/// Whether the model asks such a question.
bool asksForFrames(const ir::Model& model);

/// Lets at most `instances` objects of each class be there at once, besides the static ones, and makes them static.
Transformed boundObjects(const ir::Model& model, int instances);

/// Turns a frame's call of its own class into a jump, where no query can see what follows the call.
Transformed tailCalls(const ir::Model& model);

/// One object for each class of frames. Throws if a call is recursive.
Transformed inlineCalls(const ir::Model& model);
/// `depth` objects for each recursive class, and a bound where they run out.
Transformed boundStack(const ir::Model& model, int depth);
/// One object for each class, which holds only its topmost frame. A return may resume any caller.
Transformed forgetStack(const ir::Model& model);

/// An agent whose view bears on a query and takes in frames, so that `forgetStack` throws; null if there is none.
const ir::Agent* viewerOfFrames(const ir::Model& model, const CallGraph& graph);

/// Makes each monitor an object of the model, and its query `AG p` or `EF p`. Takes only queries about what can be
/// reached, since it adds steps.
Transformed embedMonitors(const ir::Model& model);

/// Replaces the objects that come and go by a counter for each state that one can be in. Leaves the model as it is
/// unless that works for all of them, it has no monitor, and its queries are about what can be reached.
Transformed countObjects(const ir::Model& model);

} // namespace lowerc::passes

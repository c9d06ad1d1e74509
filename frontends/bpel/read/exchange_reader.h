// Reads what messaging activities and events say about partner links, operations, variables and correlations.
#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

/// A `receive`, `onMessage` or `onEvent`. The variables of an event's message must have been declared.
Exchange readInbound(Reading& reading, const xml::Node& node);
/// Declares the variables that an `onEvent` gives its scope.
void declareEventVariables(Reading& reading, const xml::Node& event, Activity& scope);
void readReply(Reading& reading, const xml::Node& node, Activity& reply);
Exchange readInvoke(Reading& reading, const xml::Node& node);

} // namespace lowerc::bpel

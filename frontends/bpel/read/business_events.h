#pragma once

#include "frontends/common/xml/document.h"

namespace lowerc::bpel {

/// Turns publishing and receiving Oracle's `eventName` into a one-way operation on a partner link of its own. It takes
/// a process that is otherwise normalised.
void declareBusinessEvents(xml::Node& process);

inline constexpr const char* eventLink = "businessEvents";

} // namespace lowerc::bpel

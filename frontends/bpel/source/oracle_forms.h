// Oracle's extensions that stand for standard activities. Both take a process that is otherwise normalised.
#pragma once

#include "frontends/xml/document.h"

namespace lowerc::bpel {

/// Turns each `call` of an `inlineSubProcess` into a scope. Throws if subprocesses call each other without end.
void inlineSubprocesses(xml::Node& process);
/// Turns publishing and receiving an `eventName` into a one-way operation on a partner link of its own.
void declareBusinessEvents(xml::Node& process);

inline constexpr const char* eventLink = "businessEvents";

} // namespace lowerc::bpel

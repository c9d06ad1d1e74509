// The `peopleActivity` of BPEL4People, as WSO2 runs it.
#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

inline constexpr const char* peopleNamespace = "http://docs.oasis-open.org/ns/bpel4people/bpel4people/200803";

/// Reads an `extensionActivity` that holds a remote task or notification as an invoke, and returns whether it did. The
/// engine correlates a task's callback by itself, so the two messages are one request and its response.
bool readPeopleActivity(Reading& reading, const xml::Node& wrapper, Activity& activity);

} // namespace lowerc::bpel

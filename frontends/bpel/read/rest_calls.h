// The extension BPEL4RESTlight of Apache ODE. Each of its activities is read as an invoke of a partner that stands for
// all REST services.
#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

inline constexpr const char* restNamespace = "http://www.apache.org/ode/bpel/extensions/bpel4restlight";

/// Makes `activity` an invoke if the extension activity is such a call, and returns whether it is.
bool readRestCall(Reading& reading, const xml::Node& wrapper, Activity& activity);

} // namespace lowerc::bpel

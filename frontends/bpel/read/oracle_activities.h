// Oracle's own activities, and what it adds to the standard's messaging activities.
#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

/// Returns whether the extension activity is one of them.
bool readOracleActivity(Reading& reading, const xml::Node& wrapper, Activity& activity);
/// Adds the headers, properties and assertions of a messaging activity or event.
void readOracleMessaging(Reading& reading, const xml::Node& node, Exchange& exchange);
/// The time after which a `receive` gives up; none if it has no such time.
Alarm readTimeout(Reading& reading, const xml::Node& receive);

} // namespace lowerc::bpel

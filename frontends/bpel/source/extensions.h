#pragma once

#include "frontends/bpel/source/reading.h"

namespace lowerc::bpel {

/// Whether a vendor's element only describes, logs or configures.
bool isAnnotation(const xml::Node& foreign);

/// What the vendor's element in an extension activity or assign operation may do.
Extension readExtension(Reading& reading, const xml::Node& wrapper);
/// What the vendors' attributes and elements on a standard activity may do.
std::vector<Extension> readAttachedExtensions(Reading& reading, const xml::Node& activity);

} // namespace lowerc::bpel

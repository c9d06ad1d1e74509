#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

/// Whether a vendor's element only describes, logs or configures.
bool isAnnotation(const xml::Node& foreign);

/// Whether the reader gives its meaning to a vendor's attribute, or to such an element beside a standard activity.
bool isUnderstood(const xml::QName& name);
/// Whether lowerc knows the extensions of this namespace.
bool isKnownExtension(const std::string& space);

/// The variables whose names stand as words in the text.
std::vector<const Variable*> variablesNamedIn(Reading& reading, const std::string& text);
/// One that stands for all that no handler names, and those that the handlers around the element do name.
std::vector<xml::QName> faultsOfUnknownCode(Reading& reading, const xml::Node& element);
/// What the vendor's elements in an extension activity, or one such element alone, may do.
Extension readExtension(Reading& reading, const xml::Node& element);
/// What the vendors' attributes and elements on a standard activity may do.
std::vector<Extension> readAttachedExtensions(Reading& reading, const xml::Node& activity);

} // namespace lowerc::bpel

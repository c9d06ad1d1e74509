// Vendors' extensions: the readers of those that are understood, and what any other may do.
#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

inline constexpr const char* peopleNamespace = "http://docs.oasis-open.org/ns/bpel4people/bpel4people/200803";
inline constexpr const char* restNamespace = "http://www.apache.org/ode/bpel/extensions/bpel4restlight";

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

/// Makes `activity` an invoke if the extension activity is a call of BPEL4RESTlight, and returns whether it is.
bool readRestCall(Reading& reading, const xml::Node& wrapper, Activity& activity);
/// Reads an `extensionActivity` that holds a remote task or notification as an invoke, and returns whether it did. The
/// engine correlates a task's callback by itself, so the two messages are one request and its response.
bool readPeopleActivity(Reading& reading, const xml::Node& wrapper, Activity& activity);
/// Returns whether the extension activity is one of Oracle's own.
bool readOracleActivity(Reading& reading, const xml::Node& wrapper, Activity& activity);
/// Adds Oracle's headers, properties and assertions of a messaging activity or event.
void readOracleMessaging(Reading& reading, const xml::Node& node, Exchange& exchange);
/// The time after which Oracle's `receive` gives up; none if it has no such time.
Alarm readTimeout(Reading& reading, const xml::Node& receive);
/// Reads Oracle's `exec`, whose Java reaches variables only through `getVariableData` and `setVariableData`. The code
/// may change what either names, and may fault.
void readJavaCode(Reading& reading, const xml::Node& exec, Activity& activity);

} // namespace lowerc::bpel

// Checks recorded messages against their schemas.
#pragma once

#include "frontends/xml/xsd/content.h"

namespace lowerc::conversation {

struct Validation {
  /// The first thing that the schema forbids.
  std::optional<ir::Diagnostic> error;
  /// The first facet that could not be decided.
  std::optional<ir::Diagnostic> doubt;
};

/// With `isHolder`, the element is SOAP's, and only its children belong to the message.
Validation validate(const xml::Node& element, const xml::Type& type, bool isHolder, xml::Contents& contents);

bool isNil(const xml::Node& element);
/// Null if the element has no such attribute. `name` starts with `@`.
const xml::Attribute* attributeCalled(const xml::Node& element, const xml::QName& name);
/// Its text or, if it has none, the default in its declaration.
std::string textOrDefault(const xml::Node& element, const xml::Node* declaration);

} // namespace lowerc::conversation

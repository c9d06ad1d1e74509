// Checks documents against their schemas.
#pragma once

#include "frontends/common/xsd/content.h"

namespace lowerc::xml {

struct Validation {
  /// The first thing that the schema forbids.
  std::optional<ir::Diagnostic> error;
  /// The first facet that could not be decided.
  std::optional<ir::Diagnostic> doubt;
};

/// With `isHolder`, the element is SOAP's, and only its children belong to the message.
Validation validate(const Node& element, const Type& type, bool isHolder, Contents& contents);

bool isNil(const Node& element);
/// Null if the element has no such attribute. `name` starts with `@`.
const Attribute* attributeCalled(const Node& element, const QName& name);
/// Its text or, if it has none, the default in its declaration.
std::string textOrDefault(const Node& element, const Node* declaration);

} // namespace lowerc::xml

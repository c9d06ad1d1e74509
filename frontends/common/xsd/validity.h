// Whether a tree, a text or a document keeps to its schema.
#pragma once

#include "frontends/common/xsd/content.h"

namespace lowerc::xml {

/// Where that cannot be told, the condition has an approximate value. `subject` names the tree in the reason for that.
ir::Expr isValid(Tree& tree, const Type& type, const std::string& subject, const ir::Place& place, Schemas& schemas,
                 Choices& choices);

/// That a text in any of its sorts, with any white space and in any spelling, is valid for the type. This is plainly
/// true if the text is known to be valid for that type or one that is derived from it.
ir::Expr isValidText(const Lexical& text, const SimpleType& type, const ir::Place& place, Choices& choices);

/// A text whose approximate values can make it any that is valid for the type, as far as `use` can tell, and no other.
/// It assumes nothing, so a run that does not read the text stays exact.
Lexical approximateValidText(const SimpleType& type, Use use, bool keepsString, const Unknown& unknown,
                             Choices& choices);

struct Validation {
  /// The first thing that the schema forbids.
  std::optional<ir::Diagnostic> error;
  /// The first facet that could not be decided.
  std::optional<ir::Diagnostic> undecided;
};

/// With `isHolder`, the element is SOAP's, and only its children belong to the message.
Validation validate(const Node& element, const Type& type, bool isHolder, Contents& contents);

bool isNil(const Node& element);
/// Null if the element has no such attribute. `name` starts with `@`.
const Attribute* attributeCalled(const Node& element, const QName& name);
/// Its text or, if it has none, the default in its declaration.
std::string textOrDefault(const Node& element, const Node* declaration);

} // namespace lowerc::xml

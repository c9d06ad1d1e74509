// The data that a property names beyond plain paths: `count(PATH)`, `sum(PATH)`, `string(PATH)`, `boolean(PATH)` for an
// `xsd:boolean`, and a path with predicates, wildcards or axes. A front end gives each a field of just that name.
#pragma once

#include "frontends/common/xpath/host.h"

namespace lowerc::xpath {

struct NamedValue {
  struct Result {
    ir::Expr isThere;
    xml::LazyText text;
  };

  std::string name;
  /// Empty for a path alone.
  std::string function;
  /// The name with which the path starts.
  std::string root;
  /// It starts from the variable with the empty name. Its names match in any namespace.
  xml::XPath path;
  /// How its text is read; nothing if only its presence is asked for.
  std::optional<xml::Use> use;

  Result evaluate(Host& host) const;
};

/// Those of `names` that are such data, and whose path starts with one of `roots`. `PATH?` asks for presence.
std::vector<NamedValue> namedValues(const std::vector<std::string>& names, const std::vector<std::string>& roots);

} // namespace lowerc::xpath

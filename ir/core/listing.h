// How names are written in listings for people, which leave them as they are unless that would be ambiguous.
#pragma once

#include "ir/core/model.h"

#include <string>
#include <string_view>

namespace lowerc::ir {

/// The numeral, text, member or object, with no quotes.
std::string plainName(const Model& model, const Value& value);
/// For a name that ends its line: in backticks, with the escapes of `.lir`, if not all of it could be seen.
std::string visibleName(const std::string& name);
/// For a name among others: also if it is a dash or a star, or has brackets, commas or one of the `signs`.
std::string listedName(const std::string& name, std::string_view signs = "");

} // namespace lowerc::ir

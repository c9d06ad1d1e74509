// How names and strings are written in `.lir`, and in listings for people.
#pragma once

#include "ir/core/model.h"

#include <string>
#include <string_view>

namespace lowerc::ir {

inline constexpr int formatVersion = 2;

/// The name itself if it is a plain identifier and no keyword; else in backticks.
std::string spellName(const std::string& name);
std::string spellString(const std::string& text, char quote = '"');
/// The text between the first and last character of `token`, with escapes undone. Throws on an unknown escape.
std::string unquote(std::string_view token);

// Listings leave names as they are unless that would be ambiguous.

/// The numeral, text, member or object, with no quotes.
std::string plainName(const Model& model, const Value& value);
/// For a name that ends its line: in backticks, with the escapes of `.lir`, if not all of it could be seen.
std::string visibleName(const std::string& name);
/// For a name among others: also if it is a dash or a star, or has brackets, commas or one of the `signs`.
std::string listedName(const std::string& name, std::string_view signs = "");

} // namespace lowerc::ir

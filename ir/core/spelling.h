// How names and strings are written in `.lir`.
#pragma once

#include <string>
#include <string_view>

namespace lowerc::ir {

inline constexpr int formatVersion = 2;

/// The name itself if it is a plain identifier and no keyword; else in backticks.
std::string spellName(const std::string& name);
std::string spellString(const std::string& text, char quote = '"');
/// The text between the first and last character of `token`, with escapes undone. Throws on an unknown escape.
std::string unquote(std::string_view token);

} // namespace lowerc::ir

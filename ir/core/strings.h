// The IR's functions on strings, as XPath 1.0 defines them: they count characters, not bytes.
#pragma once

#include "ir/core/number.h"

#include <llvm/ADT/StringRef.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lowerc::ir {

/// The strings that `normalizeSpace` leaves as they are.
inline constexpr const char* normalizedPattern = "([^ \t\r\n]+( [^ \t\r\n]+)*)?";

std::vector<std::string_view> charactersOf(std::string_view text);
/// Throws an `Error` beyond the limit on computed strings.
std::string concatenated(const std::string& left, const std::string& right);
/// The characters whose position, counted from 1, is at least `first` and below `end`.
std::string substring(const std::string& text, const Number& first, const Number& end);
/// What stands before and after the first `separator`; both are empty if there is none.
std::pair<std::string, std::string> splitAt(const std::string& text, const std::string& separator);
std::string normalizeSpace(const std::string& text);
std::string translate(const std::string& text, const std::string& from, const std::string& to);
/// The characters of `from` that `translate` changes or drops.
std::vector<std::string> translatedCharacters(const std::string& from, const std::string& to);
/// Whether all of `text` matches a POSIX extended regular expression. A malformed one matches nothing.
bool matches(const std::string& text, const std::string& pattern);

/// What follows the bracket expression that `rest` is within.
llvm::StringRef afterBracket(llvm::StringRef rest);
/// Throws an `Error` if the regular expression would be too large once a matcher has written out its counts.
void requireModestPattern(const std::string& pattern);

} // namespace lowerc::ir

#pragma once

#include <string>
#include <string_view>

namespace lowerc::ir {

/// A string that is likely to match the POSIX extended regular expression: always the first alternative, and each
/// repetition as seldom as it may be. With `optionalParts`, what stands before `?` is there. Empty if
/// `parseRegular` cannot read the pattern.
std::string exampleOf(std::string_view pattern, bool optionalParts);

} // namespace lowerc::ir

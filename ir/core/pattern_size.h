#pragma once

#include <string>

namespace lowerc::ir {

/// Throws an `Error` if the regular expression would be too large once a matcher has written out its counts.
void requireModestPattern(const std::string& pattern);

} // namespace lowerc::ir

// The regular expressions of XPath's `matches`. They are XML Schema's with `^` and `$`, and may match part of a string.
#pragma once

#include <string>

namespace lowerc::props {

/// A POSIX expression for the whole strings that have a match. Errors carry no place.
std::string searchPatternToPosix(const std::string& text);

} // namespace lowerc::props

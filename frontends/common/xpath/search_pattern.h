// The regular expressions of XPath's `matches`. They are XML Schema's with `^` and `$`, and may match part of a string.
#pragma once

#include "frontends/common/xsd/patterns.h"

namespace lowerc::xpath {

/// For the whole strings that have a match. Errors carry no place.
xml::Pattern parseSearchPattern(const std::string& text);

} // namespace lowerc::xpath

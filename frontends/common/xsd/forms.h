// The forms in which the values of XML Schema's built-in types are written.
#pragma once

#include "frontends/common/xsd/patterns.h"

namespace lowerc::xml {

/// Without white space around it. Null if any text will do.
const Pattern* formOf(const std::string& builtIn);

} // namespace lowerc::xml

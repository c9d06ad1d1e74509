#pragma once

#include "frontends/xml/schema.h"

namespace lowerc::xml {

/// A text that is valid for the type, if one is found, and else the nearest that was tried.
std::string exampleText(const SimpleType& type);

} // namespace lowerc::xml

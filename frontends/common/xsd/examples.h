#pragma once

#include "frontends/common/xml/schema.h"

namespace lowerc::xml {

/// A text that is valid for the type, if one is found, and else the nearest that was tried.
std::string exampleText(const SimpleType& type);
/// A valid text that is not taken, if one is found.
std::optional<std::string> exampleBeside(const SimpleType& type, const std::set<std::string>& taken);

} // namespace lowerc::xml

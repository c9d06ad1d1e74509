#pragma once

#include "frontends/common/xml/schema.h"

namespace lowerc::xml {

/// True only if no text meets all the facets of the type.
bool isContradictory(const SimpleType& type);

} // namespace lowerc::xml

// The data that a property file asks a front end for.
#pragma once

#include "frontends/properties/syntax.h"

namespace lowerc::props {

/// As `PropertyFile::valueNames`.
std::vector<std::string> dataNamedIn(const Parse& parse, Grammar::FileContext* file,
                                     const std::vector<std::string>& predicates);

} // namespace lowerc::props

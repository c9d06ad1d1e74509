#pragma once

#include <string>

namespace lowerc::backends {

/// What follows the name of a field or parameter in an identifier. Cleaned of its signs, the name of a presence bit
/// may be that of its datum.
template <class Datum>
std::string presenceSuffix(const Datum& datum) {
  return datum.presenceOf.empty() ? "" : " present";
}

} // namespace lowerc::backends

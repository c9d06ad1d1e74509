// Spells the source's names as identifiers of a target language.
#pragma once

#include "ir/build/builder.h"

namespace lowerc::backends {

/// The nearest identifier: accents dropped, other scripts as code points, anything else as underscores. ISPL's keywords
/// are avoided for every target.
std::string cleanIdentifier(const std::string& name);
/// Hands out each identifier once, and none of the words, which spaces separate.
ir::UniqueNames identifiersOtherThan(const char* words);

/// What follows the name of a field or parameter in an identifier. Cleaned of its signs, the name of a presence bit
/// may be that of its datum.
template <class Datum>
std::string presenceSuffix(const Datum& datum) {
  return datum.presenceOf.empty() ? "" : " present";
}

} // namespace lowerc::backends

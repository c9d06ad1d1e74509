// Puts the children of an element in an order that its content model allows.
#pragma once

#include "frontends/common/xsd/content.h"

namespace lowerc::xml {

using Counts = std::map<QName, int>;
using Children = std::vector<const Particle*>;
/// A short list of children with exactly those numbers, whose other leaves all pass the test.
std::optional<Children> arrange(const Particle& content, const Counts& counts, const LeafTest& isUsable);

} // namespace lowerc::xml

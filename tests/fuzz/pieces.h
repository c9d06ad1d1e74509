// Changing single bytes seldom gets past a parser. Exchanging like pieces of a text does, and so reaches the lowering.
#pragma once

#include <functional>
#include <string>

namespace lowerc::fuzz {

/// `text` with one piece removed, or replaced or joined by a piece of the same kind from `donor`, or passed through
/// `garble`. Pieces are words, quotations, lines, what brackets enclose, and XML's elements and attributes.
std::string withPieceChanged(const std::string& text, const std::string& donor, unsigned seed,
                             const std::function<std::string(std::string)>& garble);

} // namespace lowerc::fuzz

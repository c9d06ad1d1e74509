// Unicode's case mappings, for the letters of European languages.
#pragma once

#include <optional>
#include <string>

namespace lowerc::xpath {

/// In capital letters if `isUp`, and else in small ones. Nothing if the mapping of some character is not known.
std::optional<std::string> inCase(const std::string& text, bool isUp);

} // namespace lowerc::xpath

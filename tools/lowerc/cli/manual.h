#pragma once

#include <string>

namespace lowerc::driver {

std::string helpText();
/// In roff.
std::string manPage();
/// For bash, zsh or fish.
std::string completionFor(const std::string& shell);

} // namespace lowerc::driver

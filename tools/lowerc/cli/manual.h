#pragma once

#include <string>
#include <vector>

namespace lowerc::driver {

/// Such as ".a, .b or .c".
std::string alternatives(std::vector<std::string> words);

std::string helpText();
/// In roff.
std::string manPage();
/// For bash, zsh or fish.
std::string completionFor(const std::string& shell);

} // namespace lowerc::driver

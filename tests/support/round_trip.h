#pragma once

#include "tests/support/program.h"

namespace lowerc::test {

/// Requires that the ISPL emitted for these files and options gives their own verdicts. Returns how many it has.
std::size_t requireRoundTrip(const std::vector<std::string>& arguments, const std::string& engine = "auto");

/// The text after `marker` on each line that has it.
std::vector<std::string> linesAfter(const std::string& text, const std::string& marker);

} // namespace lowerc::test

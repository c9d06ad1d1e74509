#pragma once

#include <functional>
#include <string>

namespace lowerc::test {

/// A smaller model in `.lir` that still fails, and from which no single thing can be taken. `fails` is given only
/// text that reads.
std::string shrink(const std::string& text, const std::function<bool(const std::string&)>& fails);

} // namespace lowerc::test

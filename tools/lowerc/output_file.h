#pragma once

#include <string>
#include <vector>

namespace lowerc::driver {

/// Throws an `ir::Error` if it is one of the inputs, or has no folder to lie in.
void requireWritable(const std::string& path, const std::vector<std::string>& inputs);

/// The file has either all of the text or, after an `ir::Error`, what it had before.
void writeWhole(const std::string& path, const std::string& text);

} // namespace lowerc::driver

#pragma once

#include "backends/answer.h"

#include <optional>
#include <string>
#include <vector>

namespace lowerc::driver {

struct Options {
  /// Help or version text, to be shown instead of doing anything.
  std::string message;
  /// Empty for `check`.
  std::string emit;
  std::vector<std::string> files;
  std::string output;
  std::string language;
  std::vector<std::string> properties;
  std::optional<int> level;
  std::optional<std::vector<std::string>> passes;
  bool printAfterAll = false;
  backends::Resources resources;
};

/// Throws an `ir::Error` for a bad command line.
Options parseOptions(const std::vector<std::string>& arguments);
/// Whether JSON is asked for, even on a command line that is otherwise wrong.
bool wantsJson(const std::vector<std::string>& arguments);

} // namespace lowerc::driver

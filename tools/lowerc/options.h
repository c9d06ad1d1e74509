#pragma once

#include "backends/answer.h"
#include "frontends/bpel/options.h"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace lowerc::driver {

enum class Command { Check, Emit, Lint, Run };

struct Options {
  /// Help or version text, to be shown instead of doing anything.
  std::string message;
  Command command = Command::Check;
  /// The kind of output of `Command::Emit`.
  std::string emit;
  std::vector<std::string> files;
  std::string output;
  std::string language;
  std::vector<std::string> properties;
  std::optional<int> level;
  std::optional<std::vector<std::string>> passes;
  bool printAfterAll = false;
  bool json = false;
  backends::Resources resources;
  bpel::Options bpel;
  /// The names of the bounds that the command line sets.
  std::set<std::string> givenBounds;
  /// For `run`: the seed of its random choices, and the most steps to take.
  std::optional<std::uint64_t> seed;
  std::optional<std::size_t> steps;
};

/// Throws an `ir::Error` for a bad command line.
Options parseOptions(const std::vector<std::string>& arguments);
/// Whether JSON is asked for, even on a command line that is otherwise wrong.
bool wantsJson(const std::vector<std::string>& arguments);

} // namespace lowerc::driver

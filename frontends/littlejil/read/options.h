#pragma once

#include <optional>
#include <string>

namespace lowerc::jil {

struct Options {
  /// The step to run; empty for the one that the files suggest.
  std::string root;
  /// Nested instances of a step whose recursion is unrolled.
  int depth = 2;
  /// Optional instances of a substep of a parallel step. Unless it is set, only large cardinalities are cut.
  std::optional<int> instances;
  /// Instances of a reaction or handler step that run at once, where the process sets no limit.
  int handlers = 2;
  /// Items that wait in a channel.
  int queue = 4;
};

} // namespace lowerc::jil

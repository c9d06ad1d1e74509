#pragma once

#include "ir/core/model.h"

#include <vector>

namespace lowerc::backends {

/// The arguments to try for one rule.
struct Samples {
  std::vector<std::vector<ir::Value>> arguments;
  /// Whether these are all that there are.
  bool exhaustive = true;
};

/// For each rule, arguments at and around the constants that its parameters can come to be compared with.
std::vector<Samples> boundarySamples(const ir::Model& model);

} // namespace lowerc::backends

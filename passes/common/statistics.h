#pragma once

#include "passes/common/size.h"

#include <string>
#include <vector>

namespace lowerc::passes {

/// What one pass has done, over all its runs.
struct PassStatistics {
  std::string name;
  int runs = 0;
  double seconds = 0;
  /// Negative where it has added.
  Size removed;
};

void addRun(std::vector<PassStatistics>& all, const std::string& name, double seconds, const Size& before,
            const Size& after);
void addRuns(std::vector<PassStatistics>& all, const std::vector<PassStatistics>& further);
std::string formatPassStatistics(const std::vector<PassStatistics>& all);

} // namespace lowerc::passes

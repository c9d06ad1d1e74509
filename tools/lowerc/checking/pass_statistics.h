#pragma once

#include "passes/optimise/size.h"

#include <string>
#include <vector>

namespace lowerc::driver {

/// What one pass has done, over all its runs.
struct PassStatistics {
  std::string name;
  int runs = 0;
  double seconds = 0;
  /// Negative where it has added.
  passes::Size removed;
};

void addRun(std::vector<PassStatistics>& all, const std::string& name, double seconds, const passes::Size& before,
            const passes::Size& after);
void addRuns(std::vector<PassStatistics>& all, const std::vector<PassStatistics>& further);
std::string formatPassStatistics(const std::vector<PassStatistics>& all);

} // namespace lowerc::driver

#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/run/walker.h"

#include <functional>

namespace lowerc::driver {

struct Dialogue {
  std::istream& in;
  std::ostream& out;
  /// Writes the run so far to the file that the user has named. It may throw an `ir::Error`.
  std::function<void(const SourceTrace&, const std::string&)> save;
};

/// Lets the user pick step after step until the input ends, and returns the run. `guide` is a run to follow by default.
SourceTrace stepByHand(const Walker& walker, const ir::State& initial, const std::vector<Advance>& guide,
                       const Options& options, const Dialogue& dialogue);

} // namespace lowerc::driver

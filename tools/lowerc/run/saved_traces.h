#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/traces/source_trace.h"

namespace lowerc::driver {

struct SavedTrace {
  std::string name;
  /// Its start, its gap and, of each step, what the JSON has. A value that the JSON does not tell is `unknownValue`.
  SourceTrace trace;
};

/// The traces in a report that `--format=json` has written: those about the options' model and properties. Throws an
/// `ir::Error` if there is none.
std::vector<SavedTrace> readSavedTraces(const std::string& path, const Options& options);

} // namespace lowerc::driver

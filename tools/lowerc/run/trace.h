#pragma once

#include "backends/simulation/simulator.h"
#include "tools/lowerc/traces/source_trace.h"

namespace lowerc::driver {

inline Shown unknownValue() {
  return {std::string("(unknown)"), true};
}

/// Adds to `trace` the start of the run and then, as it is taken, each step. Guesses are shown as unknown.
void recordTrace(backends::Simulator& simulator, SourceTrace& trace);

} // namespace lowerc::driver

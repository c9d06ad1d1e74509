#pragma once

#include "backends/cover/question.h"
#include "ir/diagnostics.h"

namespace lowerc::backends {

/// For a model of static objects whose cells are finite or counters; docs/spec.md says what its rules may do. Throws an
/// `ir::Error` for any other. Running out of time or memory gives `Unknown`.
Coverage coverCounters(const CoverQuestion& question, ir::Warnings& warnings);

} // namespace lowerc::backends

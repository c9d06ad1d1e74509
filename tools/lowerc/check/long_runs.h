// Runs that are too long to keep every state of.
#pragma once

#include "ir/analysis/fresh_names.h"
#include "tools/lowerc/traces/source_trace.h"

namespace lowerc::driver {

/// A fresh name that no field holds can never matter again, and each step would pay for it.
void dropLostNames(const ir::Model& model, const ir::FreshNames& fresh, ir::State& state);

/// Whether `replayViolation` should take the trace, rather than the plain replay.
bool isLongViolation(const ir::Model& model, const ir::Query& query, const ir::Trace& trace);

/// Replays the trace on the reference interpreter, one state at a time. Nothing unless it ends in a violation.
std::optional<SourceTrace> replayViolation(const ir::Model& model, const ir::Query& query, const ir::Trace& trace);

} // namespace lowerc::driver

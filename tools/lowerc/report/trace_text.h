// Runs in words, for the terminal and for the other formats' messages.
#pragma once

#include "backends/emitters/dot/diagram.h"
#include "ir/core/diagnostics.h"
#include "tools/lowerc/traces/source_trace.h"

namespace lowerc::driver {

/// The file's name without its folder, the line and the column.
std::string shortPlace(const ir::Place& place);
std::string valueLine(const std::string& name, const Shown& value);

/// Who does what.
std::string headOf(const SourceStep& step);
/// A line for each thing that it changes, or its message.
std::vector<std::string> detailsOf(const SourceStep& step);
/// `before` is the step that is shown just above, or null.
std::string formatStep(const SourceStep& step, std::uint64_t number, const SourceStep* before = nullptr);

/// A line for each, with its place.
std::string formatLocations(const std::vector<ControlLocation>& locations);
/// Of a long list, the zeros are left out.
std::string formatStart(const NamedValues& start);
/// What there is to say after the last step.
std::string formatEnding(const SourceTrace& trace);
/// The steps that it shares with the trace just `above` it are not written again.
std::string formatTrace(const SourceTrace& trace, const SourceTrace* above = nullptr);

/// A node for each object, in their order, and an edge for each reference.
backends::Diagram diagramOf(const std::vector<Resident>& configuration, std::string title);

} // namespace lowerc::driver

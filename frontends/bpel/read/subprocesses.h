// Oracle's inline and standalone subprocesses. A call becomes a scope with a copy of the subprocess in it.
#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

/// Adds the standalone subprocesses that the process calls to its tree, with their imports. It comes before the process
/// is normalised.
void addStandaloneSubprocesses(xml::Node& process, const ProcessFile& file);
/// Turns each call into a scope. A call of a subprocess that is missing, or that is running twice already, stays a
/// vendor's activity. It takes a process that is otherwise normalised.
void inlineSubprocesses(xml::Node& process);
/// If the scope stands for a call, reads its arguments, and then hides the names that the subprocess cannot see. It
/// comes before the scope declares anything.
void passArguments(Reading& reading, const xml::Node& scope);

} // namespace lowerc::bpel

#pragma once

#include "frontends/bpel/read/options.h"
#include "ir/core/diagnostics.h"
#include "ir/semantics/state.h"

namespace lowerc::bpel {

/// The XML that a partner sends by a rule of the model, given the state after the step; empty if there is none.
using MessageWriter = std::function<std::string(const ir::Model&, const ir::Rule&, const ir::State&, ir::Warnings&)>;

/// Lowers the processes in these files, each of which may be a composite, into one model, with its built-in properties.
/// Throws a located `ir::Error`.
ir::Model lowerProcesses(const std::vector<std::string>& paths, const Options& options, ir::Warnings& warnings,
                         MessageWriter* messages = nullptr);

} // namespace lowerc::bpel

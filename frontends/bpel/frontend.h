#pragma once

#include "frontends/bpel/options.h"
#include "ir/diagnostics.h"
#include "ir/model.h"

namespace lowerc::bpel {

/// Lowers the processes in these files into one model, with its built-in properties. Throws a located `ir::Error`.
ir::Model lowerProcesses(const std::vector<std::string>& paths, const Options& options, ir::Warnings& warnings);

} // namespace lowerc::bpel

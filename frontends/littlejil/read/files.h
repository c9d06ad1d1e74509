#pragma once

#include "frontends/littlejil/read/syntax.h"
#include "ir/core/diagnostics.h"

namespace lowerc::jil {

/// Reads `.ljx` modules and `.jul` packages. Throws a located `ir::Error`.
Program readProgram(const std::vector<std::string>& paths, ir::Warnings& warnings);

} // namespace lowerc::jil

#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

namespace lowerc::ispl {

/// Lowers an interpreted system to one rule, for which each agent chooses an action. Throws an `ir::Error`.
ir::Model lowerSystem(const ir::Source& source, ir::Warnings& warnings);

} // namespace lowerc::ispl

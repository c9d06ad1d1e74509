#pragma once

#include "ir/core/model.h"

#include <string>

namespace lowerc::backends {

/// The model as BPEL state transition systems: one for each object with locations. docs/ispl.md explains the columns.
std::string emitBsts(const ir::Model& model);

} // namespace lowerc::backends

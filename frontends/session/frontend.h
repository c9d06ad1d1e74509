#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

namespace lowerc::session {

/// Lowers a `.sess` file, with a query for each of its patterns and walls.
ir::Model lowerSystem(const ir::Source& source, ir::Warnings& warnings);

} // namespace lowerc::session

#pragma once

#include "ir/diagnostics.h"
#include "ir/model.h"

namespace lowerc::session {

/// Lowers a `.sess` file, with a query for each of its patterns and walls.
ir::Model lowerSystem(const ir::Source& source, ir::Warnings& warnings);

} // namespace lowerc::session

#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

#include <string>

namespace lowerc::backends {

/// The Constraint Diagram as a PlantUML class diagram, with each guard as an OCL invariant in a note.
std::string emitOcl(const ir::Model& model, ir::Warnings& warnings);

} // namespace lowerc::backends

#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

#include <string>

namespace lowerc::backends {

/// A model for Alloy 6 whose instances are the runs of at most `length` steps, with a command for each property.
std::string emitAlloy(const ir::Model& model, int length, ir::Warnings& warnings);

} // namespace lowerc::backends

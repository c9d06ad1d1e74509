#pragma once

#include "ir/diagnostics.h"
#include "ir/model.h"

namespace lowerc::props {

/// Adds each policy of a `.policy` file as a monitor and a query. Throws a located `ir::Error`.
void addPolicies(const ir::Source& source, ir::Model& model, ir::Warnings& warnings);

} // namespace lowerc::props

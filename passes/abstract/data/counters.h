#pragma once

#include "passes/abstract/data/data_cells.h"

namespace lowerc::passes {

/// Makes integers of the decimal and string fields that only count, and computes with small whole numbers by the exact
/// operators, since doubles do not round them. Such arithmetic then needs no table.
void useIntegerArithmetic(ir::Model& model, DataCells& cells);

} // namespace lowerc::passes

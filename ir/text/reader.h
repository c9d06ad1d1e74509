#pragma once

#include "ir/core/model.h"

namespace lowerc::ir {

/// Reads and verifies `.lir` text. Throws a located `Error`.
Model readModel(const Source& source);

} // namespace lowerc::ir

#pragma once

#include "ir/core/model.h"

namespace lowerc::usage {

/// Throws a located `ir::Error`.
ir::Model lowerUsage(const ir::Source& source);

} // namespace lowerc::usage

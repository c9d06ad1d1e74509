#pragma once

#include "ir/core/model.h"

namespace lowerc::ir {

/// Version 1 of `.lir` said by names and wording what later versions declare. This adds those declarations.
void migrateFromVersion1(Model& model);

} // namespace lowerc::ir

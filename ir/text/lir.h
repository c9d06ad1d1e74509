// The text form of the IR, `.lir`. docs/ir.md gives its syntax.
#pragma once

#include "ir/core/model.h"

namespace lowerc::ir {

/// Reads and verifies `.lir` text. Throws a located `Error`.
Model readModel(const Source& source);

/// The model as `.lir`. Reading that text and printing it again gives the same text.
std::string print(const Model& model);

/// Version 1 of `.lir` said by names and wording what later versions declare. This adds those declarations.
void migrateFromVersion1(Model& model);

} // namespace lowerc::ir

#pragma once

#include "ir/diagnostics.h"
#include "ir/model.h"
#include "tools/lowerc/options.h"

namespace lowerc::driver {

/// Reads the files of the command line into one verified model, with only the properties that are asked for.
ir::Model loadModel(const Options& options, ir::Warnings& warnings);

} // namespace lowerc::driver

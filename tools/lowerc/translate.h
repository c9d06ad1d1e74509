#pragma once

#include "tools/lowerc/check/pipeline.h"

namespace lowerc::driver {

/// The text that `--emit` asks for.
std::string translate(const ir::Model& model, const Options& options, const Pipeline& pipeline, ir::Warnings& warnings);

} // namespace lowerc::driver

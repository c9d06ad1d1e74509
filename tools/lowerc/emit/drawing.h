#pragma once

#include "tools/lowerc/check/pipeline.h"

namespace lowerc::driver {

/// For a model whose objects come and go: its initial configuration, the patterns of each property, and the
/// configuration in which a run that violates one ends.
std::string drawConfigurations(const ir::Model& model, const Options& options, const Pipeline& pipeline,
                               ir::Warnings& warnings);

} // namespace lowerc::driver

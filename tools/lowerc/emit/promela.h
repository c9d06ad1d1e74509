#pragma once

#include "tools/lowerc/check/pipeline.h"

namespace lowerc::driver {

/// The model as Promela, made finite for those of its queries that Promela has a form for.
std::string toPromela(const ir::Model& model, const Options& options, const Pipeline& pipeline, ir::Warnings& warnings);

} // namespace lowerc::driver

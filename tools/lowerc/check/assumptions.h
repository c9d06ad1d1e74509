#pragma once

#include "tools/lowerc/check/pipeline.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// What a report says that it takes for granted: the model's notes, and its assumptions.
std::vector<std::string> notesOn(const ir::Model& model);

/// Warns if the model's assumptions leave no run: what is proved under those is worthless.
void probeAssumptions(const ir::Model& model, const Options& options, const Pipeline& pipeline, ir::Warnings& warnings);

} // namespace lowerc::driver

#pragma once

#include "tools/lowerc/input/inputs.h"
#include "tools/lowerc/jobs/jobs.h"

namespace lowerc::driver {

Subject subjectOf(const ir::Model& model, const Options& options, ir::Warnings& warnings);

/// The code of the diagnostic for a model that gives nothing to check.
inline constexpr const char* noProperty = "no-property";

/// Reads the files as one model, and checks or certifies it.
Report checkSubject(const JobContext& context);

/// Gives each step of each trace its message. One that cannot be written out is a warning.
void renderMessages(const Loaded& loaded, std::vector<Result>& results, ir::Warnings& warnings);

} // namespace lowerc::driver

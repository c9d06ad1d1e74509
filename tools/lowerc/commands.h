// The commands that are more than the check of one model: `--each`, `lint` and `--emit`.
#pragma once

#include "tools/lowerc/check/pipeline.h"
#include "tools/lowerc/process/progress.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Checks every model that the files and folders hold by itself, against the property files among them, and several
/// at once. For `match`, only those properties count. A model that cannot be checked leaves an error in the report,
/// and the others go on. It adds the files of all models to `filesRead`.
Report checkEach(const Options& options, const Console& console, ProgressLine& progress,
                 std::vector<std::string>& filesRead);

/// Applies the static checks to each file, and to each model under a folder, on its own. It adds the files of all
/// models to `filesRead`.
Report lint(const Options& options, const Console& console, ProgressLine& progress,
            std::vector<std::string>& filesRead);

/// The text that `--emit` asks for.
std::string translate(const ir::Model& model, const Options& options, const Pipeline& pipeline, ir::Warnings& warnings);

} // namespace lowerc::driver

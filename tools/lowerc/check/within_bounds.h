// A formula that fails on a model that is cut off at its bounds may fail only because of the cut.
#pragma once

#include "tools/lowerc/check/engines.h"
#include "tools/lowerc/check/pipeline.h"

namespace lowerc::driver {

/// Checks each such formula of `report` again, as if all went well beyond the bounds. Its result, which `results` has
/// under the query's id in the whole model, becomes `violated` if it fails even so. It stays `bounded` only if that
/// check has left nothing out, and is otherwise `unknown`.
void refuteWithinBounds(const Prepared& prepared, const EngineReport& report, const Pipeline& pipeline,
                        const Options& options, std::vector<Result>& results);

} // namespace lowerc::driver

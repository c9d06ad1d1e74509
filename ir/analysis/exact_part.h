#pragma once

#include "ir/core/model.h"

namespace lowerc::ir {

/// Whether a rule has an approximate parameter.
bool hasApproximateParameters(const Model& model);

/// A rule with approximate parameters is exact wherever they play no part. This is the model with each such rule cut
/// down to that part and no longer marked, and with further rules, marked approximate, that can fire wherever a step is
/// missing. A run without approximate rules is real, and is a run of the given model as it stands. An invariant is
/// broken or a goal met only where no guess decides that. If no approximate rule can fire, the model has every real
/// run.
Model exactPartOf(const Model& model);

} // namespace lowerc::ir

#pragma once

#include "passes/common/pass.h"

namespace lowerc::passes {

/// Every pass that `--passes` can name, in the order in which a pipeline takes them. A program may add its own.
std::vector<Pass>& registry();
/// Throws an error that suggests the nearest name.
Pass passNamed(const std::string& name);

/// The passes that bring the model into the fragment. If `slices`, they also drop the data that does not matter. Every
/// step of the source stays a step.
std::vector<Pass> pipelineFor(const ir::Model& model, const ir::Fragment& fragment, bool slices,
                              bool cutsRecursion = false);
/// What follows those at `-O2`, for an engine that enumerates states or sets of them.
std::vector<Pass> optimisingPasses();

/// Cuts each rule down to where no approximate value decides it.
Pass exactPartPass();
/// Tries sample values in place of unbounded data, and drops the approximate rules.
Pass samplingPass();

} // namespace lowerc::passes

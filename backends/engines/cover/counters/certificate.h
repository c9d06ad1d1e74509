#pragma once

#include "backends/engines/cover/counters/pairs.h"
#include "backends/engines/cover/counters/search.h"

#include <llvm/Support/JSON.h>

namespace lowerc::backends::counters {

/// A proof about `net` as JSON, with what was known beforehand: the names of the places that were removed, and the
/// pairs. docs/spec.md describes it.
llvm::json::Object certificateOf(const Net& net, const std::vector<std::string>& removed, const Pairs& pairs,
                                 const Conclusion& proof);

} // namespace lowerc::backends::counters

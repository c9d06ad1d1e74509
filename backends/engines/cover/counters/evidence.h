// What a conclusion about a net means for the model: a run or a certificate.
#pragma once

#include "backends/engines/cover/counters/search.h"

#include <llvm/Support/JSON.h>

namespace lowerc::backends::counters {

/// The path as a run of the model, without steps and starting tokens that it can plainly do without.
ir::Trace traceOf(const ir::Model& model, const Net& net, Path path);

/// A proof about `net` as JSON, with what was known beforehand: the names of the places that were removed, and the
/// pairs. docs/spec.md describes it.
llvm::json::Object certificateOf(const Net& net, const std::vector<std::string>& removed, const Pairs& pairs,
                                 const Conclusion& proof);

} // namespace lowerc::backends::counters

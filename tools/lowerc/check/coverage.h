// Puts a property to the cover engine, as questions about what can be reached.
#pragma once

#include "backends/engines/cover/question.h"
#include "tools/lowerc/check/pipeline.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Why `auto` gives the model's safety properties to the cover engine; empty if it does not.
std::string whyCover(const ir::Model& model);

/// The query has the pipeline's passes to itself, since each of them adds what the others would have to carry.
Result decideByCover(const ir::Model& model, ir::Id query, const Options& options, const Pipeline& pipeline,
                     ir::Warnings& warnings);

/// Checks one proof of a certificate. Throws an `ir::Error` that says what fails.
void checkProof(const ir::Model& model, ir::Id query, const llvm::json::Object& proof, const Options& options,
                const Pipeline& pipeline);

} // namespace lowerc::driver

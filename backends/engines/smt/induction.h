#pragma once

#include "backends/engines/smt/target.h"

namespace lowerc::backends::smt {

/// Whether it finds an inductive invariant that excludes the target, with at most so many questions to Z3 and so much
/// effort.
bool excludes(const ir::Model& model, const Target& target, const std::vector<ir::Expr>& progress,
              const Resources& resources, std::size_t mostChecks, std::uint64_t mostEffort);

} // namespace lowerc::backends::smt

#pragma once

#include "backends/flat/flat_model.h"

#include <set>

namespace lowerc::backends::symbolic {

/// The variables that one constraint ties together, by their numbers.
using Tie = std::set<ir::Id>;

/// The variables of a flat model are numbered first, and then its inputs.
ir::Id numberOf(const FlatModel& flat, const ir::Expr& variable);
int bitsOf(const FlatModel& flat, ir::Id number);

/// All variables and inputs in a good order. Those that share a block have their bits interleaved.
std::vector<std::vector<ir::Id>> orderVariables(const FlatModel& flat);

} // namespace lowerc::backends::symbolic

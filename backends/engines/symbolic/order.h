// The order of the variables, and what belongs together in it.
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

// The rest is for models with wide messages.

/// Pairs of variables and inputs, by their numbers.
using Copies = std::vector<std::pair<ir::Id, ir::Id>>;

/// Whether it copies a record, field by field.
bool copiesMany(const Transition& transition);
/// Whether agents act at once, and many of their variables are copies of others, as in the ISPL for a wide message.
bool copiesManyJointly(const FlatModel& flat);
/// Links each field of a message to the inputs that it is made from, and to its copies. No chain of links is long.
Copies copiesIn(const FlatModel& flat);
/// Ties what a branch assigns to the copies that its condition has tested, which it is likely to be a function of.
std::set<Tie> controlDependencesIn(const FlatModel& flat, const Copies& copies);

} // namespace lowerc::backends::symbolic

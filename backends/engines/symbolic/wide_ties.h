// What belongs together in the order of a model with wide messages.
#pragma once

#include "backends/engines/symbolic/order.h"

namespace lowerc::backends::symbolic {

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

#pragma once

#include "backends/emitters/alloy/machine.h"

namespace lowerc::backends::alloy {

/// Gives a machine that has its actions the commands for the model's queries, and the watchers for those and for the
/// assumptions.
void addCommands(Machine& machine, ir::Warnings& warnings);

} // namespace lowerc::backends::alloy

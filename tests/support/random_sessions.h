#pragma once

#include <string>

namespace lowerc::test {

/// A small `.sess` file that uses Spawn, Join, Bjoin, Query, Kill, references and constraints, with patterns and walls.
std::string randomSessionSystem(unsigned seed);

/// Declarations in `.lir` whose objects come and go, with what session systems lack: choices, arithmetic, assignments
/// to all objects, references to what is deleted, arbitrary starts and monitors of events.
std::string randomObjectModel(unsigned seed);

} // namespace lowerc::test

#pragma once

#include <string>

namespace lowerc::test {

/// A small `.sess` file that uses Spawn, Join, Bjoin, Query, Kill, references and constraints, with patterns and walls.
std::string randomSessionSystem(unsigned seed);

} // namespace lowerc::test

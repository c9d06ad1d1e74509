#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace lowerc::driver {

/// The whole program. Returns its exit status.
int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err);

} // namespace lowerc::driver

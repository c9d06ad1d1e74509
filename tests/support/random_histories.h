#pragma once

#include <string>

namespace lowerc::test {

/// Declarations in `.lir` with histories, quantifiers over them, strings and numbers. Guards keep all data to a few
/// values, so that the reference interpreter can list every step.
std::string randomHistoryModel(unsigned seed);

} // namespace lowerc::test

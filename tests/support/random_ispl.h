#pragma once

#include <string>

namespace lowerc::test {

/// What the formulas of a random interpreted system may use. All have knowledge.
enum class Logics { Strategies, Runs, FairRuns, FairStrategies };

/// A small one, which may deadlock and overflow.
std::string randomIspl(unsigned seed, Logics logics);

} // namespace lowerc::test

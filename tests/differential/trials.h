// The ways to check a model, and what is wrong with their answers.
#pragma once

#include "tests/differential/subject.h"

#include <array>

namespace lowerc::test {

/// One way to check a model, as words:
///   check OPTION...     lowerc with these options
///   cut RULE OPTION...  the same, after turning the rule into a bound
///   widen OPTION...     the same, after adding a rule that takes a wide input but never fires
///   reread OPTION...    a check of the IR that lowerc emits with these options
///   concrete            the search with real values
///   spin OPTION...      SPIN, on the Promela that lowerc emits with these options
using Trial = std::vector<std::string>;
inline constexpr std::array trialWords = {"check", "cut", "widen", "reread", "concrete", "spin"};

/// Each pass on a query that it does something for, alone and in a random order with others.
std::vector<Trial> passTrials(const Subject& subject, unsigned seed);
/// `-O0`, `-O2` for all queries together and for each by itself, and the IR that `-O2` makes.
std::vector<Trial> levelTrials(const Subject& subject, unsigned seed);
/// With steps left out: by a rule that marks a bound, and by fewer frames and objects than the model may need.
std::vector<Trial> boundTrials(const Subject& subject, unsigned seed);
/// Each engine that takes little time, and each that takes more.
std::vector<Trial> engineTrials(const Subject& subject, unsigned seed);
std::vector<Trial> solverTrials(const Subject& subject, unsigned seed);
std::vector<Trial> spinTrials(const Subject& subject, unsigned seed);

/// The passes that change the model for one of its queries.
std::set<std::string> busyPasses(const ir::Model& model);

struct Findings {
  /// The first thing that is wrong; empty if there is none.
  std::string complaint;
  /// By query.
  std::map<std::string, std::string> verdicts;
};

Findings carryOut(const Trial& trial, const Subject& subject);

} // namespace lowerc::test

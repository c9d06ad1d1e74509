// The seeded generator of random IR models.
#pragma once

#include "ir/core/value.h"

#include <array>
#include <string>
#include <vector>

namespace lowerc::test {

enum class Family {
  /// Static threads, interchangeable or nearly so, with all that an optimisation can remove or get wrong.
  Threads,
  /// Threads that are agents, with formulas of every logic. They are finite and exact, and assume nothing.
  Agents,
  /// Threads beside a few calls or new objects.
  Frames,
  /// Integers or strings that are copied, compared and counted.
  Data,
  /// The same, where inputs are also ordered against one another.
  DataBeyondExact,
  /// Any number of objects that come and go, and refer to one another.
  Objects,
  /// Histories of strings and numbers. Guards keep them to a few values, so that the interpreter can list every step.
  Histories,
  /// One thread with a secret, and frames that may recurse.
  Calls,
  /// One thread with a secret, and a few objects that come and go.
  Workers,
};
inline constexpr std::array familyNames = {"threads", "agents",    "frames", "data",   "inexact data",
                                           "objects", "histories", "calls",  "workers"};

/// A small model in `.lir`, with its queries.
std::string randomModel(Family family, unsigned seed);
/// The family whose turn it is.
Family familyOf(unsigned seed);
/// A model of that family. Most have agents, and queries of any kind besides the family's own.
std::string randomModel(unsigned seed);

/// Values for the reference interpreter to give unbounded parameters.
std::vector<ir::Value> randomSamples();
/// The note of a model that can do nothing which those values do not show.
inline constexpr const char* samplesSuffice = "the samples show every run";

} // namespace lowerc::test

// A `.spec` file as read: counters over the natural numbers, rules, a start and a target.
#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/value.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::spec {

/// Positions are byte offsets, since a large net has a million of them and few are ever shown.
struct Counter {
  std::string name;
  std::size_t offset = 0;
};

struct Constraint {
  ir::Id counter = ir::none;
  std::int64_t low = 0;
  std::optional<std::int64_t> high;
  std::size_t offset = 0;

  bool isExact() const { return high == low; }
};

/// Mentions each counter at most once.
using Conjunction = std::vector<Constraint>;

/// `counter' = sum of sources + constant`.
struct Update {
  ir::Id counter = ir::none;
  std::vector<ir::Id> sources;
  std::int64_t constant = 0;
};

struct NetRule {
  Conjunction guard;
  std::vector<Update> updates;
  std::size_t offset = 0;
};

struct Net {
  std::vector<Counter> counters;
  std::vector<NetRule> rules;
  Conjunction start;
  std::vector<Conjunction> targets;
  std::size_t targetOffset = 0;
  /// Sums that are claimed never to change, with the weights as `low`.
  std::vector<Conjunction> hints;
};

Net readNet(const ir::Source& source);

/// Warns of each hint whose sum some rule changes.
void checkHints(const Net& net, const ir::Source& source, ir::Warnings& warnings);

} // namespace lowerc::spec

// What the searches of a net have in common. Each advances in short steps and counts its work, so that a race between
// them has the same winner on every run.
#pragma once

#include "backends/common/stop.h"
#include "backends/engines/cover/counters/guides.h"
#include "backends/engines/cover/counters/invariants.h"
#include "backends/engines/cover/counters/marking_store.h"
#include "backends/engines/cover/counters/pruning.h"

#include <memory>
#include <variant>

namespace lowerc::backends::counters {

/// A run to a target. Where its start has `omega`, every number that is large enough will do.
struct Path {
  ir::Id start = ir::none;
  Vector marking;
  std::vector<ir::Id> transitions;
};

/// No reachable marking is in a box of the basis or breaks an invariant, and every target does one or the other.
struct BackwardProof {
  std::vector<Box> basis;
  std::vector<Invariant> invariants;
};

/// Markings that stand for all that are reachable. None is in a target.
struct ForwardProof {
  MarkingStore markings;
};

struct GaveUp {
  Stop stop;
};

using Conclusion = std::variant<GaveUp, Path, BackwardProof, ForwardProof>;

class Search {
public:
  virtual ~Search() = default;

  /// Nothing while there is more to do. May throw `OutOfBudget`.
  virtual std::optional<Conclusion> step() = 0;
  /// In units of about a nanosecond.
  virtual std::uint64_t work() const = 0;
  virtual std::size_t bytes() const = 0;
  /// What it has done, in a phrase for reports.
  virtual std::string method() const = 0;
  /// Why it may never end, if it has met something outside coverability.
  virtual std::string obstacle() const { return ""; }
};

std::unique_ptr<Search> backwardSearch(const Net& net, const StateEquation& equation, const Pairs& pairs);
std::unique_ptr<Search> forwardSearch(const Net& net, std::unique_ptr<Guide> guide);

inline std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

struct RaceResult {
  Conclusion conclusion;
  std::string method;
  std::string obstacle;
};

/// The conclusion of the search that needs the least work, whatever the number of threads. If none has one within
/// `mostWork`, the reason has those of the searches that gave up.
RaceResult race(std::vector<std::unique_ptr<Search>> searches, const Resources& resources, std::uint64_t mostWork);

} // namespace lowerc::backends::counters

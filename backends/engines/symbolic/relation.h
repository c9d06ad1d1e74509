#pragma once

#include "backends/engines/symbolic/encoding.h"

namespace lowerc::backends::symbolic {

/// Steps that leave all variables but the written ones as they are.
struct Change {
  bdd steps;
  /// Sorted.
  std::vector<ir::Id> written;
};

/// The steps of all of them.
Change unionOf(const Encoding& encoding, std::vector<Change> changes);
/// The same in as few parts as stay small.
std::vector<Change> clustersOf(const Encoding& encoding, std::vector<Change> changes);

/// Steps that satisfy each of several constraints, whose conjunction may be too large to build.
class Relation {
public:
  /// The `hidden` bits of inputs take any values. Sets may speak of the `kept` ones. The stages of constraints are
  /// applied in order.
  Relation(const Encoding& encoding, const std::vector<std::vector<bdd>>& stages, const std::vector<ir::Id>& written,
           const std::vector<int>& hidden = {}, const std::vector<int>& kept = {});

  Relation(const Encoding& encoding, const Change& change) : Relation(encoding, {{change.steps}}, change.written) {}

  bdd image(const bdd& sources) const;
  /// With the kept inputs that lead there.
  bdd preimage(const bdd& targets) const;
  bool isPartitioned() const { return clusters_.size() > 1; }
  /// The level of the first variable that it reads or writes.
  int topLevel() const;

private:
  struct Cluster {
    bdd steps;
    /// The variables that no later cluster has, and that an image, or a preimage, does not keep.
    bdd doneForwards;
    bdd doneBackwards;
  };

  const Encoding* encoding_;
  std::vector<Cluster> clusters_;
  std::vector<int> support_;
  bddPair* forwards_;
};

} // namespace lowerc::backends::symbolic

#pragma once

#include "backends/engines/cover/graphs/preimage.h"

namespace lowerc::backends::graphs {

/// For each class and location, the values that each attribute may ever have there.
class LocalStates {
public:
  explicit LocalStates(const Preimages& preimages);

  /// The pattern without what no run has, and without what its own identities rule out; nothing if none is left.
  std::optional<Pattern> tighten(Pattern pattern) const;
  /// Patterns of one node that no run has. They are all that `tighten` relies on.
  std::vector<Pattern> exclusions() const;

private:
  bool tightenNode(Pattern& pattern, ir::Id node) const;
  bool tightenIdentities(Pattern& pattern) const;
  Pattern single(ir::Id owner, std::size_t place, std::size_t attribute, Mask values) const;

  const Schema& schema_;
  /// By class, location and attribute. Of a reference it is known only whether it can be null, and anything else.
  std::vector<std::vector<std::vector<Mask>>> possible_;
};

} // namespace lowerc::backends::graphs

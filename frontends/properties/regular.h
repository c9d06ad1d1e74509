#pragma once

#include "frontends/properties/deterministic.h"

namespace lowerc::props {

/// Builds a regular expression over letters from its parts. Each part may be used once.
class Regular {
public:
  struct Part {
    bool mayBeEmpty = true;
    std::set<int> first;
    std::set<int> last;
  };

  /// One letter that has one of these mentions or, if `isComplement`, none of them.
  Part oneOf(std::set<int> mentions, bool isComplement);
  Part sequence(Part left, Part right);
  static Part either(Part left, Part right);
  Part atLeastOnce(Part part);

  /// It accepts the words of `whole` or, if `isNegated`, all others.
  Automaton automatonFor(const Part& whole, bool isNegated) const;

private:
  struct Position {
    std::set<int> mentions;
    bool isComplement;
    std::set<int> followers;
  };

  std::vector<Position> positions_;
};

} // namespace lowerc::props

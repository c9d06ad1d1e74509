#pragma once

#include "backends/engines/symbolic/package.h"
#include "backends/flat/flat_model.h"

#include <map>

namespace lowerc::backends::symbolic {

/// Gives each variable of a flat model its bits. The bit for after a step follows the one for before it.
class Encoding {
public:
  /// There are `spare` further bits of state, at the top.
  Encoding(const FlatModel& flat, int spare, const Resources& resources, Package::Watcher watcher);

  const FlatModel& flat() const { return flat_; }
  /// From the most significant. They hold the value's code less the low end of its sort.
  std::vector<int> bits(const ir::Expr& variable) const;
  /// Those before a step.
  std::vector<int> bits(const std::vector<ir::Id>& variables) const;
  static int spareBit(int index) { return 2 * index; }
  /// Without the spare ones.
  const std::vector<int>& stateBits() const { return stateBits_; }

  bdd equals(const ir::Expr& variable, std::int64_t code) const;
  bdd hasValidCode(const ir::Expr& variable) const;
  bdd unchanged(const std::vector<ir::Id>& variables) const;
  ir::Value valueAt(const Point& point, const ir::Expr& variable) const;
  /// One state of a set that is not empty.
  bdd pick(const bdd& states) const { return bdd_satoneset(states, stateSet_, bddfalse); }

  /// The renaming of these bits to those for after a step.
  bddPair* forwards(const std::vector<int>& bits) const;
  bdd afterAsBefore(const bdd& set) const { return bdd_replace(set, backwards_); }

private:
  std::vector<int> layOut(int spare);

  const FlatModel& flat_;
  /// By `numberOf`.
  std::vector<std::vector<int>> bits_;
  std::vector<int> stateBits_;
  Package package_;
  bdd stateSet_;
  bddPair* backwards_;
  mutable std::map<std::vector<int>, bddPair*> forwards_;
};

} // namespace lowerc::backends::symbolic

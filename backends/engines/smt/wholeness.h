#pragma once

#include <z3++.h>

#include <map>
#include <vector>

namespace lowerc::backends::smt {

/// That a real is whole, as an unknown predicate. Z3's own takes an integer for each real, and with many of those it
/// may branch for ever. Here a branch is added only where a solution needs it, and the caller can stop.
class Wholeness {
public:
  z3::expr of(const z3::expr& number);
  /// Whether the predicate is right in the solution. If not, it has learned a fact that excludes this one.
  bool accepts(const z3::model& solution);

  /// What has to be asserted. The list only grows.
  std::vector<z3::expr> facts;

private:
  /// By their ids.
  std::map<unsigned, z3::expr> claims_;
};

} // namespace lowerc::backends::smt

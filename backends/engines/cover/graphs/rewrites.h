// The rules of a model, in the form in which patterns are taken back through them.
#pragma once

#include "backends/engines/cover/graphs/schema.h"

namespace lowerc::backends::graphs {

/// The objects that an effect reaches: one, or all of a class for which a condition holds.
struct Reach {
  ir::Id owner = ir::none;
  ir::Expr object;
  /// Empty for one object.
  std::string variable;
  ir::Expr condition;
};

/// A rule with a case for each of its choices.
struct Rewrite {
  struct Write {
    Reach reach;
    std::size_t attribute;
    ir::Expr value;
  };

  ir::Id rule = ir::none;
  std::vector<ir::Id> choices;
  std::vector<Attribute> parameters;
  /// All that the step needs, its moves and the ranges of its values included.
  ir::Expr guard;
  /// Of two that reach the same cell, the later counts.
  std::vector<Write> writes;
  std::vector<Reach> deletions;
  /// The name and class of each new object.
  std::vector<std::pair<std::string, ir::Id>> creations;
};

std::vector<Rewrite> rewritesOf(const Schema& schema);

} // namespace lowerc::backends::graphs

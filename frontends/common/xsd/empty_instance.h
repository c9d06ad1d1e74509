// The tree of empty elements that an engine builds from a schema: one element for each name that a type declares, in
// every branch of a choice, so the tree need not be valid.
#pragma once

#include "frontends/common/trees/lists.h"

namespace lowerc::xml {

/// Paths of elements and attributes, as a prefix tree.
struct NamedPaths {
  std::map<QName, NamedPaths> below;
};

struct EmptyInstanceRules {
  Schemas& schemas;
  ir::Place place;
  Choices& choices;
  /// That an optional element or attribute which is not named is built too.
  std::function<ir::Expr()> hasOptional;
};

/// What the type declares is certainly built where it is required or `named`. `named` outlives the tree.
TreePtr emptyInstance(const Type& type, const NamedPaths& named, const EmptyInstanceRules& rules);

} // namespace lowerc::xml

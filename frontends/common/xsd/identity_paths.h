// The selectors and fields of identity constraints, and where they lead in the parts of a document that a model lacks.
#pragma once

#include "frontends/common/trees/tree.h"
#include "frontends/common/xsd/identity.h"

namespace lowerc::xml {

/// One alternative of a selector or field.
struct IdentityPath {
  bool startsAnywhere = false;
  std::vector<NameTest> steps;
};
using IdentityPaths = std::vector<IdentityPath>;

IdentityPaths readIdentityPaths(const Node& node);

/// What one field of a constraint picks within a scope, whether or not the model has those nodes.
struct FieldReach {
  /// When a node that the model does not have may have to be there.
  ir::Expr mayNeedUnlisted = ir::Expr::boolean(false);
  /// When some node is there, or can be added.
  ir::Expr canHaveNode = ir::Expr::boolean(false);
  std::set<const Type*> types;
  bool areTypesKnown = true;
};

/// One for each field.
std::vector<FieldReach> reachOfFields(const Node& constraint, const Occurrence& scope, Schemas& schemas);

} // namespace lowerc::xml

// Identity constraints (`unique`, `key` and `keyref`) and IDs, between the parts of a document that a model has.
#pragma once

#include "frontends/common/xsd/content.h"
#include "frontends/common/xsd/facets.h"

namespace lowerc::xml {

/// An element or attribute that the model has.
struct Occurrence {
  QName name;
  /// Takes for granted that its parent is there.
  ir::Expr present;
  const Type* type = nullptr;
  /// When `type` is that of its declaration, if it may have another.
  ir::Expr hasType;
  ir::Expr isNil = ir::Expr::boolean(false);
  /// Null if the model does not have its text.
  std::function<ir::Expr()> text;
  /// Whether the text may be any spelling of its value.
  bool isSpelled = false;
  /// Whether anything depends on the text.
  bool isTested = false;
  /// Whether the model has the number of its kind, beyond those that are listed.
  bool isCounted = false;
  /// When it has children that are not listed.
  ir::Expr hasMore = ir::Expr::boolean(false);
  std::vector<Occurrence> children;
};

/// What is true of the parts of a document that the model does not have.
enum class Rest {
  /// They can be made to fit, as when input is chosen.
  IsFree,
  /// They are what they are, as when a variable is validated.
  IsGiven,
};

/// What the constraints of the element and of all within it ask, under the name of one that is broken or undecided.
Facet identityOf(const Occurrence& root, Rest rest, Schemas& schemas);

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

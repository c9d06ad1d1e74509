// What the passes that replace made objects by static ones have in common, so that agents see and choose as before.
#pragma once

#include "ir/build/builder.h"

namespace lowerc::passes {

/// Lets the agent see a field of every object of the field's class, of which it has a view.
void extendClassView(ir::Agent& agent, ir::Id owner, ir::Id field);

/// The quantifier over only those objects of a pool that are in use, which is a condition on its variable.
ir::Expr restricted(const ir::Expr& quantifier, const ir::Expr& isInUse);

/// A rule takes the first free object of a pool as a parameter. Only one value fits, but an agent that does not see the
/// pool could not name it, so an agent of its own picks it, which is in no group.
class Allocator {
public:
  explicit Allocator(ir::Builder& builder);

  /// The chooser of such a parameter of the rule; `none` where the rule's agent will do. `occupancy` is the field that
  /// says whether an object is free, or `none` if its location does.
  ir::Id chooserFor(const ir::Rule& rule, ir::Id owner, ir::Id occupancy);

private:
  ir::Builder& builder_;
  bool isNeeded_;
  ir::Id agent_ = ir::none;
};

} // namespace lowerc::passes

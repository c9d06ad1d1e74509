// The values that a monitor's parameters range over. They include values that no run mentions.
#pragma once

#include "frontends/properties/events.h"

namespace lowerc::props {

/// Whether its objects are nothing but names, so that there may as well be more of them than the model mentions.
bool isResource(const ir::Model& model, const ir::Sort& sort);
/// Adds a resource that only properties can mean: no rule, quantifier or earlier monitor ranges over it.
ir::Expr addUnusedResource(const std::string& name, const ir::Sort& sort, const ir::Origin& origin, ir::Model& model);

/// Lets the property hold for all values of its parameters that do not meet the condition.
void restrictParameters(const ir::Expr& condition, ir::Monitor& monitor);

/// For a monitor that is about to join the model: adds enough resources that no run mentions, and gives its integers
/// a finite range where one does as well.
void completeParameters(const Events& events, ir::Monitor& monitor, ir::Model& model);

} // namespace lowerc::props

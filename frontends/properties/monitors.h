// The properties and assumptions that are about the order of events, and the values that their parameters range over.
// Those include values that no run mentions.
#pragma once

#include "frontends/properties/syntax.h"
#include "frontends/properties/terms.h"

namespace lowerc::props {

/// What the text of a monitor can refer to.
struct MonitorScope : EventScope {
  const Parse& parse;
  History& history;
  /// Reads a condition on a state and these parameters.
  std::function<ir::Expr(antlr4::ParserRuleContext*, const std::vector<Term>&)> condition;
};

/// For a property or assumption that is an automaton, a regular expression or a pattern.
ir::Monitor readMonitor(const MonitorScope& scope, Grammar::PropertyContext* context);
/// For a regular expression that stands by itself, as in FLAVERS's own files.
ir::Monitor readMonitor(const MonitorScope& scope, Grammar::QuantifiedContext* context, const std::string& name);

/// Whether its objects are nothing but names, so that there may as well be more of them than the model mentions.
bool isResource(const ir::Model& model, const ir::Sort& sort);
/// Adds a resource that only properties can mean: no rule, quantifier or earlier monitor ranges over it.
ir::Expr addUnusedResource(const std::string& name, const ir::Sort& sort, const ir::Origin& origin, ir::Model& model);

/// Lets the property hold for all values of its parameters that do not meet the condition.
void restrictParameters(const ir::Expr& condition, ir::Monitor& monitor);

/// Adds it with its query, unless it is an assumption. The model gains enough resources that no run mentions, and the
/// monitor's integers get a finite range where one does as well.
void addMonitor(const Events& events, ir::Monitor monitor, ir::Model& model);

} // namespace lowerc::props

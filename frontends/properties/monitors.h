// The properties and assumptions of a `.props` file that are about the order of events.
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

} // namespace lowerc::props

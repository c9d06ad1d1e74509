// The properties and assumptions of a `.props` file that are about the order of events.
#pragma once

#include "frontends/props/syntax.h"

namespace lowerc::props {

/// What the text of a monitor can refer to.
struct MonitorScope {
  const Parse& parse;
  const ir::Model& model;
  const Events& events;
  const NamedEvents& named;
  /// Reads a condition on a state and these parameters.
  std::function<ir::Expr(antlr4::ParserRuleContext*, const std::vector<ir::Parameter>&)> condition;
};

/// The events that a list with `or` stands for, with those that have been named written out.
std::vector<WrittenEvent> writtenEvents(const Parse& parse, Grammar::EventsContext* context,
                                        const std::vector<std::string>& parameters, const NamedEvents& named);
std::vector<std::string> parameterNames(const Parse& parse, Grammar::ParametersContext* context);

/// For a property or assumption that is an automaton, a regular expression or a pattern.
ir::Monitor readMonitor(const MonitorScope& scope, Grammar::PropertyContext* context);
/// For a regular expression that stands by itself, as in FLAVERS's own files.
ir::Monitor readMonitor(const MonitorScope& scope, Grammar::QuantifiedContext* context, const std::string& name);

} // namespace lowerc::props

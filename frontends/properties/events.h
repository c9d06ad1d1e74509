// Which events of a model a written event means. Formulas, orderings and policies all take their meaning from here.
#pragma once

#include "frontends/properties/activities.h"
#include "frontends/properties/history.h"
#include "frontends/properties/written_event.h"

#include <set>

namespace lowerc::props {

/// What an edge of a monitor matches.
struct EventPattern {
  std::string name;
  std::vector<std::optional<ir::Expr>> arguments;
  /// Read after the step.
  ir::Expr guard;

  bool mayMatch(const ir::Event& event) const { return ir::Monitor::Edge{0, 0, name, arguments}.mayMatch(event); }
  bool operator==(const EventPattern& other) const = default;
};

/// A written event with its path looked up.
struct Selection {
  WrittenEvent written;
  /// If its first argument is a path: the sites that it leads to.
  std::optional<std::set<ir::Id>> sites;
};

/// The events of the model that look alike, wherever they are emitted.
struct EventShape {
  /// An argument is a constant, a choice of constants, or a variable that stands for whatever is computed.
  ir::Event event;
  std::string agent;
  ir::Id site = ir::none;
  ir::Id partnerLink = ir::none;
};

class Events {
public:
  explicit Events(const ir::Model& model);

  const ir::Model& model() const { return model_; }
  const Activities& activities() const { return activities_; }
  const Lifetimes& lifetimes() const { return activities_.lifetimes(); }
  bool namesSites() const { return activities_.sites().areNamed(); }
  const std::vector<EventShape>& shapes() const { return shapes_; }
  /// Whether it is one of the events that every activity has, even an activity that can never, say, complete.
  bool isLifeCycle(const std::string& name) const;
  std::vector<std::string> names() const;
  bool has(const std::string& name) const;
  /// The shapes of that name that a property may speak of: those emitted, and those of each activity's life cycle.
  std::vector<EventShape> declared(const std::string& name) const;

  /// The value that `text` spells, if this argument of a shape can have it.
  std::optional<ir::Expr> valueFor(const std::string& text, const ir::Expr& argument) const;
  /// The exceptions that the shape can carry, each with its position.
  std::vector<std::pair<std::size_t, ir::Expr>> exceptionsOf(const EventShape& shape) const;
  /// Whether `written` is a name of the exception.
  bool isCalled(const ir::Expr& exception, const std::string& written) const;
  /// What the selection asks of the arguments of such an event. Variables that are no `parameters` match anything.
  std::vector<EventPattern> match(const Selection& selection, const EventShape& shape,
                                  const std::vector<ir::Parameter>& parameters = {}) const;

  /// The agents that emit what is selected, whichever one it asks for. Throws if some such event has no agent.
  std::set<std::string> emittersOf(const Selection& selection) const;
  /// That the variable is one of the agents.
  ir::Expr isAmong(const ir::Parameter& variable, const std::set<std::string>& agents, const ir::Place& place) const;

  /// The sort of a variable, from where these events have it. Nothing if no event of the model tells.
  std::optional<ir::Sort> sortOf(const std::string& variable, const std::vector<Selection>& uses) const;
  /// The arguments of declared shapes where these events have the variable.
  std::vector<ir::Expr> argumentsAt(const std::string& variable, const std::vector<Selection>& uses) const;

  /// Patterns that together match what is selected, and nothing else.
  std::vector<EventPattern> patternsOf(const Selection& selection, const std::vector<ir::Parameter>& parameters,
                                       History& history) const;
  /// When this event of the rule, if it happens, is one of those selected, which have no variables.
  ir::Expr isSelected(const Selection& selection, const ir::Rule& rule, const ir::Event& event) const;
  /// When the argument of an event is the constant, as a monitor sees it.
  ir::Expr isArgument(const ir::Expr& argument, const ir::Expr& constant) const;

private:
  /// Leaves the agent open.
  EventShape shapeOf(const ir::Rule& rule, const ir::Event& event) const;
  /// The agents whose event it can be, each with when it is.
  std::map<std::string, ir::Expr> agentsOf(const ir::Rule& rule, const ir::Event& event) const;
  /// What the selection asks that no pattern can say: the agent, the partner link, and that arguments are equal to one
  /// another.
  ir::Expr sideCondition(const WrittenEvent& written, const ir::Rule& rule, const ir::Event& event) const;
  bool isOnPartnerLink(const WrittenEvent& written, ir::Id partnerLink) const;
  std::vector<EventPattern> patternsByAnyAgent(const Selection& selection, const std::vector<ir::Parameter>& parameters,
                                               History& history) const;
  std::vector<EventPattern> withException(const EventPattern& pattern, const EventShape& shape,
                                          const std::string& exception) const;

  const ir::Model& model_;
  Activities activities_;
  std::vector<EventShape> shapes_;
  /// For each activity, an event of its life cycle.
  std::vector<EventShape> lifeCycles_;
};

} // namespace lowerc::props

// Finds the events of any model by what a property calls them.
#pragma once

#include "ir/diagnostics.h"
#include "ir/sites.h"

#include <map>
#include <set>

namespace lowerc::props {

/// An event as a property writes it.
struct WrittenEvent {
  struct Argument {
    enum class Kind { Anything, Variable, Constant };

    Kind kind = Kind::Anything;
    std::string text;
    ir::Place place;
  };

  std::string name;
  ir::Place place;
  std::vector<Argument> arguments;
  /// What follows `by` and `with`, as constants.
  Argument agent;
  Argument exception;
};

/// What `event NAME(parameters) = ...` declares.
struct NamedEvent {
  std::vector<std::string> parameters;
  std::vector<WrittenEvent> events;
};
using NamedEvents = std::map<std::string, NamedEvent>;

/// What an edge of a monitor matches.
struct EventPattern {
  std::string name;
  std::vector<std::optional<ir::Expr>> arguments;

  bool operator==(const EventPattern& other) const = default;
};

class Events {
public:
  /// The events of the model that look alike, wherever they are emitted.
  struct Shape {
    ir::Event event;
    std::string agent;
  };
  /// A written event with its names looked up.
  struct Selection {
    WrittenEvent written;
    /// If its first argument is a path: the sites that it leads to.
    std::optional<std::set<ir::Id>> sites;
  };

  explicit Events(const ir::Model& model);

  const std::vector<Shape>& shapes() const { return shapes_; }
  /// The first argument may be a path. A name that the model does not have is an error.
  Selection select(WrittenEvent written) const;
  /// Every argument is taken as it stands. A name that the model does not have is a warning.
  Selection selectLiterally(WrittenEvent written, ir::Warnings& warnings) const;

  /// The sort of a variable, from where these events have it. Nothing if no event of the model tells.
  std::optional<ir::Sort> sortOf(const std::string& variable, const std::vector<Selection>& uses) const;
  /// Patterns that together match what is selected, and nothing else.
  std::vector<EventPattern> patternsOf(const Selection& selection, const std::vector<ir::Parameter>& parameters) const;
  /// When this event of the rule is one of those selected, which have no variables.
  ir::Expr isSelected(const Selection& selection, const ir::Rule& rule, const ir::Event& event) const;
  /// The value of that sort that `text` spells, if there is one.
  std::optional<ir::Expr> constantOf(const std::string& text, const ir::Sort& sort) const;

  /// The elements whose label is `subject`, or whose path ends with it.
  std::vector<ir::Id> elementsCalled(const std::string& subject, const std::vector<bool>& eligible) const;
  /// The same, for a model in which that must be one at most; `none` if there is none.
  ir::Id elementCalled(const std::string& subject, const std::vector<bool>& eligible) const;
  /// The elements that have locations, or hold one that has, or are sites.
  const std::vector<bool>& activities() const { return activities_; }
  bool namesSites() const { return sites_.areNamed(); }

private:
  std::string agentOf(const ir::Rule& rule, const ir::Event& event) const;
  std::string spelling(const ir::Value& value) const;
  std::set<std::string> eventNames() const;
  std::vector<std::string> subjectsOf(const std::string& event) const;
  std::string unknownSubject(const WrittenEvent& written) const;
  void resolveSubject(Selection& selection) const;
  void checkNarrowing(const WrittenEvent& written) const;
  /// Leaves the agent aside. Variables that are not among the `parameters` match anything.
  std::vector<EventPattern> match(const Selection& selection, const ir::Event& event,
                                  const std::vector<ir::Parameter>& parameters) const;
  std::vector<EventPattern> withException(const EventPattern& pattern, const ir::Event& event,
                                          const std::string& exception) const;

  const ir::Model& model_;
  ir::Sites sites_;
  std::vector<Shape> shapes_;
  std::vector<bool> activities_;
};

} // namespace lowerc::props

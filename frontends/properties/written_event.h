// Events as properties write them, before any name is looked up in a model.
#pragma once

#include "ir/core/source.h"

#include <map>
#include <string>
#include <vector>

namespace lowerc::props {

struct WrittenEvent {
  struct Argument {
    enum class Kind { Anything, Variable, Constant };

    Kind kind = Kind::Anything;
    /// Arguments of the kind `Anything` that share a text must be equal, whatever they are.
    std::string text;
    ir::Place place;
    /// For a constant that is written as a word, as a parameter would be: that word.
    std::string word;

    bool isConstant() const { return kind == Kind::Constant; }
    bool isVariable() const { return kind == Kind::Variable; }
    bool isVariable(const std::string& name) const { return kind == Kind::Variable && text == name; }
  };

  std::string name;
  ir::Place place;
  std::vector<Argument> arguments;
  /// What follows `by`, `with` and `on`. Only the first can be a variable.
  Argument agent;
  Argument exception;
  Argument partnerLink;

  /// `how` is one of those words. Throws if the event is narrowed in that way already.
  void narrow(const std::string& how, const Argument& narrowing);
  /// All that can be a variable.
  std::vector<Argument> argumentsAndAgent() const;
  /// Differs for events that may differ.
  std::string str() const;
};

/// What `event NAME(parameters) = ...` declares.
struct NamedEvent {
  std::vector<std::string> parameters;
  std::vector<WrittenEvent> events;
};
using NamedEvents = std::map<std::string, NamedEvent>;

/// The events that `use` stands for: itself, unless it is a named one.
std::vector<WrittenEvent> expand(const WrittenEvent& use, const NamedEvents& named);
/// Names of names can stand for exponentially many events.
void requireFewEvents(std::size_t count, const ir::Place& place);

} // namespace lowerc::props

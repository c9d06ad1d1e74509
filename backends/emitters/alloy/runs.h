// A run is an ordered list of states. Each names the step that leaves it and holds that step's arguments, so that no
// step needs a quantifier. A run may stop early and then repeats its state, so every question is asked of the last.
#pragma once

#include "backends/emitters/alloy/expressions.h"

namespace lowerc::backends::alloy {

class Runs {
public:
  Runs(const Machine& machine, const Data& data, const Domains& domains, Names& names);

  /// The histories and `State`, which also gets `moreFields`.
  void writeSignatures(const std::vector<std::string>& moreFields, Text& text);
  /// The start, a predicate for each action, and the fact that joins them.
  void writeSteps(Text& text);
  /// The predicate `stuck`.
  void writeStuck(Text& text);
  /// Expressions in which the variables of the action are what the step from `s` has for them.
  Expressions during(const Action& action) const;

private:
  struct Slot {
    std::string type;
    std::string choices;
  };

  void addSlots(const Action& action);
  std::vector<std::string> newObjects(const Action& action) const;
  void bindNewObjects(const Action& action, Expressions& expressions) const;
  void writeStart(Text& text);
  void writeAction(ir::Id id, Text& text);
  void writeCreations(const Action& action, Text& text);
  void writeFrames(Text& text);
  std::string possible(const Action& action) const;

  const Machine& machine_;
  const ir::Model& model_;
  const Data& data_;
  const Domains& domains_;
  Names& names_;
  Expressions expressions_;
  /// The fields of `State` for arguments, which actions share.
  std::map<std::string, Slot> slots_;
  /// By the id of the parameter.
  std::map<ir::Id, std::string> slotOf_;
};

} // namespace lowerc::backends::alloy

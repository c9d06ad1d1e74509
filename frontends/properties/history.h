// History variables, after Abadi and Lamport: fields that record events for properties, and that no rule reads.
#pragma once

#include "ir/core/model.h"

#include <functional>
#include <map>

namespace lowerc::props {

/// A test of an event of a rule, over the state before the step.
using EventTest = std::function<ir::Expr(const ir::Rule&, const ir::Event&)>;

/// Adds one field for each `name` or `what`, which says what the test is. No declared agent observes the fields.
class History {
public:
  explicit History(ir::Model& model) : model_(model) {}

  /// That an event has passed the test, in this step or an earlier one.
  ir::Expr hasHappened(const std::string& name, const ir::Place& place, const EventTest& test);
  /// That the latest `event` passes the test. With this, the guard of an edge can ask what its pattern cannot.
  ir::Expr isLatest(const std::string& event, const std::string& what, const ir::Place& place, const EventTest& test);

private:
  ir::Expr addFlag(const std::string& name, const ir::Place& place);

  ir::Model& model_;
  ir::Id object_ = ir::none;
  std::map<std::string, ir::Expr> flags_;
};

} // namespace lowerc::props

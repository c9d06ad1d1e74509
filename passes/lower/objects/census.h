// Expressions about objects that nothing tells apart, in terms of how many there are in each state.
#pragma once

#include "ir/analysis/population.h"
#include "ir/build/builder.h"
#include "ir/semantics/state.h"

namespace lowerc::passes {

/// Thrown where the model does something that counters cannot express, or needs too many of them.
struct Uncountable : std::exception {};

/// The states that counted objects have been found to take, each with its counter.
class Census {
public:
  Census(const ir::Population& population, ir::Builder& builder);

  bool counts(const ir::Sort& sort) const { return population_.has(sort); }
  const ir::Model& model() const { return builder_.model(); }
  /// Adds it if it is new.
  ir::Id idOf(const ir::Instance& state);
  const std::vector<ir::Instance>& states() const { return states_; }
  std::vector<ir::Id> statesOf(ir::Id owner) const;
  const ir::Expr& counter(ir::Id state) const { return counters_[state]; }
  /// Whether no rule assigns the field.
  bool isConstant(ir::Id field) const { return !assigned_.contains(field); }
  /// Throws once the work has outgrown what it is worth.
  void spend();

private:
  const ir::Population& population_;
  ir::Builder& builder_;
  ir::Id holder_;
  std::vector<ir::Instance> states_;
  std::vector<ir::Expr> counters_;
  std::map<ir::Instance, ir::Id> ids_;
  std::set<ir::Id> assigned_;
  std::size_t work_ = 0;
};

/// Some distinct counted objects, and what variables stand for.
struct Selection {
  /// The state of each, or `none` for one that is being made.
  std::vector<ir::Id> states;
  /// Positions in `states`.
  std::map<std::string, ir::Id> objects;
  std::map<std::string, ir::Expr> constants;

  int countIn(ir::Id state) const { return static_cast<int>(std::count(states.begin(), states.end(), state)); }
  /// The position of the object that an expression stands for, or `none` for null.
  ir::Id positionOf(const ir::Expr& object) const;
};

/// The expression without counted objects.
ir::Expr counted(const ir::Expr& expr, const Selection& selection, Census& census);

} // namespace lowerc::passes

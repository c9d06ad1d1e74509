#pragma once

#include "ir/analysis/integers.h"
#include "ir/core/ranges.h"
#include "ir/semantics/state.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::backends {

/// A variable of a flat model: a cell of a static object, or part of a monitor.
struct Variable {
  std::string name;
  /// Locations count as enumerations, numbered after the model's own.
  ir::Sort sort;
  /// Nothing where the initial condition decides.
  std::optional<ir::Value> initial;
  /// Its object is `none` for part of a monitor.
  ir::Cell cell;

  bool isLocation() const { return cell.object != ir::none && cell.field == ir::none; }
};

/// In an open transition: whether a flat variable is one of its parameters, or a variable's value after the step.
inline bool isInput(const ir::Expr& variable) {
  return variable.is(ir::Op::Variable) && variable.name() == "?";
}
inline bool isAfterStep(const ir::Expr& variable) {
  return variable.is(ir::Op::Variable) && variable.name() == "'";
}

/// Variables, parameters and quantified objects, as the flat expressions that they stand for.
using Substitution = std::map<std::string, ir::Expr>;

/// Turns expressions of a finite model with static objects into flat ones, whose only leaves are constants and
/// numbered variables. A field that no rule assigns needs no variable.
class Grounding {
public:
  explicit Grounding(const ir::Model& model);

  const ir::Model& model() const { return *model_; }
  const std::vector<Variable>& variables() const { return variables_; }
  ir::Expr addVariable(Variable variable) { return variableExpr(ir::append(variables_, std::move(variable))); }
  ir::Expr variableExpr(ir::Id variable) const { return ir::Expr::variable("", variables_[variable].sort, variable); }
  ir::Expr afterStep(ir::Id variable) const { return ir::Expr::variable("'", variables_[variable].sort, variable); }
  const std::vector<ir::Sort>& inputs() const { return inputs_; }
  ir::Expr addInput(const ir::Sort& sort) { return ir::Expr::variable("?", sort, ir::append(inputs_, sort)); }
  /// `none` for a cell that never changes.
  ir::Id variableOf(const ir::Cell& cell) const { return ir::lookupOr(variableOf_, cell, ir::none); }
  /// The variables that start with a fixed value.
  std::map<ir::Id, ir::Expr> initialValues() const;
  /// The variables that the agent sees. No agent sees a monitor.
  std::vector<ir::Id> observedBy(ir::Id agent) const;
  /// Those that are no part of a monitor.
  std::vector<ir::Id> ownVariables() const { return ir::idsOf(variableOf_); }
  ir::Expr locationConstant(ir::Id owner, ir::Id location) const;

  ir::Expr ground(const ir::Expr& expr, const Substitution& bound = {}) const;
  /// The objects that a flat reference may denote, each with the condition under which it does.
  std::vector<std::pair<ir::Id, ir::Expr>> denotations(const ir::Expr& reference) const;

  /// Every value that the variable can hold.
  std::vector<ir::Value> valuesOf(ir::Id variable) const;
  /// The largest code of a value of the sort.
  std::int64_t highestCode(const ir::Sort& sort) const;
  /// The source's word for a value.
  std::string label(const ir::Value& value) const;
  /// The same in a listing for people, which can also have strings.
  std::string listed(const ir::Value& value) const;
  /// What a user calls one of the model's own variables.
  std::string nameOf(ir::Id variable) const;

private:
  ir::Expr read(const ir::Expr& reference, const ir::Expr& access) const;
  ir::Expr unroll(const ir::Expr& quantifier, Substitution bound) const;

  const ir::Model* model_;
  std::vector<Variable> variables_;
  std::vector<ir::Sort> inputs_;
  std::map<ir::Cell, ir::Id> variableOf_;
};

/// Every finite value as an integer.
std::int64_t codeOf(const ir::Value& value);
ir::Value valueOfCode(std::int64_t code, const ir::Sort& sort);

/// Bounds of a flat integer expression, from the ranges of its variables.
ir::Interval<ir::Number> intervalOf(const ir::Expr& expr);

/// Replaces variables of a flat expression.
ir::Expr substitute(const ir::Expr& expr, const std::map<ir::Id, ir::Expr>& values);
/// The same for one variable or input.
ir::Expr withValue(const ir::Expr& expr, const ir::Expr& variable, const ir::Value& value);

} // namespace lowerc::backends

// Taint tracking. A run has a value for everything, but some are made up: what a stylesheet gives, or what a scenario
// leaves out. A value is tainted if another choice of those could change it.
#pragma once

#include "ir/semantics/state.h"

#include <map>
#include <memory>
#include <string>

namespace lowerc::backends {

struct Reason {
  std::string text;
  ir::Place place;
  /// Whether the model stops short of its source here, rather than approximate it.
  bool isBound = false;
};

/// Null for what is certain.
using Taint = std::shared_ptr<const Reason>;
using FieldTaints = std::map<ir::Cell, Taint>;

Taint taintedBy(std::string text, ir::Place place);

struct Estimate {
  ir::Value value;
  Taint taint;
};

/// Evaluates expressions in one state. It may taint what is certain, but never the reverse.
class Estimator {
public:
  Estimator(const ir::Model& model, const ir::State& state, const FieldTaints& fields)
      : model_(model), state_(state), fields_(fields) {}

  /// Replaces an earlier value of the parameter.
  void bind(const std::string& parameter, Estimate estimate);

  ir::Value value(const ir::Expr& expr) const { return evaluate(model_, state_, expr, bindings_); }
  Taint taint(const ir::Expr& expr) const;
  Estimate estimate(const ir::Expr& expr) const { return {value(expr), taint(expr)}; }
  /// Any taint of what `expr` mentions. It needs no values for the variables in it.
  Taint taintWithin(const ir::Expr& expr) const;
  bool isCertainlyFalse(const ir::Expr& condition) const { return !taint(condition) && !value(condition).truth(); }

private:
  Taint taintOfConditional(const ir::Expr& expr) const;

  const ir::Model& model_;
  const ir::State& state_;
  const FieldTaints& fields_;
  ir::Bindings bindings_;
  std::map<std::string, Taint> parameters_;
};

} // namespace lowerc::backends

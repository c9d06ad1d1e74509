// Taint analysis of approximate values: along one run, or built into a model.
#pragma once

#include "ir/core/model.h"
#include "ir/logic/observation.h"
#include "ir/semantics/replay.h"

#include <map>
#include <set>
#include <string>

namespace lowerc::ir {

/// The first taint among the operands, or the cell, on which the node's value rests. An untainted operand that settles
/// a connective hides the others. `taintOf` and `valueOf` take an operand, and an empty `Taint` is none.
template <class Taint, class TaintOf, class ValueOf>
Taint propagateTaint(const Expr& node, const std::map<Cell, Taint>& cells, const TaintOf& taintOf,
                     const ValueOf& valueOf) {
  if (node.is(Op::Implies)) {
    return taintOf(!node[0] || node[1]);
  }
  const bool isJunction = node.is(Op::And) || node.is(Op::Or);
  Taint first;
  for (const Expr& operand : node.operands()) {
    if (Taint found = taintOf(operand)) {
      if (!isJunction) {
        return found;
      }
      if (!first) {
        first = std::move(found);
      }
    } else if (isJunction && valueOf(operand).truth() == node.is(Op::Or)) {
      return {};
    }
  }
  const auto cell = node.is(Op::Field) ? cells.find({valueOf(node[0]).object(), node.id()}) : cells.end();
  return cell != cells.end() ? cell->second : first;
}

/// Follows the values of approximate parameters through one run, which is real as long as none of them decides a step.
class RunTaint {
public:
  /// An approximate rule or parameter. It has no rule where there is none.
  struct Source {
    const Rule* rule = nullptr;
    /// Null where the analysis has given up.
    const Approximation* approximation = nullptr;

    explicit operator bool() const { return rule != nullptr; }
  };

  RunTaint(const Model& model, const Run& run);

  /// The first on which a step of the run rests.
  const Source& decisive() const { return decisive_; }
  /// Whether every step is possible, and the edge of a monitor without parameters matches at the end, whatever those
  /// values really are.
  bool leavesCertain(const Monitor::Edge& edge) const;
  /// Whether every step is possible, and the run shows of the query what it does, whatever those values really are.
  bool leavesCertain(const Query& query) const;

private:
  struct Context {
    const State& state;
    /// Null outside a step.
    const Rule* rule = nullptr;
    Bindings bindings;
  };

  /// Returns a source on which it rests whether the step is possible.
  Source follow(const State& before, const Step& step);
  Source sourceIn(const Expr& expr, const Context& context) const;
  bool mayReadTaint(const Expr& expr) const;

  const Model& model_;
  const Run& run_;
  Observation observation_{model_};
  std::map<Cell, Source> tainted_;
  /// The events of the latest step that carry a tainted value.
  std::set<std::string> taintedEvents_;
  /// The fields that have held a tainted value at some time, and whether a monitor has seen one in an event.
  std::set<Id> everTainted_;
  bool hasShownTaint_ = false;
  Source decisive_;
};

/// Whether a rule has an approximate parameter.
bool hasApproximateParameters(const Model& model);

/// A rule with approximate parameters is exact wherever they play no part. This is the model with each such rule cut
/// down to that part and no longer marked, and with further rules, marked approximate, that can fire wherever a step is
/// missing. A run without approximate rules is real, and is a run of the given model as it stands. An invariant is
/// broken or a goal met only where no tainted value decides that. If no approximate rule can fire, the model has every
/// real run.
Model exactPartOf(const Model& model);

} // namespace lowerc::ir

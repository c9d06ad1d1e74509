#include "ir/semantics/state.h"

#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::ir {
namespace {

class Evaluator {
public:
  Evaluator(const Model& model, const State& state, Bindings bindings)
      : model_(model), state_(state), bindings_(std::move(bindings)) {}

  Value value(const Expr& expr) {
    switch (expr.op()) {
    case Op::Constant:
      return isDeleted(expr.value()) ? ObjectRef{} : expr.value();
    case Op::Variable:
      return variable(expr.name());
    case Op::Predicate:
      return value(model_.expandPredicates(expr));
    case Op::Field: {
      const Instance* object = instance(expr[0]);
      return object != nullptr ? object->fields.at(expr.id()) : model_.fields[expr.id()].initial;
    }
    case Op::At: {
      const Instance* object = instance(expr[0]);
      return Value(object != nullptr && object->location == expr.id());
    }
    case Op::IfThenElse:
      return value(value(expr[0]).truth() ? expr[1] : expr[2]);
    case Op::Equal:
    case Op::NotEqual:
      return expr[0].sort().is(Sort::Kind::Ref) ? Value(areSame(expr[0], expr[1]) == expr.is(Op::Equal))
                                                : function(expr);
    default:
      return isQuantifier(expr.op()) ? quantify(expr) : function(expr);
    }
  }

private:
  /// A static object can be deleted like any other, and its name is then null.
  bool isDeleted(const Value& constant) const {
    return constant.isRef() && constant.object() < state_.nextObject && !state_.objects.contains(constant.object());
  }

  /// A monitor's parameter outlives its object, and stays equal to that object's name.
  bool areSame(const Expr& left, const Expr& right) {
    if (left.is(Op::IfThenElse)) {
      return areSame(value(left[0]).truth() ? left[1] : left[2], right);
    }
    if (right.is(Op::IfThenElse)) {
      return areSame(right, left);
    }
    const auto identity = [&](const Expr& side, const Expr& other) {
      return side.isConstant() && other.is(Op::Variable) ? side.value() : value(side);
    };
    return identity(left, right) == identity(right, left);
  }

  Value variable(const std::string& name) const {
    for (const auto& [bound, value] : llvm::reverse(bindings_)) {
      if (bound == name) {
        return value;
      }
    }
    throw Error(code::internal, {}, "the variable " + inQuotes(name) + " has no value");
  }

  const Instance* instance(const Expr& object) { return lookupOrNull(state_.objects, value(object).object()); }

  Value quantify(const Expr& expr) {
    std::int64_t members = 0;
    std::int64_t matches = 0;
    for (const auto& [id, object] : state_.objects) {
      if (object.owner == expr.id()) {
        bindings_.emplace_back(expr.name(), ObjectRef{id});
        ++members;
        matches += value(expr[0]).truth() ? 1 : 0;
        bindings_.pop_back();
      }
    }
    if (expr.is(Op::Count)) {
      return Number(matches);
    }
    return Value(expr.is(Op::Exists) ? matches > 0 : matches == members);
  }

  Value function(const Expr& expr) {
    return applyFunction(expr.op(), mapToVector(expr.operands(), [&](const Expr& operand) { return value(operand); }));
  }

  const Model& model_;
  const State& state_;
  Bindings bindings_;
};

} // namespace

Bindings bindAll(const std::vector<Parameter>& parameters, const std::vector<Value>& values) {
  Bindings bindings;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    bindings.emplace_back(parameters[index].name, values.at(index));
  }
  return bindings;
}

Value evaluate(const Model& model, const State& state, const Expr& expr, const Bindings& bindings) {
  return Evaluator(model, state, bindings).value(expr);
}

} // namespace lowerc::ir

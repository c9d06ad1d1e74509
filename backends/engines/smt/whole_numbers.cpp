// Z3 is quick with integers, and may never finish with reals that happen to be whole. A counter that is kept in a
// decimal or a string is found by a greatest fixed point over the assignments.
#include "backends/engines/smt/target.h"
#include "ir/core/diagnostics.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

/// The number, or the one that the string spells, if it is whole.
std::optional<Value> wholeValueOf(const Value& value) try {
  const Value number = value.isString() ? applyFunction(Op::ToNumber, {value}) : value;
  return number.isNumber() && number.number().isInteger() ? std::optional(number) : std::nullopt;
} catch (const Error&) {
  return std::nullopt; // It has more digits than a number holds.
}

class WholeNumbers {
public:
  explicit WholeNumbers(Model& model) : model_(model) {}

  void run() {
    findFields();
    addIntegers();
    if (integers_.empty()) {
      return;
    }
    forEachExpr(model_, [&](Expr& expr, const Place& /*place*/) {
      expr = expr.rewrite([&](const Expr& node) {
        const bool isDecimalField = node.is(Op::Field) && node.sort().is(Sort::Kind::Decimal);
        return (isDecimalField || node.is(Op::ToNumber)) && isWhole(node) ? integerOf(node) : node;
      });
    });
    for (Rule& rule : model_.rules) {
      assignIntegers(rule.effects);
    }
  }

private:
  /// Whether a number is whole, or a string spells a whole number or none.
  bool isWhole(const Expr& expr) const {
    const auto areWhole = [&](const auto& operands) {
      return llvm::all_of(operands, [&](const Expr& operand) { return isWhole(operand); });
    };
    switch (expr.op()) {
    case Op::Constant:
      return wholeValueOf(expr.value()).has_value();
    case Op::Field:
      return expr.sort().isWhole() || fields_.contains(expr.id());
    case Op::IfThenElse:
      return areWhole(llvm::drop_begin(expr.operands()));
    case Op::Negate:
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Modulo:
    case Op::ToDouble:
    case Op::DoubleAdd:
    case Op::DoubleMultiply:
    case Op::DoubleModulo:
    case Op::ToNumber:
    case Op::ToString:
    case Op::NormalizeSpace:
      return areWhole(expr.operands());
    default:
      return expr.sort().isWhole();
    }
  }

  void findFields() {
    for (Id id = 0; id < countOf(model_.fields); ++id) {
      const Field& field = model_.fields[id];
      if (field.sort.isUnbounded() && !field.sort.isWhole() && !field.arbitrary && wholeValueOf(field.initial)) {
        fields_.insert(id);
      }
    }
    for (const Object& object : model_.objects) {
      for (const auto& given : object.values) {
        fields_.erase(given.first);
      }
    }
    for (std::size_t known = 0; std::exchange(known, fields_.size()) != fields_.size();) {
      for (const Rule& rule : model_.rules) {
        forEachEffect(rule.effects, [&](const Effect& effect) {
          if (effect.kind == Effect::Kind::Assign && fields_.contains(effect.field) && !isWhole(effect.value)) {
            fields_.erase(effect.field);
          }
        });
      }
    }
  }

  void addIntegers() {
    for (const Id id : fields_) {
      Field integer = model_.fields[id];
      const bool isString = integer.sort.is(Sort::Kind::String);
      integer.sort = Sort::integer();
      integer.initial = wholeValueOf(integer.initial).value_or(Value());
      if (isString) {
        integers_[id] = append(model_.fields, integer);
        model_.classes[integer.owner].fields.push_back(integers_[id]);
      } else {
        integers_[id] = id;
        model_.fields[id] = integer;
      }
    }
  }

  /// Of an expression for which `isWhole` holds, and whose numbers are integers already.
  Expr integerOf(const Expr& expr) const {
    if (expr.sort().isWhole()) {
      return expr;
    }
    switch (expr.op()) {
    case Op::Constant:
      return Expr::constant(wholeValueOf(expr.value()).value_or(Value()));
    case Op::Field:
      return Expr::field(expr[0], integers_.at(expr.id()), Sort::integer());
    case Op::IfThenElse:
      return ifThenElse(expr[0], integerOf(expr[1]), integerOf(expr[2]));
    default:
      return integerOf(expr[0]);
    }
  }

  void assignIntegers(std::vector<Effect>& effects) const {
    for (Effect& effect : std::exchange(effects, {})) {
      assignIntegers(effect.body);
      const auto found = effect.kind == Effect::Kind::Assign ? integers_.find(effect.field) : integers_.end();
      if (found != integers_.end() && found->second != effect.field) {
        effects.push_back({Effect::Kind::Assign, effect.object, found->second, integerOf(effect.value)});
      }
      effects.push_back(std::move(effect));
    }
  }

  Model& model_;
  std::set<Id> fields_;
  /// For each of those, its integer field.
  std::map<Id, Id> integers_;
};

} // namespace

Model withWholeNumbers(Model model) {
  WholeNumbers(model).run();
  return model;
}

} // namespace lowerc::backends::smt

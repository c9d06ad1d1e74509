#include "ir/build/expressions.h"
#include "ir/core/doubles.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "passes/abstract/data/stages.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// The whole number that the value is, or spells in the plain way.
std::optional<Number> countIn(const Value& value) {
  constexpr std::size_t mostDigits = 9;
  if (value.isNumber()) {
    return value.number().isInteger() ? std::optional(value.number()) : std::nullopt;
  }
  const bool isCount = value.string().size() <= mostDigits && applyFunction(Op::IsInteger, {value}).truth();
  return isCount ? readNumeral(value.string()) : std::nullopt;
}

class CounterFinder {
public:
  CounterFinder(Model& model, DataCells& cells) : model_(model), cells_(cells) {}

  void run() {
    for (Id field = 0; field < countOf(model_.fields); ++field) {
      if (cells_.ofField(field) != none && !model_.fields[field].sort.isWhole()) {
        retypeIfCounter(field);
      }
    }
    for (rule_ = 0; rule_ < countOf(model_.rules); ++rule_) {
      forEachRuleExpr(model_.rules[rule_], [&](Expr& expr) { rewrite(expr); });
      forEachEffect(model_.rules[rule_].effects, [&](Effect& effect) {
        if (effect.kind == Effect::Kind::Assign && blanks_.contains(effect.field)) {
          effect.value = asCount(effect.value, blanks_.at(effect.field));
        }
      });
    }
    rule_ = none;
    forEachSpecificationExpr(model_, [&](Expr& expr, const Place& /*place*/) { rewrite(expr); });
  }

private:
  void retypeIfCounter(Id id) {
    constexpr std::size_t fewestCounts = 3;
    const ValueSet values = cells_[cells_.ofField(id)].values;
    if (values.isAny()) {
      return;
    }
    std::set<Number> counts;
    for (const Value& value : values.values()) {
      if (const std::optional<Number> count = countIn(value)) {
        counts.insert(*count);
      } else if (value != Value(std::string())) {
        return;
      }
    }
    if (counts.size() < fewestCounts || *counts.rbegin() >= *counts.begin() + 2 * countOf(counts)) {
      return;
    }
    const Number lowest = *counts.begin() - 1;
    const std::optional<Number> blank = values.mayBe(std::string()) ? std::optional(lowest) : std::nullopt;
    const auto converted = [&](const Value& value) -> Value { return countIn(value).value_or(lowest); };
    if (!cells_.makeRange(cells_.ofField(id), ValueSet(mapToVector(values.values(), converted)))) {
      return;
    }
    blanks_[id] = blank;
    model_.fields[id].sort = Sort::integer();
    convertInitialValues(model_, id, converted);
  }

  void rewrite(Expr& expr) {
    expr = expr.rewrite([&](const Expr& node) {
      if (node.is(Op::Field) && !node.sort().isWhole() && blanks_.contains(node.id())) {
        return readCounter(node);
      }
      return withoutNeedlessRounding(blanks_.empty() ? node : simplifyOperator(node));
    });
  }

  Expr readCounter(const Expr& read) const {
    Expr count = Expr::field(read[0], read.id(), Sort::integer());
    if (read.sort().isNumeric()) {
      return count;
    }
    const Expr numeral = Expr::apply(Op::ToString, {count});
    const std::optional<Number>& blank = blanks_.at(read.id());
    return blank ? ifThenElse(equal(count, Expr::number(*blank)), Expr::string(""), numeral) : numeral;
  }

  /// Where the value is no count, the assignment is never made.
  static Expr asCount(const Expr& value, const std::optional<Number>& blank) {
    if (value.isConstant()) {
      return Expr::number(countIn(value.value()).value_or(blank.value_or(0)));
    }
    if (value.is(Op::IfThenElse)) {
      return ifThenElse(value[0], asCount(value[1], blank), asCount(value[2], blank));
    }
    if (value.sort().isNumeric()) {
      return floorOf(value);
    }
    if (value.is(Op::ToString)) {
      return asCount(value[0], blank);
    }
    const Expr count = asCount(Expr::apply(Op::ToNumber, {value}), blank);
    return blank ? ifThenElse(equal(value, Expr::string("")), Expr::number(*blank), count) : count;
  }

  Expr withoutNeedlessRounding(const Expr& node) {
    const auto isSmall = [&](const Expr& number) {
      return cells_.staysArithmetic(number, rule_) && sizeOf(number) < static_cast<double>(largestExactInteger);
    };
    if ((!isInDoubles(node.op()) && !node.is(Op::Floor)) || !llvm::all_of(node.operands(), isSmall)) {
      return node;
    }
    const std::optional<Op> op = withoutRounding(node.op());
    if (!op) {
      return node[0];
    }
    Expr exact = Expr::apply(*op, node.operands());
    if (exact.is(Op::Add) && exact[1].is(Op::Negate)) {
      exact = Expr::apply(Op::Subtract, {exact[0], exact[1][0]});
    }
    return isSmall(exact) ? exact : node;
  }

  /// A bound on the absolute value of arithmetic on ranges.
  double sizeOf(const Expr& number) {
    switch (number.op()) {
    case Op::Constant:
      return nearestDouble(number.value().number().abs());
    case Op::Negate:
    case Op::Modulo:
      return sizeOf(number[0]);
    case Op::IfThenElse:
      return std::max(sizeOf(number[1]), sizeOf(number[2]));
    case Op::Add:
    case Op::Subtract:
      return sizeOf(number[0]) + sizeOf(number[1]);
    case Op::Multiply:
      return sizeOf(number[0]) * sizeOf(number[1]);
    case Op::Count:
      return countOf(model_.objects);
    default:
      const Sort range = isDataCell(number) ? cells_[cells_.idOf(number, rule_)].range.value_or(Sort()) : number.sort();
      return std::max(std::abs(static_cast<double>(range.low)), std::abs(static_cast<double>(range.high)));
    }
  }

  Model& model_;
  DataCells& cells_;
  Id rule_ = none;
  /// For each field that has become an integer, the number that stands for the empty string, if it can be empty.
  std::map<Id, std::optional<Number>> blanks_;
};

} // namespace

void useIntegerArithmetic(Model& model, DataCells& cells) {
  CounterFinder(model, cells).run();
}

} // namespace lowerc::passes

// Boundary-value analysis, after Myers. Fields and parameters that meet in a test or an assignment form a family, and
// a parameter takes the constants of its family, their neighbours, and a few small values.
#include "backends/engines/concrete/samples.h"

#include "ir/analysis/rules.h"
#include "ir/core/doubles.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/regex/regular.h"
#include "ir/semantics/state.h"
#include "ir/semantics/values.h"

#include <llvm/ADT/IntEqClasses.h>

#include <algorithm>
#include <random>
#include <set>

namespace lowerc::backends {

using namespace ir;

namespace {

constexpr std::size_t mostValues = 16;
constexpr std::size_t mostCombinations = 256;

/// The strings that sort just after a constant, or the numbers at which doubles begin to round.
std::vector<Value> boundariesOf(const Expr& call) {
  if (isInDoubles(call.op())) {
    return {Number(1) / 10, Number(largestExactInteger)};
  }
  std::vector<Value> values;
  for (const Expr& operand : llvm::make_filter_range(call.operands(), std::mem_fn(&Expr::isConstant))) {
    values.emplace_back(operand.value().string() + "0");
  }
  return values;
}

class Sampler {
public:
  explicit Sampler(const Model& model) : model_(model) {
    Id cells = countOf(model.fields);
    for (const Rule& rule : model.rules) {
      firstParameter_.push_back(std::exchange(cells, cells + countOf(rule.parameters)));
    }
    families_.grow(cells);
    for (Id rule = 0; rule < countOf(model.rules); ++rule) {
      forEachRuleExpr(model.rules[rule], [&](const Expr& expr) { gather(model.expandPredicates(expr), rule); });
      forEachEffect(model.rules[rule].effects, [&](const Effect& effect) {
        if (effect.kind == Effect::Kind::Assign && model.fields[effect.field].sort.isUnbounded()) {
          relate(effect.value, rule, effect.field);
        }
      });
    }
    forEachSpecificationExpr(model, [&](const Expr& expr, const Place& /*place*/) { gather(expr, none); });
    for (const auto& [cell, constant] : hits_) {
      constants_[families_.findLeader(cell)].insert(constant);
    }
  }

  Samples of(Id rule) {
    Samples samples;
    std::vector<std::vector<Value>> domains;
    std::size_t combinations = 1;
    for (Id index = 0; index < countOf(model_.rules[rule].parameters); ++index) {
      domains.push_back(valuesOf(rule, index, samples.exhaustive));
      combinations = std::min(combinations * domains.back().size(), mostCombinations + 1);
    }
    if (combinations <= mostCombinations) {
      forEachCombination(domains, [&](const std::vector<Value>& arguments) {
        samples.arguments.push_back(arguments);
        return true;
      });
      return samples;
    }
    samples.exhaustive = false;
    std::minstd_rand random(rule + 1);
    // The first and last value of everything come first: all that is optional left out, and then all of it there.
    for (std::size_t count = 0; count < mostCombinations; ++count) {
      std::vector<Value>& arguments = samples.arguments.emplace_back();
      for (const std::vector<Value>& domain : domains) {
        arguments.push_back(domain[count < 2 ? count * (domain.size() - 1) : random() % domain.size()]);
      }
    }
    return samples;
  }

private:
  void gather(const Expr& expr, Id rule) {
    expr.visit([&](const Expr& node) {
      if (node.sort().is(Sort::Kind::Bool) && isFunction(node.op()) && node[0].sort().isUnbounded()) {
        relate(node, rule, none);
      }
    });
  }

  void relate(const Expr& expr, Id rule, Id cell) {
    std::vector<Value> constants;
    std::set<Value> patterns;
    expr.visit([&](const Expr& node) {
      const Id parameter = node.is(Op::Variable) && rule != none ? model_.rules[rule].findParameter(node.name()) : none;
      const Id other = node.is(Op::Field) ? node.id() : parameter != none ? firstParameter_[rule] + parameter : none;
      if (node.is(Op::Matches) && node[1].isConstant()) {
        patterns.insert(node[1].value());
        constants.emplace_back(exampleOf(node[1].value().string(), false));
        constants.emplace_back(exampleOf(node[1].value().string(), true));
      } else if (node.is(Op::SortsBefore) || isInDoubles(node.op())) {
        llvm::append_range(constants, boundariesOf(node));
      } else if (node.isConstant() && node.sort().isUnbounded()) {
        constants.push_back(node.value());
      } else if (other != none && node.sort().isUnbounded()) {
        cell = static_cast<Id>(families_.join(cell == none ? other : cell, other));
      }
    });
    std::erase_if(constants, [&](const Value& constant) { return patterns.contains(constant); });
    if (cell != none) {
      for (const Value& constant : constants) {
        hits_.emplace(cell, constant);
      }
    }
  }

  std::vector<Value> candidates(Id cell, const Sort& sort) {
    std::vector<Number> numbers = {0, 1, 2, -1, 3};
    std::vector<Value> values;
    for (const Value& constant : constants_[families_.findLeader(cell)]) {
      if (constant.isNumber()) {
        numbers.insert(numbers.end(), {constant.number(), constant.number() - 1, constant.number() + 1});
      } else {
        values.push_back(constant);
      }
    }
    std::stable_sort(numbers.begin(), numbers.end(),
                     [](const Number& left, const Number& right) { return left.abs() < right.abs(); });
    values.insert(values.end(), {std::string("other"), std::string()});
    for (const Number& number : numbers) {
      values.push_back(sort.is(Sort::Kind::String) ? Value(number.str()) : Value(number));
    }
    return values;
  }

  std::vector<Value> valuesOf(Id id, Id index, bool& exhaustive) {
    const Rule& rule = model_.rules[id];
    const Parameter& parameter = rule.parameters[index];
    const Sort& sort = parameter.sort;
    if (isSmall(sort, mostCombinations)) {
      return model_.valuesOf(sort);
    }
    exhaustive = false;
    const Expr constraint = constraintOn(rule, index);
    std::vector<Value> values;
    for (const Value& value : candidates(firstParameter_[id] + index, sort)) {
      if (values.size() < mostValues && value.fits(sort) && !llvm::is_contained(values, value) &&
          evaluate(model_, {}, constraint, {{parameter.name, value}}).truth()) {
        values.push_back(value);
      }
    }
    const std::optional<Value> fallback = findStandIn(model_, rule, index);
    return values.empty() && fallback ? std::vector{*fallback} : values;
  }

  const Model& model_;
  std::vector<Id> firstParameter_;
  llvm::IntEqClasses families_;
  std::set<std::pair<Id, Value>> hits_;
  std::map<unsigned, std::set<Value>> constants_;
};

} // namespace

std::vector<Samples> boundarySamples(const Model& model) {
  Sampler sampler(model);
  return mapToVector(idsOf(model.rules), [&](Id rule) { return sampler.of(rule); });
}

} // namespace lowerc::backends

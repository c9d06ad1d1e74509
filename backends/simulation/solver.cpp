// Finds arguments for a rule by backtracking. Parameters that share no condition are solved apart, so a message with
// many pieces costs their sum and not their product.
#include "backends/simulation/solver.h"

#include "backends/simulation/taint.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/regex/regular.h"
#include "ir/semantics/values.h"

#include <llvm/ADT/IntEqClasses.h>

namespace lowerc::backends {

using namespace ir;

namespace {

constexpr std::size_t mostTries = 200'000;
constexpr std::int64_t widestListedRange = 256;

class Solver {
public:
  Solver(const Model& model, const State& state, const Rule& rule, const std::vector<std::vector<Value>>& candidates)
      : rule_(rule), candidates_(candidates), estimator_(model, state, noTaints_), groups_(rule.parameters.size()),
        conditionsOn_(rule.parameters.size()), arguments_(rule.parameters.size()) {
    for (Id parameter = 0; parameter < countOf(rule.parameters); ++parameter) {
      open(parameter);
    }
  }

  std::optional<std::vector<Value>> run(const std::vector<Expr>& conditions) {
    for (const Expr& condition : allOf(conditions).conjuncts()) {
      if (estimator_.isCertainlyFalse(condition)) {
        return std::nullopt;
      }
      const std::vector<Id> read = parametersIn(rule_, condition);
      for (const Id parameter : read) {
        groups_.join(read.front(), parameter);
        conditionsOn_[parameter].push_back(condition);
      }
    }
    std::map<unsigned, std::vector<Id>> members;
    for (Id parameter = 0; parameter < countOf(rule_.parameters); ++parameter) {
      members[groups_.findLeader(parameter)].push_back(parameter);
    }
    const auto isSolved = [&](const auto& group) { return assign(group.second, 0); };
    return llvm::all_of(members, isSolved) ? std::optional(arguments_) : std::nullopt;
  }

private:
  /// A parameter that has no value yet is tainted, so conditions fail as soon as the others decide them.
  void open(Id parameter) {
    estimator_.bind(rule_.parameters[parameter].name, {Value::defaultOf(rule_.parameters[parameter].sort), isOpen_});
  }

  bool assign(const std::vector<Id>& group, std::size_t position) {
    if (position == group.size()) {
      return true;
    }
    const Id parameter = group[position];
    const std::vector<Expr>& conditions = conditionsOn_[parameter];
    const auto fails = [&](const Expr& condition) { return estimator_.isCertainlyFalse(condition); };
    for (const Value& value : candidates_[parameter]) {
      if (++tries_ > mostTries) {
        throw Error(code::limit, rule_.origin.place, "no values were found for this step in reasonable time");
      }
      arguments_[parameter] = value;
      estimator_.bind(rule_.parameters[parameter].name, {value});
      if (llvm::none_of(conditions, fails) && assign(group, position + 1)) {
        return true;
      }
    }
    open(parameter);
    return false;
  }

  const Rule& rule_;
  const std::vector<std::vector<Value>>& candidates_;
  const FieldTaints noTaints_;
  const Taint isOpen_ = taintedBy("", {});
  Estimator estimator_;
  llvm::IntEqClasses groups_;
  std::vector<std::vector<Expr>> conditionsOn_;
  std::vector<Value> arguments_;
  std::size_t tries_ = 0;
};

/// The constants of `condition`, strings that match its patterns, and the values of the fields that it reads of named
/// objects.
void addMentioned(const Model& model, const State& state, const Expr& condition, std::vector<Value>& values) {
  condition.visit([&](const Expr& node) {
    if (node.is(Op::Matches) && node[1].isConstant()) {
      values.emplace_back(exampleOf(node[1].value().string(), false));
      values.emplace_back(exampleOf(node[1].value().string(), true));
    } else if (node.isConstant() || (node.is(Op::Field) && node[0].isConstant())) {
      values.push_back(evaluate(model, state, node));
    }
  });
}

} // namespace

std::optional<std::vector<Value>> solve(const Model& model, const State& state, const Rule& rule,
                                        const std::vector<Expr>& conditions,
                                        const std::vector<std::vector<Value>>& candidates) {
  return Solver(model, state, rule, candidates).run(conditions);
}

std::vector<Value> candidatesFor(const Model& model, const State& state, const Rule& rule, Id parameter,
                                 const std::vector<Expr>& conditions) {
  const Sort& sort = rule.parameters[parameter].sort;
  if (isSmall(sort, widestListedRange)) {
    return argumentValuesOf(model, state, sort);
  }
  std::vector<Value> mentioned = {Value::defaultOf(sort), Number(0), Number(sort.high)};
  for (const Expr& condition : allOf(conditions).conjuncts()) {
    if (llvm::is_contained(parametersIn(rule, condition), parameter)) {
      addMentioned(model, state, condition, mentioned);
    }
  }
  std::vector<Value> values;
  const auto add = [&](const Value& value) {
    if (value.fits(sort)) {
      addOnce(values, value);
    }
  };
  for (const Value& value : mentioned) {
    add(value);
    if (value.isNumber()) {
      for (const int offset : std::vector{0, 1, -1}) {
        add(value.number() + offset);
        add((value.number() + offset).str());
      }
    }
  }
  return values;
}

} // namespace lowerc::backends

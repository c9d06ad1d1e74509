// Rules that leave the same locations often cover all cases between them, as the two sides of a condition do. This
// finds when they do by Shannon expansion over the tests that a finite model may have to guess.
#include "ir/analysis/features.h"
#include "ir/analysis/relevance.h"
#include "ir/analysis/rules.h"
#include "ir/build/expressions.h"
#include "ir/core/spelling.h"
#include "ir/core/walk.h"
#include "passes/abstract/abstract.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <unordered_map>

namespace lowerc::passes {

using namespace ir;

namespace {

bool isUncertain(const Expr& node) {
  return node.is(Op::Variable) || needsUnboundedData(node);
}

std::optional<Expr> firstUncertainTest(const Expr& condition) {
  if (!isConnective(condition.op())) {
    return condition.contains(isUncertain) ? std::optional(condition) : std::nullopt;
  }
  for (const Expr& operand : condition.operands()) {
    if (std::optional<Expr> test = firstUncertainTest(operand)) {
      return test;
    }
  }
  return std::nullopt;
}

Expr given(const Expr& condition, const Expr& holding, const Expr& failing) {
  if (isConnective(condition.op())) {
    return condition.mapOperands([&](const Expr& operand) { return given(operand, holding, failing); });
  }
  return condition == holding || condition == failing ? Expr::boolean(condition == holding) : condition;
}

/// Finds when a condition holds however its uncertain tests come out.
class CaseSplitter {
public:
  /// False once the budget is spent.
  Expr inEveryCase(const Expr& condition) {
    if (const auto found = known_.find(condition); found != known_.end()) {
      return found->second;
    }
    const std::optional<Expr> test = firstUncertainTest(condition);
    if (!test) {
      return condition;
    }
    if (--budget_ < 0) {
      return Expr::boolean(false);
    }
    const Expr negation = !*test;
    const Expr ifTrue = inEveryCase(given(condition, *test, negation));
    const Expr inBoth = ifTrue.isFalse() ? ifTrue : ifTrue && inEveryCase(given(condition, negation, *test));
    return known_[condition] = inBoth.size() > largestResult ? Expr::boolean(false) : inBoth;
  }

private:
  /// Every pass would have to work on a larger one.
  static constexpr std::size_t largestResult = 20'000;

  int budget_ = 1000;
  /// Many cases leave the same condition.
  std::unordered_map<Expr, Expr, ExprHash> known_;
};

/// A name that only parameters which stand for one value have in common: approximate ones that agree in name and
/// reason.
std::string valueName(const Rule& rule, const Parameter& parameter) {
  const bool isReal = parameter.approximate.empty();
  return spellString(parameter.name) + (isReal ? " in " : " since ") +
         spellString(isReal ? rule.name : parameter.approximate.reason);
}

/// A condition that is enough for the rule to fire.
Expr sufficientGuard(const Model& model, const Rule& rule) {
  bool mayFail = !rule.approximate.empty();
  std::vector<Expr> ranges;
  forEachEffect(rule.effects, [&](const Effect& effect) {
    mayFail = mayFail || effect.kind != Effect::Kind::Assign;
    if (const Sort sort = mayFail ? Sort() : model.fields[effect.field].sort; mayBeOutOfRange(sort, effect.value)) {
      ranges.push_back(inRange(effect.value, sort));
    }
  });
  for (Id index = 0; index < countOf(rule.parameters); ++index) {
    mayFail = mayFail || !findStandIn(model, rule, index);
  }
  const std::vector<Expr> stated = rule.guard.conjuncts();
  std::vector<Expr> conjuncts = withoutDefinedParameters(rule, rule.guard && allOf(ranges)).conjuncts();
  std::erase_if(conjuncts, [&](const Expr& conjunct) {
    // A real choice can be made to meet its constraint.
    const Id index = constrainedParameter(rule, conjunct);
    return index != none && rule.parameters[index].approximate.empty() && llvm::is_contained(stated, conjunct);
  });
  const Expr guard = model.expandPredicates(allOf(conjuncts)).rewrite([&](const Expr& node) {
    const Id index = node.is(Op::Variable) ? rule.findParameter(node.name()) : none;
    if (index == none) {
      return node;
    }
    return Expr::variable(valueName(rule, rule.parameters[index]), node.sort());
  });
  return mayFail ? Expr::boolean(false) : guard;
}

} // namespace

Expr certainProgress(const Model& model) {
  llvm::MapVector<Expr, std::vector<Expr>, std::unordered_map<Expr, unsigned, ExprHash>> groups;
  for (const Rule& rule : model.rules) {
    if (llvm::all_of(rule.moves, [](const Move& move) { return namedObject(move.object) != none; })) {
      groups[allOf(sourcesOf(rule))].push_back(sufficientGuard(model, rule));
    }
  }
  std::vector<Expr> ways = {model.allFinal()};
  for (const auto& [there, guards] : groups) {
    ways.push_back(there && CaseSplitter().inEveryCase(anyOf(guards)));
  }
  return anyOf(ways);
}

} // namespace lowerc::passes

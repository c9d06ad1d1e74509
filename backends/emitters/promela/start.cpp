// Promela has one initial state, so a first step chooses the open variables one by one. After each it tests as much of
// the initial condition as is known by then, which ends most wrong choices early.
#include "backends/emitters/promela/start.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::promela {

using namespace ir;

namespace {

bool readsFrom(const Expr& expr, Id first) {
  return expr.contains([&](const Expr& node) { return node.is(Op::Variable) && node.id() >= first; });
}

/// The variable and the value that a condition requires it to have, if it has that form.
std::optional<std::pair<Expr, Expr>> asDefinition(const Expr& condition) {
  if (condition.is(Op::Variable)) {
    return std::pair(condition, Expr());
  }
  if (condition.is(Op::Not) && condition[0].is(Op::Variable)) {
    return std::pair(condition[0], Expr::boolean(false));
  }
  const bool isEquation = condition.is(Op::Equal) && condition[0].is(Op::Variable);
  return isEquation ? std::optional(std::pair(condition[0], condition[1])) : std::nullopt;
}

/// What the condition, or its negation, requires of the variables before `unknown`.
Expr knownPart(const Expr& condition, Id unknown, bool truth = true) {
  if (!readsFrom(condition, unknown)) {
    return truth ? condition : !condition;
  }
  if (condition.is(Op::Not)) {
    return knownPart(condition[0], unknown, !truth);
  }
  if (!condition.is(Op::And) && !condition.is(Op::Or)) {
    return {};
  }
  const std::vector<Expr> parts =
      mapToVector(condition.operands(), [&](const Expr& part) { return knownPart(part, unknown, truth); });
  return condition.is(Op::And) == truth ? allOf(parts) : anyOf(parts);
}

} // namespace

Start::Start(const FlatModel& flat, Vocabulary& spell)
    : flat_(flat), spell_(spell), fixed_(flat.grounding.initialValues()),
      condition_(substitute(flat.initially, fixed_)) {
  while (fixMore()) {
    condition_ = substitute(condition_, fixed_);
  }
  if (fixed_.size() < flat.variables().size() || !condition_.isTrue()) {
    isOver_ = spell.flag("started", "the initial state has been chosen");
  }
}

bool Start::fixMore() {
  const std::size_t before = fixed_.size();
  for (const Expr& conjunct : condition_.conjuncts()) {
    const auto definition = asDefinition(conjunct);
    if (definition && definition->second.isConstant() && definition->second.value().fits(definition->first.sort())) {
      fixed_.emplace(definition->first.id(), definition->second);
    }
  }
  return fixed_.size() > before;
}

bool Start::isUnique() const {
  const auto isFixed = [&](Id variable) { return fixed_.contains(variable); };
  return !condition_.isFalse() && llvm::all_of(flat_.grounding.ownVariables(), isFixed);
}

void Start::choose(Id variable, Text& text) const {
  const Expr target = flat_.grounding.variableExpr(variable);
  std::vector<Expr> tests;
  std::optional<Expr> computed;
  for (const Expr& conjunct : condition_.conjuncts()) {
    const auto definition = asDefinition(conjunct);
    if (!computed && definition && definition->first == target && !target.sort().isNumeric() &&
        !readsFrom(definition->second, variable)) {
      computed = definition->second;
    } else if (conjunct.contains([&](const Expr& node) { return node == target; })) {
      tests.push_back(knownPart(conjunct, variable + 1));
    }
  }
  if (computed) {
    text.line(2, spell_(target) + " = " + spell_(*computed) + ";");
  } else {
    const std::vector<Value> values =
        target.sort().isNumeric() ? std::vector<Value>() : flat_.grounding.valuesOf(variable);
    writeFreeChoice(2, spell_(target), target.sort(), values, spell_, text);
  }
  if (const Expr test = allOf(tests); !test.isTrue()) {
    text.line(2, "if :: " + spell_(test) + " :: else -> goto end_no_start fi;");
  }
}

void Start::write(Text& text) const {
  if (isOver_.isTrue()) {
    return;
  }
  text.line(1, "atomic {");
  if (condition_.isFalse()) {
    text.line(2, "if :: false :: else -> goto end_no_start fi;");
  }
  for (Id variable = 0; variable < countOf(flat_.variables()); ++variable) {
    if (!fixed_.contains(variable)) {
      choose(variable, text);
    }
  }
  text.line(2, spell_(isOver_) + " = true");
  text.line(1, "};");
}

void Start::writeDeadEnd(Text& text) const {
  if (!condition_.isTrue()) {
    text.line(0, "end_no_start:");
    text.line(1, "false");
  }
}

void writeFreeChoice(int depth, const std::string& name, const Sort& sort, const std::vector<Value>& values,
                     Vocabulary& spell, Text& text) {
  if (sort.isNumeric()) {
    text.line(depth, name + " = " + std::to_string(sort.low) + ";");
    text.line(depth, "do :: " + name + " < " + std::to_string(sort.high) + " -> " + name + "++ :: break od;");
    text.line(depth, "skip;");
    return;
  }
  text.line(depth, "if");
  for (const Value& value : values) {
    text.line(depth, ":: " + name + " = " + spell(Expr::constant(value, sort)));
  }
  text.line(depth, "fi;");
}

} // namespace lowerc::backends::promela

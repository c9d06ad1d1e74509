#include "frontends/ispl/lower/terms.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace lowerc::ispl {

using namespace ir;

namespace {

bool bindsTightly(const antlr4::Token* sign) {
  const std::string text = sign->getText();
  return text == "*" || text == "/" || text == "&";
}

} // namespace

Expr Terms::condition(Grammar::ConditionContext* context) const {
  return valueOf(junction(context), Kind::Condition);
}

Effect Terms::assignment(Grammar::AssignmentContext* context) const {
  const Term target{Kind::Enumerated, context, variableOf(*agent_, context->target)};
  const Sort& sort = target.value.sort();
  const Term value = term(context->value);
  if (sort.is(Sort::Kind::Bool)) {
    return Effect::assign(target.value, valueOf(value, Kind::Truth));
  }
  if (sort.is(Sort::Kind::Range)) {
    requireInRange(value, target);
    const Fraction number{valueOf(value, Kind::Number), value.denominator};
    return Effect::assign(target.value, locatedAt(system_.place(context), [&] { return wholeValue(number, sort); }));
  }
  const Expr member = value.kind == Kind::Word ? memberFor(value, target) : valueOf(value, Kind::Enumerated);
  if (member.sort() != sort) {
    system_.refuse(code::sortMismatch, context->value, "only a variable with the very same values can be assigned");
  }
  return Effect::assign(target.value, member);
}

Terms::Term Terms::junction(Grammar::ConditionContext* context) const {
  if (context->ops.empty()) {
    return literal(context->parts.front());
  }
  std::vector<Expr> alternatives;
  std::vector<Expr> conjuncts;
  return locatedAt(system_.place(context), [&]() -> Term {
    for (std::size_t index = 0; index < context->parts.size(); ++index) {
      conjuncts.push_back(valueOf(literal(context->parts[index]), Kind::Condition));
      if (index == context->ops.size() || context->ops[index]->getText() == "or") {
        alternatives.push_back(allOf(std::exchange(conjuncts, {})));
      }
    }
    return {Kind::Condition, context, anyOf(alternatives)};
  });
}

Terms::Term Terms::literal(Grammar::LiteralContext* context) const {
  if (context->negated != nullptr) {
    return {Kind::Condition, context, !valueOf(literal(context->negated), Kind::Condition)};
  }
  Term left = term(context->left);
  if (context->op == nullptr) {
    return left;
  }
  // After an action, a name is an action even if a variable has it too.
  const Grammar::FactorContext& first = *context->right->parts.front();
  const bool isName = context->right->ops.empty() && first.first != nullptr && first.member == nullptr;
  const Term right = left.kind == Kind::Action && isName ? Term{Kind::Word, context->right} : term(context->right);
  return {Kind::Condition, context, comparison(context->op, left, right)};
}

Terms::Term Terms::term(Grammar::TermContext* context) const {
  Term product = factor(context->parts.front());
  std::optional<Term> sum;
  const antlr4::Token* pending = nullptr;
  for (std::size_t index = 0; index < context->ops.size(); ++index) {
    Term next = factor(context->parts[index + 1]);
    if (bindsTightly(context->ops[index])) {
      product = operation(context->ops[index], product, next);
    } else {
      sum = sum ? operation(pending, *sum, product) : product;
      pending = context->ops[index];
      product = std::move(next);
    }
  }
  return sum ? operation(pending, *sum, product) : product;
}

Terms::Term Terms::operation(const antlr4::Token* sign, const Term& left, const Term& right) const {
  if (section_ == Section::InitStates) {
    system_.refuse(code::syntax, sign, "InitStates can only say that a variable equals a value or another variable");
  }
  return locatedAt(system_.place(sign), [&]() -> Term {
    const std::string text = sign->getText();
    if (const std::optional<Op> op = operatorSpelled(text, Op::Add, Op::Divide)) {
      const Fraction result = calculate(*op, {valueOf(left, Kind::Number), left.denominator},
                                        {valueOf(right, Kind::Number), right.denominator});
      return {Kind::Number, left.syntax, result.numerator, result.denominator};
    }
    const Op op = text == "&" ? Op::And : text == "|" ? Op::Or : Op::NotEqual;
    return {Kind::Truth, left.syntax, Expr::apply(op, {valueOf(left, Kind::Truth), valueOf(right, Kind::Truth)})};
  });
}

Terms::Term Terms::factor(Grammar::FactorContext* context) const {
  if (context->negated != nullptr) {
    return {Kind::Truth, context, !valueOf(factor(context->negated), Kind::Truth)};
  }
  if (context->inner != nullptr) {
    return junction(context->inner);
  }
  if (context->first != nullptr) {
    return reference(context);
  }
  const bool isTruth = context->truth != nullptr;
  return {.kind = isTruth ? Kind::Truth : Kind::Number,
          .syntax = context,
          .value = isTruth ? Expr::boolean(context->truth->getText() == "true")
                           : Expr::number(system_.numberOf(context->constant)),
          .isLiteral = true};
}

Terms::Term Terms::reference(Grammar::FactorContext* context) const {
  const bool isQualified = context->member != nullptr;
  const Agent* owner = isQualified ? &system_.agentNamed(context->first) : agent_;
  const antlr4::Token* word = isQualified ? context->member : context->first;
  const std::string name = word->getText();
  if (name == "Action") {
    if (section_ != Section::Evolution) {
      system_.refuse(code::invalidModel, context, "only the condition of an evolution line can speak of actions");
    }
    if (!owner->action) {
      system_.refuse(code::unknownName, context, inQuotes(owner->name) + " has no actions");
    }
    return {Kind::Action, context, owner->action.value_or(Expr())};
  }
  if (!isQualified && (owner == nullptr || !owner->variables.contains(name))) {
    return {Kind::Word, context};
  }
  const Expr field = variableOf(*owner, word);
  if (agent_ != nullptr && agent_ != owner && (owner->id != environment || !agent_->visible.contains(name))) {
    system_.refuse(code::invalidModel, context,
                   inQuotes(agent_->name) + " cannot see " + inQuotes(context->getText()) +
                       (owner->id == environment ? "; list it in its Lobsvars, or make it one of the Obsvars"
                                                 : "; agents see only one another's actions"));
  }
  const Sort& sort = field.sort();
  return {sort.is(Sort::Kind::Bool) ? Kind::Truth : sort.isNumeric() ? Kind::Number : Kind::Enumerated, context, field};
}

Expr Terms::variableOf(const Agent& owner, const antlr4::Token* name) const {
  const auto found = owner.variables.find(name->getText());
  if (found == owner.variables.end()) {
    refuseUnknown(name, &owner);
  }
  return found->second;
}

Expr Terms::comparison(const antlr4::Token* sign, const Term& left, const Term& right) const {
  const std::string text = sign->getText();
  if (text == "!=") {
    system_.refuse(code::syntax, sign, "ISPL writes '<>' for '!='");
  }
  const Op op = operatorSpelled(text, Op::Equal, Op::GreaterEqual).value_or(Op::NotEqual);
  if (op != Op::Equal && (section_ == Section::InitStates || left.kind == Kind::Action)) {
    system_.refuse(code::syntax, sign, "only '=' can stand here; '!' negates it");
  }
  if (left.isLiteral && right.isLiteral) {
    system_.refuse(code::syntax, sign, "one side must have a variable; for 'always', write 'x = x'");
  }
  const Kind kind = left.kind == Kind::Word ? right.kind : left.kind;
  if (kind == Kind::Number) {
    requireInRange(left, right);
    requireInRange(right, left);
    return locatedAt(system_.place(sign), [&] {
      return compare(op, {valueOf(left, kind), left.denominator}, {valueOf(right, kind), right.denominator});
    });
  }
  const Expr same = kind == Kind::Truth || kind == Kind::Condition
                        ? equal(valueOf(left, Kind::Truth), valueOf(right, Kind::Truth))
                        : sameName(left, right);
  if (!isEquality(op)) {
    system_.refuse(code::sortMismatch, sign, "only numbers have an order");
  }
  return op == Op::Equal ? same : !same;
}

Expr Terms::sameName(const Term& left, const Term& right) const {
  if (right.kind == Kind::Word && left.kind != Kind::Word) {
    return equal(left.value, memberFor(right, left));
  }
  if (left.kind == Kind::Word && right.kind == Kind::Enumerated) {
    return equal(right.value, memberFor(left, right));
  }
  const Sort& first = valueOf(left, Kind::Enumerated).sort();
  const Sort& second = valueOf(right, Kind::Enumerated).sort();
  if (first == second) {
    return equal(left.value, right.value);
  }
  const std::vector<Enumeration>& all = system_.model().enumerations;
  std::vector<Expr> shared;
  for (const std::string& name : all[first.id].members) {
    if (const std::optional<Expr> member = system_.member(second, name)) {
      shared.push_back(equal(left.value, system_.member(first, name).value_or(Expr())) && equal(right.value, *member));
    }
  }
  if (shared.size() < std::min(all[first.id].members.size(), all[second.id].members.size())) {
    system_.refuse(code::sortMismatch, right.syntax,
                   "the values of one of these variables must all be the other's too");
  }
  return anyOf(shared);
}

Expr Terms::memberFor(const Term& word, const Term& other) const {
  return system_.memberNamed(other.value.sort(), word.syntax->getStart(),
                             other.kind == Kind::Action ? "action" : "value");
}

const Expr& Terms::valueOf(const Term& term, Kind kind) const {
  if (term.kind == Kind::Word) {
    refuseUnknown(term.syntax->getStart(), agent_);
  }
  if (term.kind != kind) {
    constexpr std::array needs = {"a comparison, such as 'flag = true', is needed here",
                                  "a boolean value is needed here", "a number is needed here",
                                  "a value of an enumeration is needed here"};
    system_.refuse(code::sortMismatch, term.syntax, needs.at(static_cast<std::size_t>(kind)));
  }
  return term.value;
}

void Terms::requireInRange(const Term& constant, const Term& variable) const {
  const Sort& sort = variable.value.sort();
  const bool isPlain = variable.value.is(Op::Field) && variable.fraction().isWhole() && sort.is(Sort::Kind::Range);
  if (constant.isLiteral && constant.kind == Kind::Number && isPlain && !constant.value.value().fits(sort)) {
    system_.refuse(code::outOfRange, constant.syntax,
                   inQuotes(system_.model().fields[variable.value.id()].name) + " is within " +
                       std::to_string(sort.low) + ".." + std::to_string(sort.high) + ", and " +
                       constant.value.value().number().str() + " is not");
  }
}

void Terms::refuseUnknown(const antlr4::Token* name, const Agent* owner) const {
  std::vector<std::string> known;
  for (const Agent& agent : system_.agents()) {
    for (const std::string& variable : llvm::make_first_range(agent.variables)) {
      if (&agent == owner) {
        known.push_back(variable);
      } else if (variable == name->getText() && (owner == nullptr || owner->visible.contains(variable))) {
        system_.refuse(code::unknownName, name,
                       "unknown variable " + inQuotes(variable) + "; it can be read as " +
                           inQuotes(agent.name + "." + variable));
      }
    }
  }
  system_.refuse(code::unknownName, name, unknownNameMessage("variable", name->getText(), known));
}

} // namespace lowerc::ispl

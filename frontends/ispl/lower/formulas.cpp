#include "frontends/ispl/lower/formulas.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::ispl {

using namespace ir;

namespace {

bool speaksOfTime(const Formula& formula) {
  return formula.is<Temporal>() || (!formula.is<Epistemic>() && llvm::any_of(formula.operands(), speaksOfTime));
}

/// MCMAS asks for an endless run only if the operand of A or E speaks of time.
Formula prefixed(const Operator& op, const Formula& operand) {
  return std::holds_alternative<Quantifier>(op) && !speaksOfTime(operand) ? operand : Formula::apply(op, {operand});
}

/// An atom for a word that is no modality.
Operator modalityOf(const antlr4::Token* word) {
  return modalitySpelled(word->getText()).value_or(Atom());
}

} // namespace

std::optional<Formulas::Level> Formulas::Cursor::level() const {
  static const std::map<std::string, Level> levels = {
      {"->", Level::Implication}, {"or", Level::Or}, {"and", Level::And}, {"U", Level::Until}};
  return operand < syntax->ops.size() ? std::optional(levels.at(syntax->ops[operand]->getText())) : std::nullopt;
}

Formula Formulas::query(Grammar::QueryContext* context) {
  logic_ = context->logic == nullptr ? Logic::Ctl : context->logic->getText() == "LTL" ? Logic::Ltl : Logic::CtlStar;
  return locatedAt(system_.place(context), [&] { return stateFormula(context->body); });
}

Formula Formulas::fairness(Grammar::FormulaContext* context) {
  logic_ = Logic::Ctl;
  Formula condition = locatedAt(system_.place(context), [&] { return stateFormula(context); });
  if (condition.has<Strategic>()) {
    system_.refuse(code::unsupported, context, "a fairness condition cannot speak of strategies");
  }
  return condition;
}

Formula Formulas::stateFormula(Grammar::FormulaContext* context) {
  const Part read = whole(context);
  if (read.isAboutRun && logic_ == Logic::CtlStar) {
    system_.refuse(code::syntax, context, "this speaks of a run, so it needs A or E in front");
  }
  return logic_ == Logic::Ltl ? prefixed(Quantifier::All, read.formula) : read.formula;
}

Formulas::Part Formulas::whole(Grammar::FormulaContext* context) {
  Cursor cursor{context};
  Part read = binary(cursor, Level::Implication);
  if (cursor.level()) {
    require(false, context->ops[cursor.operand], "needs A(...), E(...) or <group>(...) around it, or LTL in front");
  }
  return read;
}

Formulas::Part Formulas::binary(Cursor& cursor, Level least) {
  Part left = unary(cursor);
  while (cursor.level() >= least && (logic_ != Logic::Ctl || cursor.level() != Level::Until)) {
    left = extend(cursor, left);
  }
  return left;
}

Formulas::Part Formulas::extend(Cursor& cursor, const Part& left) {
  const Level level = cursor.level().value_or(Level::Operand);
  const antlr4::Token* sign = cursor.syntax->ops[cursor.operand++];
  cursor.prefix = 0;
  if (level == Level::Until) {
    return {Formula::apply(Temporal::Until, {left.formula, operandOf(sign, cursor).formula}), true};
  }
  const Part right = binary(cursor, level == Level::And ? Level::Until : level == Level::Or ? Level::And : level);
  const Connective op = level == Level::And  ? Connective::And
                        : level == Level::Or ? Connective::Or
                                             : Connective::Implies;
  return {Formula::apply(op, {left.formula, right.formula}), left.isAboutRun || right.isAboutRun};
}

Formulas::Part Formulas::unary(Cursor& cursor) {
  Grammar::OperandContext* operand = cursor.syntax->parts[cursor.operand];
  if (cursor.prefix == operand->prefixes.size()) {
    return primary(operand);
  }
  if (cursor.prefix > limits::expressionDepth) {
    system_.refuse(code::limit, operand, "the text is nested too deeply");
  }
  Grammar::PrefixContext* prefix = operand->prefixes[cursor.prefix++];
  const std::string word = prefix->op->getText();
  if (word == "!") {
    const Part negated = binary(cursor, Level::Until);
    return {!negated.formula, negated.isAboutRun};
  }
  if (logic_ == Logic::Ctl) {
    return branching(prefix, cursor);
  }
  const Operator op = modalityOf(prefix->op);
  const bool isAboutRun = std::holds_alternative<Temporal>(op);
  require(isAboutRun || (logic_ == Logic::CtlStar && std::holds_alternative<Quantifier>(op)), prefix->op,
          logic_ == Logic::Ltl ? "cannot stand in LTL" : "cannot stand in CTL*, which writes 'A G' for 'AG'");
  return {prefixed(op, operandOf(prefix->op, cursor).formula), isAboutRun};
}

/// In CTL*, an operand that is about a state takes in whatever follows it, unless it starts with a negation.
Formulas::Part Formulas::operandOf(const antlr4::Token* op, Cursor& cursor) {
  const std::vector<Grammar::PrefixContext*>& prefixes = cursor.syntax->parts[cursor.operand]->prefixes;
  const bool isNegated = cursor.prefix < prefixes.size() && prefixes[cursor.prefix]->op->getText() == "!";
  Part operand = unary(cursor);
  while (logic_ == Logic::CtlStar && !isNegated && !operand.isAboutRun && cursor.level() &&
         cursor.level() != Level::Until) {
    system_.warn(code::precedence, cursor.syntax->ops[cursor.operand],
                 "in CTL*, MCMAS reads this " + inQuotes(cursor.syntax->ops[cursor.operand]->getText()) +
                     " as part of the operand of " + inQuotes(op->getText()) + ", and so does lowerc; add brackets");
    operand = extend(cursor, operand);
  }
  return operand;
}

Formulas::Part Formulas::branching(Grammar::PrefixContext* prefix, Cursor& cursor) {
  const std::vector<Grammar::PrefixContext*>& prefixes = cursor.syntax->parts[cursor.operand]->prefixes;
  if (prefix->coalition == nullptr) {
    const Operator op = modalityOf(prefix->op);
    if (const auto* quantifier = std::get_if<Quantifier>(&op)) {
      return {Formula::apply(Ctl{*quantifier, Temporal::Until}, sidesOfUntil(prefix, cursor))};
    }
    require(std::holds_alternative<Ctl>(op), prefix->op,
            "needs LTL in front of the formula, or else write 'A" + prefix->op->getText() + "'");
    return {Formula::apply(op, {unary(cursor).formula})};
  }
  const Id group = groupNamed(prefix->coalition);
  if (cursor.prefix == prefixes.size()) {
    return {Formula::apply(Strategic{Temporal::Until}, sidesOfUntil(prefix, cursor), group)};
  }
  const antlr4::Token* word = prefixes[cursor.prefix++]->op;
  const Operator op = modalityOf(word);
  require(std::holds_alternative<Temporal>(op), word, "cannot follow a group; write X, F, G or (f U g)");
  return {Formula::apply(Strategic{std::get<Temporal>(op)}, {unary(cursor).formula}, group)};
}

std::vector<Formula> Formulas::sidesOfUntil(Grammar::PrefixContext* prefix, Cursor& cursor) {
  const Grammar::OperandContext* operand = cursor.syntax->parts[cursor.operand];
  const std::string problem = "must be followed by (f U g), unless the formula starts with CTL*";
  require(cursor.prefix == operand->prefixes.size() && operand->inner != nullptr && operand->op == nullptr, prefix->op,
          problem);
  Cursor inner{operand->inner};
  const Formula left = binary(inner, Level::Implication).formula;
  require(inner.level().has_value(), prefix->op, problem);
  inner = {operand->inner, inner.operand + 1};
  const Formula right = binary(inner, Level::Implication).formula;
  require(!inner.level(), prefix->op, problem);
  return {left, right};
}

Formulas::Part Formulas::primary(Grammar::OperandContext* context) {
  if (context->op == nullptr) {
    return context->inner != nullptr ? whole(context->inner) : Part{atom(context)};
  }
  const Formula fact = stateFormula(context->inner);
  const std::optional<Operator> op = modalitySpelled(context->op->getText());
  if (op) {
    const Id subject =
        op == Operator(Epistemic::Knows) ? system_.agentNamed(context->subject).id : groupNamed(context->subject);
    return {Formula::apply(*op, {fact}, subject)};
  }
  require(logic_ == Logic::Ctl, context->op, "cannot stand in LTL or CTL*");
  // What holds wherever the agent is green is what can be known without seeing anything.
  return {
      Formula::apply(Epistemic::DistributedKnowledge, {system_.agentNamed(context->subject).isRed || fact}, nobody())};
}

Expr Formulas::atom(Grammar::OperandContext* context) {
  if (context->colour != nullptr) {
    const Expr& isRed = system_.agentNamed(context->subject).isRed;
    return context->colour->getText() == "RedStates" ? isRed : !isRed;
  }
  const auto found = atoms_.find(context->subject->getText());
  if (found == atoms_.end()) {
    system_.refuse(code::unknownName, context->subject,
                   unknownNameMessage("atom", context->subject->getText(), keysOf(atoms_)));
  }
  return found->second;
}

Id Formulas::groupNamed(const antlr4::Token* name) const {
  const std::vector<Group>& groups = system_.model().groups;
  const Id group = findNamed(groups, name->getText());
  if (group == none) {
    system_.refuse(code::unknownName, name, unknownNameMessage("group", name->getText(), namesOf(groups)));
  }
  return group;
}

Id Formulas::nobody() {
  const std::string name = "no one";
  std::vector<Group>& groups = system_.model().groups;
  const Id known = findNamed(groups, name);
  return known != none ? known : append(groups, {name});
}

void Formulas::require(bool condition, const antlr4::Token* op, const std::string& problem) const {
  if (!condition) {
    system_.refuse(code::syntax, op, (op->getText() == "<" ? "a group" : inQuotes(op->getText())) + " " + problem);
  }
}

} // namespace lowerc::ispl

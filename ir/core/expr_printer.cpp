#include "ir/core/expr_printer.h"

#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/spelling.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace lowerc::ir {
namespace {

std::string listedOperand(const std::string& name) {
  static const llvm::StringSet<> operators = {"+", "-", "*", "/", "and", "or", "not", "mod", "at", "then", "else"};
  const bool hasOperator = llvm::any_of(llvm::split(name, ' '), [](auto word) { return operators.contains(word); });
  return hasOperator ? spellString(name, '`') : listedName(name, "<>=");
}

std::unordered_set<std::string> boundNamesIn(const Model& model) {
  std::unordered_set<std::string> names;
  const auto addAll = [&](const std::vector<Parameter>& parameters) {
    for (const Parameter& parameter : parameters) {
      names.insert(parameter.name);
    }
  };
  for (const Rule& rule : model.rules) {
    addAll(rule.parameters);
    forEachEffect(rule.effects, [&](const Effect& effect) { names.insert(effect.name); });
  }
  for (const Monitor& monitor : model.monitors) {
    addAll(monitor.parameters);
  }
  forEachExpr(model, [&](const Expr& expr, const Place& /*place*/) {
    expr.visit([&](const Expr& node) {
      if (isQuantifier(node.op())) {
        names.insert(node.name());
      }
    });
  });
  return names;
}

} // namespace

ExprPrinter::ExprPrinter(const Model& model, Names names) : model_(model), names_(names) {
  for (const auto& list : {namesOf(model.objects), namesOf(model.agents), namesOf(model.predicates)}) {
    globalNames_.insert(list.begin(), list.end());
  }
}

std::string ExprPrinter::name(const std::string& text) const {
  return names_ == Names::Lir ? spellName(text) : names_ == Names::Listed ? listedOperand(text) : oneLine(text);
}

std::string ExprPrinter::primed(std::string name) const {
  if (localNames_.empty()) {
    localNames_ = boundNamesIn(model_);
  }
  while (globalNames_.contains(name) || !localNames_.insert(name).second) {
    name += "'";
  }
  return name;
}

std::string ExprPrinter::variable(const std::string& name) const {
  if (!globalNames_.contains(name)) {
    return this->name(name);
  }
  return this->name(getOrCreate(primedNames_, name, [&] { return primed(name); }));
}

std::string ExprPrinter::sort(const Sort& sort) const {
  switch (sort.kind) {
  case Sort::Kind::Bool:
    return "bool";
  case Sort::Kind::Enum:
    return name(model_.enumerations[sort.id].name);
  case Sort::Kind::Range:
    return std::to_string(sort.low) + ".." + std::to_string(sort.high);
  case Sort::Kind::Integer:
    return "integer";
  case Sort::Kind::Decimal:
    return "decimal";
  case Sort::Kind::String:
    return "string";
  case Sort::Kind::Ref:
    break;
  }
  return sort.id == none ? "null" : "ref " + name(model_.classes[sort.id].name);
}

std::string ExprPrinter::value(const Value& value) const {
  if (value.isBool()) {
    return value.truth() ? "true" : "false";
  }
  if (value.isNumber()) {
    return value.number().str();
  }
  if (value.isString()) {
    return spellString(value.string());
  }
  if (value.isMember()) {
    const Enumeration& enumeration = model_.enumerations[value.member().enumeration];
    const std::string member = name(enumeration.members[value.member().index]);
    return names_ == Names::Lir ? name(enumeration.name) + "::" + member : member;
  }
  return value.object() == none ? "null" : name(model_.objects[value.object()].name);
}

ExprPrinter::Level ExprPrinter::levelOf(const Expr& expr) {
  switch (expr.op()) {
  case Op::Implies:
  case Op::IfThenElse:
    return Level::Implication;
  case Op::Or:
    return Level::Or;
  case Op::And:
    return Level::And;
  case Op::Not:
    return Level::Unary;
  case Op::At:
    return Level::Comparison;
  case Op::Add:
  case Op::Subtract:
    return Level::Sum;
  case Op::Multiply:
  case Op::Divide:
  case Op::Modulo:
    return Level::Product;
  case Op::Negate:
    return Level::Negation;
  case Op::Constant:
    return expr.value().isNumber() && !expr.value().number().isDecimal() ? Level::Product : Level::Path;
  default:
    return isComparison(expr.op()) ? Level::Comparison : Level::Path;
  }
}

std::string ExprPrinter::print(const Expr& expr, Level least) const {
  return levelOf(expr) < least ? "(" + bare(expr) + ")" : bare(expr);
}

template <class Tree>
std::string ExprPrinter::list(const std::vector<Tree>& operands, const std::string& separator, Level least) const {
  return join(mapToVector(operands, [&](const Tree& operand) { return print(operand, least); }), separator);
}

std::string ExprPrinter::field(const Expr& expr) const {
  const std::string object = print(expr[0], Level::Path);
  const std::string& own = model_.fields[expr.id()].name;
  const bool standsAlone = names_ != Names::Lir && model_.sourceName(object, expr.id()) == own;
  return standsAlone ? name(own) : object + "." + name(own);
}

ExprPrinter::Level ExprPrinter::levelOf(const Formula& formula) {
  if (formula.isAtom()) {
    return levelOf(formula.condition());
  }
  if (formula.is<Connective>() && !formula.is(Connective::Not)) {
    return formula.is(Connective::And) ? Level::And : formula.is(Connective::Or) ? Level::Or : Level::Implication;
  }
  return formula.is<Epistemic>() || formula.is(Temporal::Until) ? Level::Path : Level::Unary;
}

std::string ExprPrinter::print(const Formula& formula, Level least) const {
  return levelOf(formula) < least ? "(" + bare(formula) + ")" : bare(formula);
}

std::string ExprPrinter::bare(const Formula& formula) const {
  const std::string word = spelling(formula.op());
  const auto until = [&] { return "(" + list(formula.operands(), " U ", Level::Implication) + ")"; };
  const auto prefixed = [&] {
    return word + " " + print(formula[0], levelOf(formula[0]) == Level::Unary ? Level::Unary : Level::Path);
  };
  return match(
      formula.op(), [&](Atom) { return bare(formula.condition()); },
      [&](Connective connective) {
        if (connective == Connective::Implies) {
          return print(formula[0], Level::Or) + " -> " + (*this)(formula[1]);
        }
        return (connective == Connective::Not ? "not " : "") + list(formula.operands(), " " + word + " ", Level::Unary);
      },
      [&](Ctl ctl) { return ctl.temporal == Temporal::Until ? word + until() : prefixed(); },
      [&](Quantifier) { return word + "[" + (*this)(formula[0]) + "]"; },
      [&](Temporal temporal) { return temporal == Temporal::Until ? until() : prefixed(); },
      [&](Epistemic epistemic) {
        const Id subject = formula.subject();
        const std::string& knower =
            epistemic == Epistemic::Knows ? model_.agents[subject].name : model_.groups[subject].name;
        return word + "(" + name(knower) + ", " + (*this)(formula[0]) + ")";
      },
      [&](Strategic strategic) {
        return "<" + name(model_.groups[formula.subject()].name) + "> " +
               (strategic.temporal == Temporal::Until ? until() : prefixed());
      });
}

std::string ExprPrinter::operator()(const FairFormula& fair) const {
  const std::string judged = (*this)(fair.formula);
  return fair.conditions.empty() ? judged
                                 : "fair(" + judged + " | " + list(fair.conditions, ", ", Level::Implication) + ")";
}

std::string ExprPrinter::bare(const Expr& expr) const {
  const std::string word(spelling(expr.op()));
  switch (expr.op()) {
  case Op::Constant:
    return value(expr.value());
  case Op::Variable:
    return variable(expr.name());
  case Op::Predicate:
    return name(model_.predicates[expr.id()].name);
  case Op::Field:
    return field(expr);
  case Op::At:
    return print(expr[0], Level::Path) + " at " + name(model_.classes[expr[0].sort().id].locations[expr.id()].name);
  case Op::Not:
    return "not " + print(expr[0], Level::Unary);
  case Op::And:
  case Op::Or:
    return list(expr.operands(), " " + word + " ", Level::Unary);
  case Op::Implies:
    return print(expr[0], Level::Or) + " -> " + (*this)(expr[1]);
  case Op::IfThenElse:
    return "if " + print(expr[0], Level::Or) + " then " + print(expr[1], Level::Or) + " else " + (*this)(expr[2]);
  case Op::Negate:
    return "-" + print(expr[0], Level::Path);
  default:
    break;
  }
  if (isComparison(expr.op())) {
    return list(expr.operands(), " " + word + " ", Level::Sum);
  }
  if (isNamedFunction(expr.op())) {
    return word + "(" + list(expr.operands(), ", ", Level::Implication) + ")";
  }
  if (isQuantifier(expr.op())) {
    const std::string body = expr[0].isTrue() ? "" : " | " + (*this)(expr[0]);
    return word + "(" + variable(expr.name()) + ": " + name(model_.classes[expr.id()].name) + body + ")";
  }
  const Level level = levelOf(expr);
  return print(expr[0], level) + " " + word + " " +
         print(expr[1], level == Level::Sum ? Level::Product : Level::Negation);
}

} // namespace lowerc::ir

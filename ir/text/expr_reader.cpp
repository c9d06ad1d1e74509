#include "ir/text/expr_reader.h"

#include "ir/core/ranges.h"
#include "ir/core/spelling.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lowerc::ir {
namespace {

Op spelled(const antlr4::Token* token, Op first, Op last) {
  return operatorSpelled(token->getText(), first, last).value_or(Op::Not);
}

/// Null if the comparison has any operator.
Lir::PrimaryContext* solePrimaryOf(Lir::ComparisonContext* context) {
  antlr4::tree::ParseTree* node = context;
  // Down through a sum, a product, a factor and a path.
  for (int level = 0; level < 5; ++level) {
    if (node->children.size() != 1) {
      return nullptr;
    }
    node = node->children.front();
  }
  return dynamic_cast<Lir::PrimaryContext*>(node);
}

} // namespace

std::string ExprReader::text(antlr4::tree::TerminalNode* quotation) const {
  return locatedAt(parse_.place(quotation->getSymbol()), [&] { return unquote(quotation->getText()); });
}

std::string ExprReader::name(Lir::NameContext* context) const {
  return context->QUOTED() != nullptr ? text(context->QUOTED()) : context->getText();
}

Id ExprReader::find(const std::vector<std::string>& names, Lir::NameContext* context, const std::string& kind) const {
  const auto found = std::find(names.begin(), names.end(), name(context));
  if (found == names.end()) {
    throw Error(code::unknownName, parse_.place(context), unknownNameMessage(kind, name(context), names));
  }
  return static_cast<Id>(found - names.begin());
}

Id ExprReader::findField(Id owner, Lir::NameContext* context) const {
  const std::string wanted = name(context);
  const std::vector<Id>& fields = model_.classes[owner].fields;
  if (const Id* found = findOrNull(fields, [&](Id id) { return model_.fields[id].name == wanted; })) {
    return *found;
  }
  const std::vector<std::string> names = mapToVector(fields, [&](const Id field) { return model_.fields[field].name; });
  throw Error(code::unknownName, parse_.place(context), unknownNameMessage("field", wanted, names));
}

Id ExprReader::findLocation(Id owner, Lir::NameContext* context) const {
  return find(model_.classes[owner].locations, context, "location");
}

Id ExprReader::classOf(const Expr& object, antlr4::ParserRuleContext* context) const {
  if (!object.sort().is(Sort::Kind::Ref) || object.sort().id == none) {
    throw Error(code::sortMismatch, parse_.place(context), "an object is needed here");
  }
  return object.sort().id;
}

std::int64_t ExprReader::bound(Lir::BoundContext* context) const {
  const std::optional<Number> number =
      locatedAt(parse_.place(context), [&] { return Number::parse(context->getText()); });
  const std::optional<std::int64_t> whole = number ? number->toInt64() : std::nullopt;
  if (!whole || *whole != static_cast<std::int32_t>(*whole)) {
    throw Error(code::limit, parse_.place(context), "the bounds of a range are 32-bit integers");
  }
  return *whole;
}

Sort ExprReader::sort(Lir::SortContext* context) const {
  if (context->basic != nullptr) {
    static const std::map<std::string, Sort> basic = {{"bool", Sort::boolean()},
                                                      {"integer", Sort::integer()},
                                                      {"decimal", Sort::decimal()},
                                                      {"string", Sort::string()}};
    return basic.at(context->basic->getText());
  }
  if (context->low != nullptr) {
    return Sort::range(bound(context->low), bound(context->high));
  }
  if (context->isRef != nullptr || findNamed(model_.classes, name(context->name())) != none) {
    return Sort::ref(find(model_.classes, context->name(), "class"));
  }
  return Sort::enumeration(find(model_.enumerations, context->name(), "sort"));
}

Value ExprReader::constant(const Expr& expr, antlr4::ParserRuleContext* context) const {
  if (!expr.isConstant()) {
    throw Error(code::invalidModel, parse_.place(context), "a starting value must be a constant");
  }
  return expr.value();
}

Expr ExprReader::apply(antlr4::ParserRuleContext* context, Op op, std::vector<Expr> operands) const {
  return locatedAt(parse_.place(context), [&] { return Expr::apply(op, std::move(operands)); });
}

Formula ExprReader::apply(antlr4::ParserRuleContext* context, const Operator& op, std::vector<Formula> operands,
                          Id subject) const {
  return locatedAt(parse_.place(context), [&] { return Formula::apply(op, std::move(operands), subject); });
}

Expr ExprReader::asExpr(const Formula& read, antlr4::ParserRuleContext* context) const {
  if (!read.isAtom()) {
    throw Error(code::invalidModel, parse_.place(context),
                "only a query may use a temporal, epistemic or strategic operator, and only as a condition");
  }
  return read.condition();
}

Expr ExprReader::expr(Lir::ExprContext* context) {
  return asExpr(formula(context), context);
}

Formula ExprReader::formula(Lir::ExprContext* context) {
  if (context->condition != nullptr) {
    return apply(context, Op::IfThenElse, {expr(context->condition), expr(context->then), expr(context->otherwise)});
  }
  const Formula first = disjunction(context->disjunction());
  return context->consequence == nullptr ? first
                                         : apply(context, Connective::Implies, {first, formula(context->consequence)});
}

std::vector<Formula> ExprReader::list(const std::vector<Lir::ExprContext*>& contexts) {
  return mapToVector(contexts, [&](Lir::ExprContext* each) { return formula(each); });
}

Formula ExprReader::disjunction(Lir::DisjunctionContext* context) {
  std::vector<Formula> alternatives;
  for (Lir::ConjunctionContext* conjunction : context->conjunction()) {
    std::vector<Formula> parts =
        mapToVector(conjunction->unary(), [&](Lir::UnaryContext* part) { return unary(part); });
    alternatives.push_back(parts.size() == 1 ? parts[0] : apply(conjunction, Connective::And, parts));
  }
  return alternatives.size() == 1 ? alternatives[0] : apply(context, Connective::Or, alternatives);
}

Formula ExprReader::unary(Lir::UnaryContext* context) {
  if (Lir::ComparisonContext* plain = context->comparison()) {
    Lir::PrimaryContext* sole = solePrimaryOf(plain);
    return sole != nullptr ? primary(sole) : comparison(plain);
  }
  Lir::UntilContext* until = context->until();
  const std::vector<Formula> operands = until != nullptr          ? list(until->expr())
                                        : context->run != nullptr ? std::vector{formula(context->run)}
                                                                  : std::vector{unary(context->unary())};
  const Operator op =
      modalitySpelled(context->prefix != nullptr ? context->prefix->getText() : "U").value_or(Connective::Not);
  if (context->coalition != nullptr) {
    return apply(context, Strategic{std::get<Temporal>(op)}, operands,
                 find(model_.groups, context->coalition, "group"));
  }
  return apply(context, until != nullptr ? Ctl{std::get<Quantifier>(op), Temporal::Until} : op, operands);
}

Expr ExprReader::comparison(Lir::ComparisonContext* context) {
  Expr left = sum(context->sum(0));
  if (context->name() != nullptr) {
    return Expr::at(left, findLocation(classOf(left, context), context->name()));
  }
  if (context->op == nullptr) {
    return left;
  }
  return apply(context, spelled(context->op, Op::Equal, Op::GreaterEqual), {left, sum(context->sum(1))});
}

Expr ExprReader::sum(Lir::SumContext* context) {
  const std::vector<Lir::ProductContext*> terms = context->product();
  Expr result = product(terms[0]);
  for (std::size_t index = 1; index < terms.size(); ++index) {
    result = apply(context, spelled(context->ops[index - 1], Op::Add, Op::Subtract), {result, product(terms[index])});
  }
  return result;
}

Expr ExprReader::product(Lir::ProductContext* context) {
  const std::vector<Lir::FactorContext*> factors = context->factor();
  Expr result = factor(factors[0]);
  for (std::size_t index = 1; index < factors.size(); ++index) {
    result =
        apply(context, spelled(context->ops[index - 1], Op::Multiply, Op::Modulo), {result, factor(factors[index])});
  }
  return result;
}

Expr ExprReader::factor(Lir::FactorContext* context) {
  return context->path() != nullptr ? path(context->path()) : apply(context, Op::Negate, {factor(context->factor())});
}

Expr ExprReader::path(Lir::PathContext* context) {
  Expr result = asExpr(primary(context->primary()), context);
  for (Lir::NameContext* step : context->name()) {
    const Id field = findField(classOf(result, context), step);
    result = locatedAt(parse_.place(step), [&] { return Expr::field(result, field, model_.fields[field].sort); });
  }
  return result;
}

Formula ExprReader::primary(Lir::PrimaryContext* context) {
  if (auto* name = dynamic_cast<Lir::NamePrimaryContext*>(context)) {
    return named(name);
  }
  if (auto* constant = dynamic_cast<Lir::LiteralPrimaryContext*>(context)) {
    return locatedAt(parse_.place(context), [&] { return literal(constant->literal); });
  }
  if (auto* group = dynamic_cast<Lir::GroupPrimaryContext*>(context)) {
    const std::vector<Formula> parts = list(group->expr());
    return parts.size() == 1 ? parts.front() : apply(context, Temporal::Until, parts);
  }
  if (auto* knowledge = dynamic_cast<Lir::KnowledgePrimaryContext*>(context)) {
    const Operator op = modalitySpelled(knowledge->op->getText()).value_or(Epistemic::Knows);
    const Id knower = op == Operator(Epistemic::Knows) ? find(model_.agents, knowledge->name(), "agent")
                                                       : find(model_.groups, knowledge->name(), "group");
    return apply(context, op, {formula(knowledge->expr())}, knower);
  }
  return quantifier(&dynamic_cast<Lir::QuantifierPrimaryContext&>(*context));
}

Expr ExprReader::literal(antlr4::Token* token) {
  const std::string written = token->getText();
  if (token->getType() == Lir::STRING) {
    return Expr::string(unquote(written));
  }
  if (const std::optional<Number> number = Number::parse(written)) {
    return Expr::number(*number);
  }
  return written == "null" ? Expr::object(none, none) : Expr::boolean(written == "true");
}

Expr ExprReader::quantifier(Lir::QuantifierPrimaryContext* context) {
  const Id owner = find(model_.classes, context->owner, "class");
  scope_.push_back(Expr::variable(name(context->own), Sort::ref(owner)));
  const Expr body = context->expr() != nullptr ? expr(context->expr()) : Expr();
  scope_.pop_back();
  const Op op = spelled(context->op, Op::Exists, Op::Count);
  return locatedAt(parse_.place(context), [&] { return Expr::quantifier(op, name(context->own), owner, body); });
}

Expr ExprReader::named(Lir::NamePrimaryContext* context) {
  if (context->member != nullptr) {
    const Id enumeration = find(model_.enumerations, context->own, "enumeration");
    return Expr::constant(
        EnumMember{enumeration, find(model_.enumerations[enumeration].members, context->member, "member")});
  }
  const std::vector<Expr> arguments = mapToVector(context->expr(), [&](Lir::ExprContext* each) { return expr(each); });
  if (arguments.empty()) {
    return term(context->own);
  }
  std::vector<std::string> functions;
  for (int op = static_cast<int>(Op::Concat); isNamedFunction(static_cast<Op>(op)); ++op) {
    functions.emplace_back(spelling(static_cast<Op>(op)));
  }
  return apply(context, static_cast<Op>(static_cast<int>(Op::Concat) + find(functions, context->own, "function")),
               arguments);
}

Expr ExprReader::term(Lir::NameContext* context) const {
  const std::string wanted = name(context);
  std::vector<std::string> known;
  for (const Expr& variable : llvm::reverse(scope_)) {
    if (variable.name() == wanted) {
      return variable;
    }
    known.push_back(variable.name());
  }
  if (const Id object = findNamed(model_.objects, wanted); object != none) {
    return model_.objectExpr(object);
  }
  if (const Id predicate = findNamed(model_.predicates, wanted); predicate != none) {
    return Expr::predicate(predicate);
  }
  for (const auto& names : {namesOf(model_.objects), namesOf(model_.predicates)}) {
    known.insert(known.end(), names.begin(), names.end());
  }
  throw Error(code::unknownName, parse_.place(context), unknownNameMessage("name", wanted, known));
}

} // namespace lowerc::ir

#include "frontends/bpel/expressions.h"

#include <algorithm>
#include <set>

namespace lowerc::bpel {

using namespace ir;
using xml::XPath;
using Type = Result::Type;

namespace {

Result boolean(Expr value) {
  return {Type::Boolean, std::move(value)};
}

Result number(Expr value, Expr isNumber = {}) {
  return {Type::Number, std::move(value), std::move(isNumber)};
}

Result string(Expr text) {
  return {Type::String, std::move(text)};
}

Result unknown(const Place& place, const std::string& what, bool mayBeElement = false) {
  return {.place = place, .why = what + " is taken as unknown", .mayBeElement = mayBeElement};
}

bool isUnknown(const Result& result) {
  return result.type == Type::Unknown || (result.type == Type::Nodes && !result.nodes.exact);
}

Expr isEmpty(const Expr& text) {
  return text.sort().is(Sort::Kind::String) ? equal(text, Expr::string("")) : Expr::boolean(false);
}

Expr sameText(const Expr& left, const Expr& right) {
  if (left.sort().comparableWith(right.sort())) {
    return equal(left, right);
  }
  if (left.isConstant() || right.isConstant()) {
    const Expr& other = left.isConstant() ? right : left;
    const Expr spelled = asString(left.isConstant() ? left : right);
    const Expr constant = other.sort().is(Sort::Kind::String) ? spelled : textConstant(spelled.value().string());
    return constant.sort().comparableWith(other.sort()) ? equal(other, constant) : Expr::boolean(false);
  }
  return equal(asString(left), asString(right));
}

/// The least and most arguments of the functions that are worked out.
const std::map<std::string, std::pair<std::size_t, std::size_t>>& arities() {
  static const std::map<std::string, std::pair<std::size_t, std::size_t>> table = {
      {"true", {0, 0}},     {"false", {0, 0}},       {"not", {1, 1}},          {"boolean", {1, 1}},
      {"number", {0, 1}},   {"string", {0, 1}},      {"count", {1, 1}},        {"string-length", {0, 1}},
      {"contains", {2, 2}}, {"starts-with", {2, 2}}, {"concat", {2, SIZE_MAX}}};
  return table;
}

bool givesScalar(const std::string& function) {
  static const std::set<std::string> core = {"last",
                                             "position",
                                             "local-name",
                                             "namespace-uri",
                                             "name",
                                             "substring-before",
                                             "substring-after",
                                             "substring",
                                             "normalize-space",
                                             "translate",
                                             "lang",
                                             "sum",
                                             "floor",
                                             "ceiling",
                                             "round"};
  return core.contains(function) || arities().contains(function);
}

} // namespace

Result Evaluator::operand(bool isTarget) {
  const XPath& tree = expression_.tree;
  const bool selects = tree.kind == XPath::Kind::Variable || tree.kind == XPath::Kind::Path;
  return locatedAt(tree.place, [&] { return selects ? path(tree, isTarget) : evaluate(tree); });
}

Result Evaluator::evaluate(const XPath& expr) {
  switch (expr.kind) {
  case XPath::Kind::Literal:
    return string(textConstant(expr.text));
  case XPath::Kind::Number:
    return number(Expr::number(expr.number));
  case XPath::Kind::Variable:
    return variable(expr);
  case XPath::Kind::Path:
    return path(expr, false);
  case XPath::Kind::Call:
    return call(expr);
  case XPath::Kind::Operator:
    break;
  }
  if (expr.text == "and" || expr.text == "or") {
    return connective(expr);
  }
  if (expr.text == "|") {
    std::for_each(expr.operands.begin(), expr.operands.end(), [&](const XPath& each) { evaluate(each); });
    return {.type = Type::Nodes, .place = expr.place, .why = "what a union selects is taken as unknown"};
  }
  return operatorSpelled(expr.text, Op::Equal, Op::GreaterEqual) ? boolean(comparison(expr)) : arithmetic(expr);
}

Result Evaluator::variable(const XPath& expr) {
  if (const auto link = expression_.links.find(expr.text); link != expression_.links.end()) {
    return boolean(equal(variables_.links.at(link->second), variables_.status(Variables::Status::True)));
  }
  Result nodes = path(expr, false);
  const Piece& piece = *nodes.nodes.piece;
  if (!piece.isSimple()) {
    return nodes;
  }
  const Expr text = toText(nodes);
  const xml::SimpleType type = piece.declared->text.value_or(xml::SimpleType());
  if (type.base == xml::SimpleType::Base::Boolean) {
    return boolean(sameText(text, Expr::boolean(true)) || sameText(text, Expr::number(1)));
  }
  return type.isXPathNumber ? toNumber(string(text)) : string(text);
}

Result Evaluator::path(const XPath& expr, bool isTarget) {
  const XPath* head = expr.kind == XPath::Kind::Variable ? &expr
                      : expr.operands.empty()            ? nullptr
                                                         : expr.operands.data();
  Selection start{context_, context_ != nullptr};
  if (head != nullptr && head->kind == XPath::Kind::Variable && expression_.variables.contains(head->text)) {
    start = {&variables_[expression_.variables.at(head->text)], true};
    if (!isTarget) {
      transaction_.requireInitialised(*start.piece, head->place, reached_);
    }
    if (start.piece->isSimple() && !expr.steps.empty()) {
      const Expr fails = transaction_.unknown(
          Sort::boolean(), expr.place, "engines differ on whether a path may start from a value of a simple type");
      transaction_.failIf(reached_ && fails, "subLanguageExecutionFault", "a path from a simple value", expr.place);
    }
  } else if (head != nullptr) {
    const Result base = evaluate(*head);
    requireNodes(base, expr.place);
    start = base.nodes;
  } else {
    requireContext(expr.place);
  }
  const std::string why = "this path goes beyond names, positions and attributes of single elements, so what it "
                          "selects is taken as unknown";
  for (const xml::XPathStep& step : expr.steps) {
    for (const XPath& predicate : step.predicates) {
      xml::forEachPart(predicate, [&](const XPath& part) {
        // A predicate is evaluated only if some node reaches it.
        if (part.kind == XPath::Kind::Variable && expression_.variables.contains(part.text)) {
          transaction_.requireInitialised(variables_[expression_.variables.at(part.text)], part.place,
                                          reached_ && transaction_.unknown(Sort::boolean(), expr.place, why));
        }
      });
    }
  }
  const Selection nodes = follow(transaction_.pieces(), start, expr.steps, head == nullptr && expr.text == "/");
  return {.type = Type::Nodes, .nodes = nodes, .place = expr.place, .why = why};
}

void Evaluator::requireContext(const Place& place) {
  if (context_ == nullptr) {
    transaction_.failIf(reached_, "subLanguageExecutionFault", "an expression has no context node", place);
  }
}

void Evaluator::requireNodes(const Result& result, const Place& place) {
  if (result.type != Type::Nodes && !result.mayBeElement) {
    transaction_.failIf(reached_, "subLanguageExecutionFault", "nodes are needed", place);
  }
}

Result Evaluator::connective(const XPath& expr) {
  const Expr outer = reached_;
  std::vector<Expr> parts;
  for (const XPath& operand : expr.operands) {
    parts.push_back(toBoolean(evaluate(operand)));
    reached_ = reached_ && (expr.text == "and" ? parts.back() : !parts.back());
  }
  reached_ = outer;
  return boolean(expr.text == "and" ? allOf(parts) : anyOf(parts));
}

Result Evaluator::arithmetic(const XPath& expr) {
  const Result left = toNumber(evaluate(expr.operands.front()));
  if (expr.operands.size() == 1) {
    return number(Expr::apply(Op::Negate, {left.value}), left.isNumber);
  }
  const Result right = toNumber(evaluate(expr.operands.back()));
  const auto isFraction = [](const Expr& value) { return value.isConstant() && !value.value().number().isInteger(); };
  const bool safeDivisor = right.value.isConstant() && right.value.value().number() != 0;
  const Expr value =
      Expr::apply(operatorSpelled(expr.text, Op::Add, Op::Modulo).value_or(Op::Divide), {left.value, right.value});
  const bool divides = expr.text == "div" || expr.text == "mod";
  // XPath rounds to binary fractions and divides by zero; the IR does neither.
  if (isFraction(left.value) || isFraction(right.value) || (divides && !safeDivisor) ||
      (expr.text == "div" && (!value.isConstant() || isFraction(value)))) {
    return unknown(expr.place, "the result of floating-point arithmetic");
  }
  return number(value, left.isNumber && right.isNumber);
}

Result Evaluator::call(const XPath& expr) {
  const std::string& name = expr.text;
  std::vector<Result> arguments;
  arguments.reserve(expr.operands.size());
  for (const XPath& operand : expr.operands) {
    arguments.push_back(evaluate(operand));
  }
  const auto arity = arities().find(name);
  if (arity != arities().end() && (arguments.size() < arity->second.first || arguments.size() > arity->second.second)) {
    throw Error(code::syntax, expr.place,
                inQuotes(name) + " does not take " + std::to_string(arguments.size()) + " arguments");
  }
  if (name == "true" || name == "false") {
    return boolean(Expr::boolean(name == "true"));
  }
  if (arguments.empty() && givesScalar(name)) {
    requireContext(expr.place);
  }
  if (arity == arities().end() || arguments.empty()) {
    return unknown(expr.place, "the result of the function " + inQuotes(name), !givesScalar(name));
  }
  if (name == "not" || name == "boolean") {
    return boolean(name == "not" ? !toBoolean(arguments[0]) : toBoolean(arguments[0]));
  }
  if (name == "number" || name == "count") {
    return name == "number" ? toNumber(arguments[0]) : count(arguments[0], expr.place);
  }
  return callOnStrings(expr, arguments);
}

Result Evaluator::callOnStrings(const XPath& expr, const std::vector<Result>& arguments) {
  const Expr first = toText(arguments[0]);
  if (expr.text == "string") {
    return string(first);
  }
  if (expr.text == "string-length") {
    return number(Expr::apply(Op::Length, {asString(first)}));
  }
  const Op op = expr.text == "concat" ? Op::Concat : expr.text == "contains" ? Op::Contains : Op::StartsWith;
  Expr result = asString(first);
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    result = Expr::apply(op, {result, asString(toText(arguments[index]))});
  }
  return op == Op::Concat ? string(result) : boolean(result);
}

Result Evaluator::count(const Result& argument, const Place& place) {
  requireNodes(argument, place);
  if (argument.type != Type::Nodes || isUnknown(argument) || argument.nodes.isAmbiguous(transaction_.pieces())) {
    return number(transaction_.unknown(Sort::integer(), place, "this number of nodes is taken as unknown"));
  }
  return number(ifThenElse(exists(argument.nodes), Expr::number(1), Expr::number(0)));
}

Expr Evaluator::comparison(const XPath& expr) {
  const Op op = operatorSpelled(expr.text, Op::Equal, Op::GreaterEqual).value_or(Op::Equal);
  for (const std::size_t side : {0, 1}) {
    if (std::optional<Expr> result =
            comparisonOfSize(side == 0 ? op : mirrored(op), expr.operands[side], expr.operands[1 - side])) {
      return *result;
    }
  }
  const Result left = evaluate(expr.operands[0]);
  return compare(op, left, evaluate(expr.operands[1]));
}

/// Comparing a count with a constant needs only some positions, and a length with zero only the empty string.
std::optional<Expr> Evaluator::comparisonOfSize(Op op, const XPath& size, const XPath& bound) {
  const std::int64_t limit = bound.number.toInt64().value_or(highestPosition);
  if (size.kind != XPath::Kind::Call || size.operands.size() != 1 || bound.kind != XPath::Kind::Number) {
    return std::nullopt;
  }
  const auto holdsFor = [&](std::int64_t value) {
    return Expr::constant(applyFunction(op, {Number(value), bound.number}));
  };
  if (size.text == "string-length" && limit <= 1 && holdsFor(1) == holdsFor(2)) {
    return ifThenElse(isEmpty(toText(evaluate(size.operands[0]))), holdsFor(0), holdsFor(1));
  }
  if (size.text != "count" || limit >= highestPosition) {
    return std::nullopt;
  }
  const Result argument = evaluate(size.operands[0]);
  if (argument.type != Type::Nodes || isUnknown(argument) || !argument.nodes.mayRepeat) {
    return compare(op, count(argument, size.place), number(Expr::number(bound.number)));
  }
  const auto atLeast = [&](std::int64_t matches) {
    return matches == 0 ? Expr()
                        : transaction_.exists(argument.nodes.match(transaction_.pieces(), static_cast<int>(matches)));
  };
  const Expr fromLimit = holdsFor(limit) == holdsFor(limit + 1)
                             ? holdsFor(limit)
                             : ifThenElse(atLeast(limit + 1), holdsFor(limit + 1), holdsFor(limit));
  return ifThenElse(atLeast(limit), fromLimit, holdsFor(limit - 1));
}

Expr Evaluator::compareNodes(Op op, const Result& nodes, const Result& other) {
  if (other.type == Type::Boolean) {
    return compare(op, boolean(toBoolean(nodes)), other);
  }
  if (nodes.nodes.isAmbiguous(transaction_.pieces())) {
    return transaction_.unknown(Sort::boolean(), nodes.place,
                                "a comparison with repeated elements is taken as unknown");
  }
  return exists(nodes.nodes) && compare(op, string(transaction_.testedText(*nodes.nodes.piece, nodes.place)), other);
}

Expr Evaluator::compare(Op op, const Result& left, const Result& right) {
  if (isUnknown(left) || isUnknown(right)) {
    const Result& culprit = isUnknown(left) ? left : right;
    return transaction_.unknown(Sort::boolean(), culprit.place, culprit.why);
  }
  if (left.type == Type::Nodes || right.type == Type::Nodes) {
    return left.type == Type::Nodes ? compareNodes(op, left, right) : compareNodes(mirrored(op), right, left);
  }
  const auto either = [&](Type type) { return left.type == type || right.type == type; };
  if (isEquality(op) && either(Type::Boolean)) {
    return Expr::apply(op, {toBoolean(left), toBoolean(right)});
  }
  if (isEquality(op) && !either(Type::Number)) {
    return op == Op::Equal ? sameText(left.value, right.value) : !sameText(left.value, right.value);
  }
  const Result first = toNumber(left);
  const Result second = toNumber(right);
  const Expr holds = first.isNumber && second.isNumber &&
                     Expr::apply(op == Op::NotEqual ? Op::Equal : op, {first.value, second.value});
  return op == Op::NotEqual ? !holds : holds;
}

Expr Evaluator::exists(const Selection& nodes) {
  const Expr there = transaction_.exists(*nodes.piece);
  return nodes.isText ? there && !isEmpty(transaction_.testedText(*nodes.piece, expression_.tree.place)) : there;
}

Expr Evaluator::toBoolean(const Result& result) {
  if (isUnknown(result)) {
    return transaction_.unknown(Sort::boolean(), result.place, result.why);
  }
  switch (result.type) {
  case Type::Number:
    return result.isNumber && !equal(result.value, Expr::number(0));
  case Type::String:
    return !isEmpty(result.value);
  case Type::Nodes:
    return exists(result.nodes);
  default:
    return result.value;
  }
}

Result Evaluator::toNumber(const Result& result) {
  if (isUnknown(result)) {
    const Expr value = transaction_.unknown(Sort::decimal(), result.place, result.why);
    return number(value, transaction_.unknown(Sort::boolean(), result.place, result.why));
  }
  if (result.type == Type::Number || result.type == Type::Boolean) {
    return result.type == Type::Number ? result : number(ifThenElse(result.value, Expr::number(1), Expr::number(0)));
  }
  const bool isNodes = result.type == Type::Nodes;
  const Expr there = isNodes ? transaction_.exists(*result.nodes.piece) : Expr();
  const Expr text = isNodes ? transaction_.testedText(*result.nodes.piece, result.place) : result.value;
  if (text.sort().is(Sort::Kind::String)) {
    return number(Expr::apply(Op::ToNumber, {text}), there && Expr::apply(Op::IsNumber, {text}));
  }
  return text.sort().isNumeric() ? number(text, there) : number(Expr::number(0), Expr::boolean(false));
}

Expr Evaluator::toText(const Result& result) {
  if (isUnknown(result)) {
    return transaction_.unknown(Sort::string(), result.place, result.why);
  }
  const bool isNodes = result.type == Type::Nodes;
  const Expr isThere = isNodes ? transaction_.exists(*result.nodes.piece) : result.isNumber;
  const Expr text = isNodes ? transaction_.testedText(*result.nodes.piece, result.place) : result.value;
  return isThere.isTrue() ? text : ifThenElse(isThere, asString(text), Expr::string(isNodes ? "" : "NaN"));
}

} // namespace lowerc::bpel

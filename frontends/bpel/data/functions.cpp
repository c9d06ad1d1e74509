// The functions of XPath 1.0, a few of XPath 2.0, and the calls that the reader makes of BPEL's own.
#include "frontends/bpel/data/expressions.h"

namespace lowerc::bpel {

using namespace ir;
using xml::XPath;
using Type = Result::Type;

namespace {

Expr floorOf(const Expr& value) {
  return value.sort().isWhole() ? value : Expr::apply(Op::Floor, {value});
}

Expr negated(const Expr& value) {
  return Expr::apply(Op::Negate, {value});
}

Expr rounded(const Expr& value) {
  return value.sort().isWhole() ? value : floorOf(Expr::apply(Op::Add, {value, Expr::number(Number(1) / 2)}));
}

bool usesContextNode(const XPath& call) {
  static const std::set<std::string> names = {"last",   "position", "local-name",    "namespace-uri",  "name",
                                              "string", "number",   "string-length", "normalize-space"};
  return call.operands.empty() && names.contains(call.text);
}

} // namespace

Result Evaluator::call(const XPath& expr) {
  const std::string& name = expr.text;
  if (name == "floor" || name == "ceiling" || name == "round") {
    return rounding(expr);
  }
  std::vector<Result> arguments;
  arguments.reserve(expr.operands.size());
  for (const XPath& operand : expr.operands) {
    arguments.push_back(evaluate(operand));
  }
  if (name.starts_with('#')) {
    return specialCall(expr, arguments);
  }
  if (name == "true" || name == "false") {
    return Result::boolean(Expr::boolean(name == "true"));
  }
  if (usesContextNode(expr)) {
    requireContext(expr.place);
  }
  std::optional<Result> result = arguments.empty() ? std::nullopt : callOnStrings(expr, arguments);
  if (!result && arguments.size() == 1) {
    result = callOnNodes(expr, arguments.front());
  }
  const bool isScalar = usesContextNode(expr) || name == "name" || name == "namespace-uri" || name == "lang";
  return result.value_or(Result::unknown(expr.place, "the result of the function " + inQuotes(name), !isScalar));
}

Result Evaluator::specialCall(const XPath& expr, const std::vector<Result>& arguments) {
  if (expr.text == call::single) {
    return single(arguments.front(), expr.place);
  }
  if (expr.text == call::opaque) {
    return {.place = expr.place, .mayBeElement = true};
  }
  if (expr.text == call::fail) {
    transaction_.failIf(reached_, expr.function.local, expr.function.space, expr.place);
    return Result::string(Expr::string(""));
  }
  if (expr.text == call::unknown) {
    return Result::unknown(expr.place, expr.function.local, true);
  }
  const Result& source = arguments.front();
  const Expr isElement = source.type == Type::Nodes ? toBoolean(source) : Expr::boolean(source.mayBeElement);
  transaction_.failIf(reached_ && !isElement, "xsltInvalidSource", "the source is no element", expr.place);
  transaction_.failIf(
      reached_ && transaction_.unknown(Sort::boolean(), expr.place, "stylesheets are not run, so this one may fail"),
      "subLanguageExecutionFault", "the stylesheet fails", expr.place);
  return Result::unknown(expr.place, "the result of a stylesheet", true);
}

Result Evaluator::single(Result argument, const Place& place) {
  Selection& nodes = argument.nodes;
  if (argument.isUnknown()) {
    transaction_.failIf(reached_ && transaction_.unknown(Sort::boolean(), argument.place, argument.why),
                        "selectionFailure", "the query selects no node, or several", place);
  } else if (argument.type == Type::Nodes) {
    transaction_.failIf(reached_ && !exists(nodes), "selectionFailure", describeMissing(*nodes.piece), place);
    if (std::exchange(nodes.mayRepeat, false)) {
      transaction_.failIf(reached_ && transaction_.exists(nodes.match(transaction_.pieces(), 2)), "selectionFailure",
                          "there is more than one " + nodes.piece->name, place);
    }
  }
  return argument;
}

Result Evaluator::rounding(const XPath& expr) {
  const XPath& operand = expr.operands.front();
  const bool isQuotient = operand.kind == XPath::Kind::Operator && operand.text == "div";
  const Result argument = toNumber(isQuotient ? arithmetic(operand, true) : evaluate(operand));
  const Expr& value = argument.value;
  return Result::number(expr.text == "floor"   ? floorOf(value)
                        : expr.text == "round" ? rounded(value)
                                               : negated(floorOf(negated(value))),
                        argument.isNumber);
}

std::optional<Result> Evaluator::callOnNodes(const XPath& expr, const Result& argument) {
  const std::string& name = expr.text;
  const bool isNodes = argument.type == Type::Nodes;
  if (name == "not" || name == "boolean") {
    return Result::boolean(name == "not" ? !toBoolean(argument) : toBoolean(argument));
  }
  if (name == "number" || name == "count") {
    return name == "number" ? toNumber(argument) : count(argument, expr.place);
  }
  if (name == "empty" || name == "exists") {
    const Expr isThere = isNodes || argument.isUnknown() ? toBoolean(argument) : Expr();
    return Result::boolean(name == "empty" ? !isThere : isThere);
  }
  if (name == "abs") {
    const Result number = toNumber(argument);
    const Expr isNegative = Expr::apply(Op::Less, {number.value, Expr::number(0)});
    return Result::number(ifThenElse(isNegative, negated(number.value), number.value), number.isNumber);
  }
  if (name != "sum" && name != "local-name") {
    return std::nullopt;
  }
  requireNodes(argument, expr.place);
  if (!isNodes || argument.isUnknown() || argument.nodes.isAmbiguous(transaction_.pieces()) ||
      (name == "local-name" && (argument.nodes.isText || argument.nodes.piece->element.empty()))) {
    return Result::unknown(expr.place, "the result of " + inQuotes(name) + " on these nodes");
  }
  const Expr isThere = exists(argument.nodes);
  if (name == "local-name") {
    return Result::string(ifThenElse(isThere, Expr::string(argument.nodes.piece->element.local), Expr::string("")));
  }
  const Result number = toNumber(argument);
  return Result::number(ifThenElse(isThere, number.value, Expr::number(0)), !isThere || number.isNumber);
}

std::optional<Result> Evaluator::callOnStrings(const XPath& expr, const std::vector<Result>& arguments) {
  static const std::map<std::string, Op> functions = {{"string-length", Op::Length},
                                                      {"contains", Op::Contains},
                                                      {"starts-with", Op::StartsWith},
                                                      {"concat", Op::Concat},
                                                      {"substring-before", Op::SubstringBefore},
                                                      {"substring-after", Op::SubstringAfter},
                                                      {"normalize-space", Op::NormalizeSpace},
                                                      {"translate", Op::Translate}};
  if (expr.text == "string" || expr.text == "substring") {
    return expr.text == "string" ? Result::string(toText(arguments[0])) : substring(arguments);
  }
  const auto function = functions.find(expr.text);
  if (function == functions.end()) {
    return std::nullopt;
  }
  std::vector<Expr> texts;
  for (const Result& argument : arguments) {
    texts.push_back(asString(toText(argument)));
    if (function->second == Op::Concat && texts.size() == 2) {
      texts = {Expr::apply(Op::Concat, texts)};
    }
  }
  const Expr value = function->second == Op::Concat ? texts.front() : Expr::apply(function->second, texts);
  return value.sort().isNumeric()            ? Result::number(value)
         : value.sort().is(Sort::Kind::Bool) ? Result::boolean(value)
                                             : Result::string(value);
}

Result Evaluator::substring(const std::vector<Result>& arguments) {
  const Expr text = asString(toText(arguments[0]));
  const Result start = toNumber(arguments[1]);
  const Result length = arguments.size() == 3 ? toNumber(arguments[2]) : Result::number(Expr());
  const Expr first = rounded(start.value);
  const Expr end = arguments.size() == 3 ? Expr::apply(Op::Add, {first, rounded(length.value)})
                                         : Expr::apply(Op::Add, {Expr::apply(Op::Length, {text}), Expr::number(1)});
  return Result::string(
      ifThenElse(start.isNumber && length.isNumber, Expr::apply(Op::Substring, {text, first, end}), Expr::string("")));
}

Result Evaluator::count(const Result& argument, const Place& place) {
  requireNodes(argument, place);
  if (argument.type == Type::Nodes && !argument.isUnknown() && !argument.nodes.isAmbiguous(transaction_.pieces())) {
    return Result::number(ifThenElse(exists(argument.nodes), Expr::number(1), Expr::number(0)));
  }
  const Expr guess = transaction_.unknown(Sort::integer(), place, "this number of nodes is taken as unknown");
  const Expr isCount = Expr::apply(Op::GreaterEqual, {guess, Expr::number(0)}) &&
                       Expr::apply(Op::LessEqual, {guess, Expr::number(INT32_MAX)});
  return Result::number(ifThenElse(isCount, guess, Expr::number(0)));
}

} // namespace lowerc::bpel

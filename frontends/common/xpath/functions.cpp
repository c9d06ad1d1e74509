// Finding the function that a call means, and the functions on truth values, numbers and the focus.
#include "frontends/common/xpath/functions.h"

#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::xpath {

using namespace ir;
using xml::XPath;

namespace {

Sequence constantTruth(const Call& call) {
  return sequenceOf(Atom::boolean(Expr::boolean(call.name() == "true")));
}

Sequence truthValue(const Call& call) {
  const Expr holds = conditionOf(call.host, call.arguments.front(), call.context);
  return sequenceOf(Atom::boolean(call.name() == "not" ? !holds : holds));
}

Sequence ofFocus(const Call& call) {
  if (call.context.focus == nullptr) {
    call.host.fail(call.context.reached, "an expression has no context node");
    return sequenceOf(Atom::count(Expr::number(1)));
  }
  return sequenceOf(call.name() == "last" ? call.context.focus->last() : call.context.focus->position());
}

Sequence numberOf(const Call& call) {
  Atom number = toNumber(call.host, call.atom(0), call.context);
  if (!call.host.hasTypedNodes()) {
    number.precision = Atom::Precision::Double;
  }
  return sequenceOf(number);
}

Sequence ofOneNumber(const Call& call) {
  const Atom number = call.number(0);
  Atom result = number;
  if (call.name() == "abs") {
    result.value = ifThenElse(isNegative(number.value), negated(number).value, number.value);
    result.hasMinusSign = Expr::boolean(false);
    result.hasUncertainSign = false;
  } else {
    result = rounded(call.name(), number);
  }
  const bool keepsEmpty = call.host.isStrict(call.context);
  return atomIf(result, keepsEmpty ? isNonEmpty(call.arguments.front()) : Expr());
}

const Functions& basicFunctions() {
  static const Functions functions = {
      {"true", {0, 0, constantTruth}}, {"false", {0, 0, constantTruth}}, {"not", {1, 1, truthValue}},
      {"boolean", {1, 1, truthValue}}, {"position", {0, 0, ofFocus}},    {"last", {0, 0, ofFocus}},
      {"number", {0, 1, numberOf}},    {"floor", {1, 1, ofOneNumber}},   {"ceiling", {1, 1, ofOneNumber}},
      {"round", {1, 1, ofOneNumber}},  {"abs", {1, 1, ofOneNumber}}};
  return functions;
}

const Function* findIn(std::initializer_list<const Functions*> tables, const std::string& name) {
  for (const Functions* table : tables) {
    if (const Function* found = lookupOrNull(*table, name)) {
      return found;
    }
  }
  return nullptr;
}

/// A prefix that is not declared stands for its namespace, as in `xml::Node::nameIn`.
const Function* functionCalled(const xml::QName& name) {
  const llvm::StringRef space(name.space);
  if (space.empty() || space == "fn:" ||
      (space.startswith("http://www.w3.org/") && space.endswith("xpath-functions"))) {
    return standardFunction(name.local);
  }
  static const std::set<std::string> prefixes = {
      "ora:", "xp20:", "xpath20:", "oraext:", "orcl:", "dvm:", "xref:", "ode:", "sxxf:"};
  const bool isOfEngine = space.startswith("http://schemas.oracle.com/xpath/extension") ||
                          space.startswith("http://www.oracle.com/XSL/Transform/java/oracle.tip.") ||
                          space.startswith("http://www.apache.org/ode/type/extension") ||
                          space.startswith("http://www.sun.com/wsbpel/2.0/process/executable/SUNExtension/") ||
                          prefixes.contains(name.space);
  if (!isOfEngine) {
    return nullptr;
  }
  static const std::set<std::string> asInXPath2 = {"abs",     "upper-case",   "lower-case",   "ends-with",
                                                   "matches", "current-date", "current-time", "current-dateTime"};
  const bool isStandard = asInXPath2.contains(name.local) || name.local.ends_with("-from-dateTime");
  const Function* own = lookupOrNull(engineFunctions(), name.local);
  return own == nullptr && isStandard ? standardFunction(name.local) : own;
}

} // namespace

const Function* standardFunction(const std::string& name) {
  return findIn({&basicFunctions(), &stringFunctions(), &sequenceFunctions(), &opaqueFunctions()}, name);
}

Atom Call::atom(std::size_t index) const {
  return singleAtom(host, arguments[index], context);
}

Atom Call::string(std::size_t index) const {
  return toString(host, atom(index));
}

Atom Call::stringArgument(std::size_t index) const {
  const Atom given = atom(index);
  // A function that is called without an argument takes the string value of the context item.
  if (context.isXPath2 && !expr.operands.empty()) {
    requireString(host, given, context.given(isNonEmpty(arguments[index])));
  }
  return toString(host, given);
}

Atom Call::number(std::size_t index) const {
  return numberForArithmetic(host, atom(index),
                             context.isXPath2 ? context.given(isNonEmpty(arguments[index])) : context);
}

std::optional<std::pair<std::size_t, std::size_t>> arityOf(const std::string& name) {
  const Function* function = standardFunction(name);
  return function != nullptr ? std::optional(std::pair(function->least, function->most)) : std::nullopt;
}

bool isKnownCall(const XPath& call) {
  const Function* function = functionCalled(call.function);
  return function != nullptr && call.operands.size() >= function->least && call.operands.size() <= function->most;
}

bool isPureCall(const XPath& call) {
  const Function* pure = findIn({&basicFunctions(), &stringFunctions(), &sequenceFunctions()}, call.function.local);
  return isKnownCall(call) && functionCalled(call.function) == pure;
}

bool usesFocus(const XPath& expr) {
  static const std::set<std::string> names = {"last",   "position", "local-name",    "namespace-uri",   "name",
                                              "string", "number",   "string-length", "normalize-space", "root"};
  return expr.kind == XPath::Kind::Call &&
         ((expr.operands.empty() && names.contains(expr.function.local)) || expr.function.local == "lang");
}

Sequence countedItems(Host& host, const Sequence& value, const Context& context) {
  return context.isXPath2 && llvm::none_of(value, std::mem_fn(&Member::mayBeNodes)) ? value
                                                                                    : nodesIn(host, value, context);
}

void requireString(Host& host, const Atom& atom, const Context& context) {
  const bool isOther = atom.is(Atom::Type::Number) || atom.is(Atom::Type::Boolean) || atom.calendarType != nullptr;
  if (isOther && host.isStrict(context)) {
    raiseTypeError(host, context, "XPath 2.0 takes only a string here", atom.hasUncertainType);
  }
}

Atom numberForArithmetic(Host& host, const Atom& atom, const Context& context) {
  if (!host.isStrict(context)) {
    return toNumber(host, atom, context);
  }
  if ((atom.is(Atom::Type::String) && !atom.isOfNode) || atom.is(Atom::Type::Boolean)) {
    raiseTypeError(host, context, "XPath 2.0 computes only with numbers", atom.hasUncertainType);
  }
  return castToDouble(host, atom, context);
}

Sequence evaluateCall(Host& host, const XPath& call, const Context& context) {
  if (std::optional<Sequence> value = host.call(call, context)) {
    if (const Atom* only = soleAtom(*value); only != nullptr && only->is(Atom::Type::Unknown)) {
      ++host.impureCalls;
    }
    return *value;
  }
  const Function* function = functionCalled(call.function);
  const std::string& name = call.function.local;
  const Context ofArguments = name == "boolean" ? context
                              : name == "not"   ? context.negated()
                                                : context.with(Polarity::Either);
  Call evaluated{host, call, context};
  for (const XPath& operand : call.operands) {
    evaluated.arguments.push_back(evaluate(host, operand, ofArguments));
  }
  if (isKnownCall(call)) {
    if (call.operands.empty() && function->most == 1 && usesFocus(call)) {
      evaluated.arguments.push_back(evaluate(host, {XPath::Kind::Path, call.place}, ofArguments));
    }
    if (function == lookupOrNull(engineFunctions(), name)) {
      ++host.impureCalls;
    }
    return function->evaluate(evaluated);
  }
  if (std::optional<Sequence> value = construct(evaluated)) {
    return *value;
  }
  ++host.impureCalls;
  host.mayFail(context.reached, "the function " + inQuotes(call.text) + " with " +
                                    std::to_string(call.operands.size()) +
                                    (call.operands.size() == 1 ? " argument" : " arguments") + " is not known");
  return sequenceOf(Atom::unknown("the result of the function " + inQuotes(call.text), call.place, true));
}

} // namespace lowerc::xpath

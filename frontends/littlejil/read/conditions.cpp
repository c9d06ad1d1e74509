#include "frontends/littlejil/read/reader.h"
#include "grammars/parse.h"
#include "ir/core/ranges.h"

#include <JilConditionLexer.h>
#include <JilConditionParser.h>

#include <set>

namespace lowerc::jil {

using namespace ir;
using ConditionGrammar = grammars::JilConditionParser;

namespace {

Condition applied(Op op, std::vector<Condition> operands) {
  if (operands.size() == 1 && op != Op::Not) {
    return std::move(operands.front());
  }
  return {.kind = Condition::Kind::Apply, .op = op, .operands = std::move(operands)};
}

Condition operandOf(ConditionGrammar::OperandContext* context) {
  static const std::set<std::string> getters = {"Value",        "value",    "getValue", "isValue",
                                                "booleanValue", "intValue", "longValue"};
  const std::string text = context->getText();
  if (context->NUMBER() != nullptr) {
    return {Condition::Kind::Literal, text, Number::parse(text).value_or(0)};
  }
  if (context->literal != nullptr) {
    return {Condition::Kind::Literal, text,
            context->STRING() != nullptr ? Value(text.substr(1, text.size() - 2)) : Value(text == "true")};
  }
  const auto isGetter = [](const antlr4::Token* member) { return getters.contains(member->getText()); };
  if (text != "null" && llvm::all_of(context->members, isGetter)) {
    return {Condition::Kind::Name, context->own->getText()};
  }
  return {Condition::Kind::Unknown, text};
}

Condition disjunctionOf(ConditionGrammar::DisjunctionContext* context);

Condition unaryOf(ConditionGrammar::UnaryContext* context) {
  if (context->negation != nullptr) {
    return applied(Op::Not, {unaryOf(context->unary())});
  }
  if (context->disjunction() != nullptr) {
    return disjunctionOf(context->disjunction());
  }
  if (context->op == nullptr) {
    return operandOf(context->operand(0));
  }
  const Op op = operatorSpelled(context->op->getText(), Op::Equal, Op::GreaterEqual).value_or(Op::Equal);
  Condition comparison = applied(op, {operandOf(context->operand(0)), operandOf(context->operand(1))});
  comparison.text = context->getText();
  return comparison;
}

Condition disjunctionOf(ConditionGrammar::DisjunctionContext* context) {
  const auto conjunctionOf = [](auto* each) { return applied(Op::And, mapToVector(each->unary(), unaryOf)); };
  return applied(Op::Or, mapToVector(context->conjunction(), conjunctionOf));
}

} // namespace

Condition readCondition(const std::string& text) {
  try {
    grammars::Parse<grammars::JilConditionLexer, ConditionGrammar> parse(text, [](std::size_t) { return Place(); });
    return disjunctionOf(parse.parser().condition()->disjunction());
  } catch (const Error&) {
    return {Condition::Kind::Unknown, text};
  }
}

} // namespace lowerc::jil

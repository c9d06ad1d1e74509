#include "backends/emitters/ocl/expressions.h"

#include "backends/emitters/common/infix.h"
#include "backends/emitters/common/limitations.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace lowerc::backends::ocl {

using namespace ir;

namespace {

std::string earlier(const std::string& name) {
  return name + ".allInstances()->select(position < self.position)";
}

bool isOneTerm(const Expr& expr) {
  if (expr.isConstant()) {
    return !expr.value().isNumber() || (expr.value().number() >= 0 && expr.value().number().isDecimal());
  }
  return !isFunction(expr.op()) || expr.is(Op::IfThenElse) ||
         (isNamedFunction(expr.op()) && !expr.is(Op::Contains) && !expr.is(Op::StartsWith) &&
          !expr.is(Op::SortsBefore));
}

} // namespace

std::string stringLiteral(const std::string& text) {
  std::string literal = "'";
  // A pattern can speak of single bytes.
  const unsigned char highest = llvm::json::isUTF8(text) ? 0xFF : 0x7F;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const char next = at + 1 < text.size() ? text[at + 1] : '\'';
    const bool opensMarkup = llvm::StringRef("*/\"-_[]^{}=.").contains(text[at]) && next == text[at];
    const bool marksComment = byte == '/' && (at == 0 || next == '\'');
    const bool isUnprintable = byte < ' ' || byte == 0x7F || byte > highest;
    if (isUnprintable || llvm::StringRef("'\\<&%~").contains(text[at]) || opensMarkup || marksComment) {
      literal += "\\x" + llvm::toHex(llvm::StringRef(&text[at], 1));
    } else {
      literal += text[at];
    }
  }
  return literal + "'";
}

Expr Expressions::fold(const Expr& expr) const {
  return model_.expandPredicates(expr).rewrite([&](const Expr& node) {
    if (!node.is(Op::Field) || !node[0].isConstant()) {
      return unrounded(node);
    }
    const Cell cell{node[0].value().object(), node.id()};
    const std::optional<Value> value =
        cell.object == none ? model_.fields[cell.field].initial : model_.initialValue(cell);
    return value && !diagram_.writers.contains(cell) ? Expr::constant(*value, node.sort()) : node;
  });
}

std::string Expressions::operator()(const Expr& expr) {
  switch (expr.op()) {
  case Op::Constant:
    return constant(expr.value());
  case Op::Variable:
    return variable(expr.name());
  case Op::Field:
    return read(expr);
  case Op::At:
    refuse("a guard that asks for a location");
  case Op::IfThenElse: {
    const std::string condition = (*this)(expr[0]);
    return "if " + condition + " then " + (*this)(expr[1]) + " else " + (*this)(expr[2]) + " endif";
  }
  default:
    return isQuantifier(expr.op()) ? quantifier(expr) : isConnective(expr.op()) ? connective(expr) : function(expr);
  }
}

std::string Expressions::operand(const Expr& expr) {
  return bracketedIf(!isOneTerm(expr), (*this)(expr));
}

std::string Expressions::constant(const Value& value) {
  if (value.isBool()) {
    return value.truth() ? "true" : "false";
  }
  if (value.isMember()) {
    return diagram_.typeOf(Sort::enumeration(value.member().enumeration)) + "::" + diagram_.member(value.member());
  }
  if (value.isRef() && value.object() != none) {
    refuse("a reference to the static object " + inQuotes(model_.objects[value.object()].name));
  }
  return value.isRef() ? "null" : value.isNumber() ? value.number().str() : stringLiteral(value.string());
}

std::string Expressions::variable(const std::string& name) const {
  for (const auto& [bound, written] : llvm::reverse(quantified_)) {
    if (bound == name) {
      return written;
    }
  }
  if (model_.rules[rule_].findParameter(name) != none) {
    return self_ + "." + diagram_.argumentsOf.at(rule_).at(name);
  }
  if (messageOf(model_, model_.rules[rule_])->name == name) {
    return self_;
  }
  refuse("a reference to " + inQuotes(name) + ", which is made beside the message");
}

std::string Expressions::read(const Expr& field) {
  const Expr& object = field[0];
  if (object.isConstant()) {
    return "self." + define({object.value().object(), field.id()});
  }
  const std::string owner = operand(object);
  const std::string direct = owner + "." + diagram_.attributeOf.at(field.id());
  if (!object.is(Op::Variable)) {
    return "if " + owner + " = null then " + constant(model_.fields[field.id()].initial) + " else " + direct + " endif";
  }
  // Before the step, what it makes has no values yet.
  const bool isBound = llvm::any_of(quantified_, [&](const auto& entry) { return entry.first == object.name(); });
  return isBound || model_.rules[rule_].findParameter(object.name()) != none
             ? direct
             : constant(model_.fields[field.id()].initial);
}

/// The OCL, about the message `self`, for a value that the rule computes. Nothing if it depends on more than that.
std::optional<std::string> Expressions::ofMessage(Id rule, const Expr& value, const std::string& self) const {
  if (const Effect* message = messageOf(model_, model_.rules[rule]); message != nullptr && !value.isConstant()) {
    for (const Effect& assignment : message->body) {
      if (assignment.value == value) {
        return self + "." + diagram_.attributeOf.at(assignment.field);
      }
    }
  }
  const auto readsState = [](const Expr& node) { return node.is(Op::Field) || isQuantifier(node.op()); };
  return fold(value).contains(readsState) ? std::nullopt
                                          : std::optional(Expressions(diagram_, rule, self)(fold(value)));
}

/// For each class that writes the cell, what all its rules agree to assign or, if `adds`, to add. Empty if they do not.
std::map<Id, std::string> Expressions::contributions(const Cell& cell, bool adds) const {
  const std::map<Id, Expr>& writers = diagram_.writers.at(cell);
  const auto writes = [&](Id rule) { return writers.contains(rule); };
  std::map<Id, std::string> found;
  for (const auto& [rule, value] : writers) {
    const auto source = diagram_.classOfRule.find(rule);
    const bool isSum = value.is(Op::Add) && value[0] == model_.read(cell);
    if (source == diagram_.classOfRule.end() || isSum != adds ||
        !llvm::all_of(diagram_.classes[source->second].rules, writes)) {
      return {};
    }
    const std::optional<std::string> text = ofMessage(rule, adds ? value[1] : value, adds ? "sent" : "sent->last()");
    if (!text || found.try_emplace(source->second, *text).first->second != *text) {
      return {};
    }
  }
  return found;
}

/// A diagram has no state, but a sum over messages, or a copy from the latest of one type, can be derived from them.
std::string Expressions::define(const Cell& cell) {
  const Field& field = model_.fields[cell.field];
  const std::string obstacle = "the field " + inQuotes(field.name) +
                               ", which is neither a sum over messages nor a copy from the latest of one type";
  const std::optional<Value> initial = model_.initialValue(cell);
  if (!initial) {
    refuse(obstacle);
  }
  std::string body = constant(*initial);
  if (const std::map<Id, std::string> addends = contributions(cell, true); !addends.empty()) {
    for (const auto& [source, addend] : addends) {
      body += " + " + earlier(diagram_.classes[source].name) +
              (addend == "1" ? "->size()" : "->collect(sent | " + addend + ")->sum()");
    }
  } else if (const std::map<Id, std::string> copies = contributions(cell, false); copies.size() == 1) {
    body = "let sent = " + earlier(diagram_.classes[copies.begin()->first].name) +
           "->sortedBy(position) in if sent->isEmpty() then " + body + " else " + copies.begin()->second + " endif";
  } else {
    refuse(obstacle);
  }
  const std::string name = diagram_.definitionName(cell);
  definitions_[name] = "def: " + name + " : " + diagram_.typeOf(field.sort) + " = " + body;
  return name;
}

std::string Expressions::quantifier(const Expr& expr) {
  const std::string history = earlier(diagram_.typeOf(Sort::ref(expr.id())));
  if (expr[0].isTrue() && !expr.is(Op::Forall)) {
    return history + (expr.is(Op::Count) ? "->size()" : "->notEmpty()");
  }
  // OCL lets no variable hide another, and one that hid a class would take its place.
  std::string name = identifier(expr.name());
  while (diagram_.typeNames.isTaken(name) ||
         llvm::any_of(quantified_, [&](const auto& entry) { return entry.second == name; })) {
    name += "1";
  }
  quantified_.emplace_back(expr.name(), name);
  const std::string body = "(" + name + " | " + (*this)(expr[0]) + ")";
  quantified_.pop_back();
  if (expr.is(Op::Count)) {
    return history + "->select" + body + "->size()";
  }
  return history + (expr.is(Op::Exists) ? "->exists" : "->forAll") + body;
}

std::string Expressions::connective(const Expr& expr) {
  if (expr.is(Op::Not)) {
    return "not " + operand(expr[0]);
  }
  const auto write = [&](const Expr& each) {
    return isConnective(each.op()) && !each.is(Op::Not) ? operand(each) : (*this)(each);
  };
  return infix(expr.operands(), expr.is(Op::And) ? " and " : expr.is(Op::Or) ? " or " : " implies ", write);
}

std::string Expressions::function(const Expr& expr) {
  const std::vector<std::string> operands =
      mapToVector(expr.operands(), [&](const Expr& each) { return operand(each); });
  const std::string& first = operands.front();
  const std::string& last = operands.back();
  const Expr& lastOperand = expr.operands().back();
  const bool lastIsSafe = lastOperand.isConstant() && lastOperand.value() != Value::defaultOf(lastOperand.sort());
  const auto call = [&](const std::string& name) {
    return first + "." + name + "(" + join({operands.begin() + 1, operands.end()}, ", ") + ")";
  };
  switch (expr.op()) {
  case Op::NotEqual:
    return first + " <> " + last;
  case Op::Negate:
    return "-" + first;
  case Op::Divide:
  case Op::Modulo: {
    const std::string result = expr.is(Op::Divide) ? first + " / " + last : call("mod");
    return lastIsSafe ? result : "if " + last + " = 0 then 0 else " + result + " endif";
  }
  case Op::Contains:
  case Op::StartsWith: {
    const std::string found = call("indexOf") + (expr.is(Op::Contains) ? " > 0" : " = 1");
    return lastIsSafe ? found : "(" + last + " = '' or " + found + ")";
  }
  case Op::SortsBefore:
    return first + " < " + last;
  case Op::Length:
    return call("size");
  case Op::Concat: {
    std::string joined = first;
    for (const std::string& next : llvm::drop_begin(operands)) {
      joined += ".concat(" + next + ")";
    }
    return joined;
  }
  case Op::Substring:
    // OCL's own substring counts otherwise.
    return call("substring_between");
  default:
    const std::string word(spelling(expr.op()));
    return isNamedFunction(expr.op()) ? call(word) : join(operands, " " + word + " ");
  }
}

} // namespace lowerc::backends::ocl

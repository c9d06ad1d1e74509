#include "frontends/conversation/lower/evaluator.h"

#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/core/limits.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::conversation {

using namespace ir;
using xml::XPath;
using xpath::Context;
using xpath::Member;
using xpath::Sequence;

Expr Evaluator::lower(const Formula& formula, const Situation& situation) {
  situation_ = situation;
  evaluations = 0;
  restartNames();
  return holds(formula, {.polarity = xpath::Polarity::Gains});
}

void Evaluator::finish() const {
  for (const auto& [use, hasMessage] : hasMessage_) {
    if (!hasMessage) {
      throw Error(code::unknownVariable, use->place,
                  "none of the steps that this rule guards has a message; write //Type[last()] for an earlier one");
    }
  }
  requireNamesFound();
}

Expr Evaluator::quantified(const Formula& formula, const Context& context) {
  const auto domain = [&](const Context& own) { return xpath::evaluateNodes(*this, formula.paths.front(), own); };
  const auto body = [&](const Context& own) {
    return formula.operands.empty() ? Expr() : holds(formula.operands.front(), own);
  };
  return xpath::quantify(*this, formula.kind == Formula::Kind::Forall, formula.variable, context, domain, body);
}

Expr Evaluator::shareNode(const Formula& formula, const Context& context) {
  const Sequence left = xpath::expanded(*this, xpath::evaluateNodes(*this, formula.paths[0], context));
  std::vector<Expr> ways;
  for (const Member& other : xpath::expanded(*this, xpath::evaluateNodes(*this, formula.paths[1], context))) {
    for (const Member& one : left) {
      ways.push_back(xpath::some(one, xpath::some(other, xpath::isSame(*this, one.node, other.node))));
    }
  }
  return anyOf(ways);
}

Expr Evaluator::holds(const Formula& formula, const Context& context) {
  using enum Formula::Kind;
  return locatedAt(formula.place, [&] {
    if (formula.kind == Forall || formula.kind == Exists) {
      return quantified(formula, context);
    }
    if (formula.kind == Compare) {
      return xpath::evaluateComparison(*this, formula.comparison, formula.paths[0], formula.paths[1], context);
    }
    if (formula.kind == Same) {
      return shareNode(formula, context);
    }
    std::vector<Expr> parts;
    for (const Formula& operand : formula.operands) {
      const bool isNegated = formula.kind == Not || (formula.kind == Implies && parts.empty());
      parts.push_back(isNegated
                          ? !holds(operand, context.negated())
                          : holds(operand, formula.kind == Iff ? context.with(xpath::Polarity::Either) : context));
    }
    return formula.kind == Iff ? equal(parts[0], parts[1]) : formula.kind == And ? allOf(parts) : anyOf(parts);
  });
}

bool Evaluator::mayBeTruthValue(const XPath& variable) const {
  const auto global = rules_.variables.find(variable.text);
  return global != rules_.variables.end() && global->second.kind != XPath::Kind::Literal &&
         global->second.kind != XPath::Kind::Number && global->second.kind != XPath::Kind::Path;
}

Sequence Evaluator::variable(const XPath& path, const Context& context) {
  if (path.text == "message" || path.text == "request") {
    if (!situation_.isStep) {
      throw Error(code::unknownVariable, path.place, "only a rule that is attached to steps has $" + path.text);
    }
    hasMessage_[&path] = hasMessage_[&path] || situation_.message != nullptr;
    if (path.text == "request" && situation_.request != nullptr) {
      return {{messageOf(Holder::last(), *situation_.request)}};
    }
    return situation_.message != nullptr ? Sequence{{messageOf({}, *situation_.message)}} : Sequence();
  }
  if (!rules_.variables.contains(path.text)) {
    std::vector<std::string> known = {"message", "request"};
    for (const xpath::Binding* each = context.bindings.get(); each != nullptr; each = each->outer.get()) {
      known.push_back(each->name);
    }
    llvm::append_range(known, llvm::make_first_range(rules_.variables));
    throw Error(code::unknownVariable, path.place, unknownNameMessage("variable", path.text, known));
  }
  if (llvm::is_contained(expansions(), &path) || expansions().size() > limits::nesting) {
    throw Error(code::invalidDocument, path.place, "the variable " + inQuotes(path.text) + " depends on itself");
  }
  Context outermost = context;
  outermost.bindings = nullptr;
  outermost.focus = nullptr;
  expansions().push_back(&path);
  Sequence value = xpath::evaluate(*this, rules_.variables.at(path.text), outermost);
  expansions().pop_back();
  return value;
}

} // namespace lowerc::conversation

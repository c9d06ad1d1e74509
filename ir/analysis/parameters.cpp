#include "ir/analysis/rules.h"
#include "ir/core/diagnostics.h"
#include "ir/core/expr.h"
#include "ir/regex/conditions.h"
#include "ir/regex/search.h"
#include "ir/semantics/state.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

namespace lowerc::ir {

namespace {

/// The shortest string that passes the regular tests in a constraint on `read`, or else the empty one.
std::string shortestText(const Expr& constraint, const Expr& read) {
  static thread_local std::unordered_map<Expr, std::string, ExprHash> known;
  const auto [entry, isNew] = known.try_emplace(replaced(constraint, read, placeholder(read.sort())));
  if (isNew) {
    TextSearch search;
    for (const Expr& conjunct : entry->first.conjuncts()) {
      if (SharedDfa dfa = dfaOf(conjunct)) {
        search.required.push_back(std::move(dfa));
      }
    }
    const TextKinds found = findTexts(search);
    entry->second = found.examples.empty() ? "" : found.examples.begin()->second.front();
  }
  return entry->second;
}

bool defines(const Expr& conjunct, const Parameter& parameter) {
  const bool takesAnyValue = parameter.sort.isUnbounded() || parameter.sort.is(Sort::Kind::Bool);
  return takesAnyValue && conjunct.is(Op::Equal) && conjunct[0] == parameter.expr() && !conjunct[1].isConstant() &&
         parameter.sort.accepts(conjunct[1].sort()) && !freeVariablesOf(conjunct[1]).contains(parameter.name);
}

} // namespace

Id constrainedParameter(const Rule& rule, const Expr& conjunct) {
  std::set<Id> read;
  const bool readsState = conjunct.contains([&](const Expr& node) {
    if (node.is(Op::Variable)) {
      read.insert(rule.findParameter(node.name()));
    }
    return !node.isConstant() && !node.is(Op::Variable) && !isFunction(node.op());
  });
  return !readsState && read.size() == 1 ? *read.begin() : none;
}

Expr constraintOn(const Rule& rule, Id parameter) {
  const std::string& name = rule.parameters[parameter].name;
  const auto isAnother = [&](const Expr& node) { return node.is(Op::Variable) && node.name() != name; };
  std::vector<Expr> conjuncts = rule.guard.conjuncts();
  // The first test only spares the search for a name among the many of a wide message.
  std::erase_if(conjuncts, [&](const Expr& conjunct) {
    return conjunct.contains(isAnother) || constrainedParameter(rule, conjunct) != parameter;
  });
  return allOf(conjuncts);
}

std::optional<Value> findStandIn(const Model& model, const Rule& rule, Id index) {
  const Parameter& parameter = rule.parameters[index];
  const Expr constraint = constraintOn(rule, index);
  std::vector<Value> candidates = {Value::defaultOf(parameter.sort), Value(true), std::string("0")};
  constraint.visit([&](const Expr& node) {
    if (node.isConstant()) {
      candidates.push_back(node.value());
    }
    if (node.isConstant() && node.value().isNumber()) {
      for (const int offset : {0, 1, -1}) {
        const Number near = node.value().number() + offset;
        candidates.insert(candidates.end(), {near, near.str()});
      }
    }
  });
  const auto fits = [&](const Value& value) {
    try {
      return !value.isRef() && value.fits(parameter.sort) &&
             evaluate(model, {}, constraint, {{parameter.name, value}}).truth();
    } catch (const Error&) {
      return false; // It spells a number with too many digits.
    }
  };
  if (const auto found = std::find_if(candidates.begin(), candidates.end(), fits); found != candidates.end()) {
    return *found;
  }
  if (!parameter.sort.is(Sort::Kind::String)) {
    return std::nullopt;
  }
  const Value text = shortestText(constraint, parameter.expr());
  return fits(text) ? std::optional(text) : std::nullopt;
}

Expr withoutDefinedParameters(const Rule& rule, Expr condition) {
  constexpr std::size_t mostAdded = 50'000;
  for (const Parameter& parameter : llvm::reverse(rule.parameters)) {
    if (!parameter.approximate.empty()) {
      continue;
    }
    std::vector<Expr> others = condition.conjuncts();
    const auto definition = llvm::find_if(others, [&](const Expr& each) { return defines(each, parameter); });
    if (definition == others.end()) {
      continue;
    }
    const Expr value = (*definition)[1];
    others.erase(definition);
    const Expr rest = allOf(std::move(others));
    const Expr read = parameter.expr();
    std::size_t uses = 0;
    rest.visit([&](const Expr& node) { uses += node == read ? 1 : 0; });
    if (uses * value.size() <= mostAdded) {
      condition = withVariable(rest, parameter.name, value);
    }
  }
  return condition;
}

} // namespace lowerc::ir

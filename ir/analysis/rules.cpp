#include "ir/analysis/rules.h"

#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::ir {

std::vector<Expr> sourcesOf(const Rule& rule) {
  std::vector<Expr> conditions;
  for (const Move& move : rule.moves) {
    if (move.from != none) {
      conditions.push_back(Expr::at(move.object, move.from));
    }
  }
  return conditions;
}

Expr canMove(const Rule& rule) {
  std::vector<Expr> conditions;
  for (const Move& move : rule.moves) {
    conditions.push_back(move.from != none ? Expr::at(move.object, move.from)
                                           : !equal(move.object, Expr::object(none, none)));
    for (const Move* earlier = rule.moves.data(); earlier != &move; ++earlier) {
      if (earlier->object.sort() == move.object.sort()) {
        conditions.push_back(!equal(earlier->object, move.object));
      }
    }
  }
  return allOf(conditions);
}

std::vector<Expr> conditionsOf(const Rule& rule) {
  std::vector<Expr> conditions = sourcesOf(rule);
  conditions.push_back(rule.guard);
  return conditions;
}

std::vector<Id> parametersIn(const Rule& rule, const Expr& expr) {
  std::set<Id> read;
  expr.visit([&](const Expr& node) {
    if (node.is(Op::Variable)) {
      read.insert(rule.findParameter(node.name()));
    }
  });
  read.erase(none);
  return {read.begin(), read.end()};
}

bool hasEffect(const Rule& rule, const std::function<bool(const Effect&)>& test) {
  bool found = false;
  forEachEffect(rule.effects, [&](const Effect& effect) { found = found || test(effect); });
  return found;
}

Expr startingValue(const Model& model, const Effect& creation, Id field) {
  const Effect* given = findOrNull(creation.body, [&](const Effect& each) { return each.field == field; });
  return given != nullptr ? given->value : Expr::constant(model.fields[field].initial, model.fields[field].sort);
}

} // namespace lowerc::ir

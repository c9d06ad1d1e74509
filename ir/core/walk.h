// Traversals that reach every expression of an entity, whether it is const or not.
#pragma once

#include "ir/core/model.h"

namespace lowerc::ir {

/// Calls `see` on each effect, nested ones included.
template <class Effects, class See>
void forEachEffect(Effects& effects, const See& see) {
  for (auto& effect : effects) {
    see(effect);
    forEachEffect(effect.body, see);
  }
}

template <class RuleType, class See>
void forEachRuleExpr(RuleType& rule, const See& see) {
  for (auto& move : rule.moves) {
    see(move.object);
  }
  see(rule.guard);
  forEachEffect(rule.effects, [&](auto& effect) {
    see(effect.object);
    see(effect.value);
  });
  for (auto& event : rule.events) {
    for (auto& argument : event.arguments) {
      see(argument);
    }
    see(event.condition);
  }
}

template <class MonitorType, class See>
void forEachMonitorExpr(MonitorType& monitor, const See& see) {
  see(monitor.condition);
  for (auto& edge : monitor.edges) {
    for (auto& argument : edge.arguments) {
      if (argument) {
        see(*argument);
      }
    }
    see(edge.guard);
  }
}

/// Everything outside rules that bears on a verdict, each with the place to blame.
template <class ModelType, class See>
void forEachSpecificationExpr(ModelType& model, const See& see) {
  see(model.initially, Place{});
  for (auto& condition : model.fairness) {
    see(condition, Place{});
  }
  for (auto& predicate : model.predicates) {
    see(predicate.body, predicate.origin.place);
  }
  for (auto& monitor : model.monitors) {
    forEachMonitorExpr(monitor, [&](auto& expr) { see(expr, monitor.origin.place); });
  }
  for (auto& query : model.queries) {
    see(query.formula, query.origin.place);
  }
}

/// Everything that bears on a verdict.
template <class ModelType, class See>
void forEachExpr(ModelType& model, const See& see) {
  for (auto& rule : model.rules) {
    forEachRuleExpr(rule, [&](auto& expr) { see(expr, rule.origin.place); });
  }
  forEachSpecificationExpr(model, see);
}

/// Calls `see` with each way to take one item from every list, until it returns false.
template <class Item, class See>
void forEachCombination(const std::vector<std::vector<Item>>& lists, const See& see) {
  std::vector<Item> combination;
  for (const auto& list : lists) {
    if (list.empty()) {
      return;
    }
    combination.push_back(list.front());
  }
  std::vector<std::size_t> positions(lists.size(), 0);
  while (see(combination)) {
    std::size_t index = lists.size();
    for (; index > 0 && ++positions[index - 1] == lists[index - 1].size(); --index) {
      positions[index - 1] = 0;
      combination[index - 1] = lists[index - 1].front();
    }
    if (index == 0) {
      return;
    }
    combination[index - 1] = lists[index - 1][positions[index - 1]];
  }
}

} // namespace lowerc::ir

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

template <class See>
void forEachAtom(const Formula& formula, const See& see) {
  formula.visit([&](const Formula& part) {
    if (part.isAtom()) {
      see(part.condition());
    }
  });
}

template <class See>
void forEachAtom(Formula& formula, const See& see) {
  formula = formula.mapAtoms([&](Expr condition) {
    see(condition);
    return condition;
  });
}

/// The query's formula and its own fairness conditions.
template <class QueryType, class See>
void forEachFormula(QueryType& query, const See& see) {
  using Claim = std::conditional_t<std::is_const_v<QueryType>, const FairFormula, FairFormula>;
  match(
      query.claim,
      [&](Claim& claim) {
        see(claim.formula);
        for (auto& condition : claim.conditions) {
          see(condition);
        }
      },
      [](MonitorClaim) {}, [](DeadlockFreedom) {});
}

template <class QueryType, class See>
void forEachQueryExpr(QueryType& query, const See& see) {
  forEachFormula(query, [&](auto& formula) { forEachAtom(formula, see); });
}

/// Everything outside rules that bears on a verdict, each with the place to blame.
template <class ModelType, class See>
void forEachSpecificationExpr(ModelType& model, const See& see) {
  see(model.initially, Place{});
  for (auto& condition : model.fairness) {
    forEachAtom(condition, [&](auto& expr) { see(expr, Place{}); });
  }
  for (auto& predicate : model.predicates) {
    see(predicate.body, predicate.origin.place);
  }
  for (auto& monitor : model.monitors) {
    forEachMonitorExpr(monitor, [&](auto& expr) { see(expr, monitor.origin.place); });
  }
  for (auto& query : model.queries) {
    forEachQueryExpr(query, [&](auto& expr) { see(expr, query.origin.place); });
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

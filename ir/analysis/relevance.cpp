#include "ir/analysis/relevance.h"

#include "ir/core/walk.h"
#include "ir/semantics/views.h"

#include <algorithm>
#include <set>

namespace lowerc::ir {

bool mayBeOutOfRange(const Sort& target, const Expr& value) {
  if (!target.is(Sort::Kind::Range)) {
    return false;
  }
  return value.isConstant() ? !value.value().fits(target) : value.sort() != target;
}

std::vector<Id> fieldsKnownOf(const Model& model) {
  std::vector<Id> fields;
  for (const Id agent : Observation(model).viewers()) {
    llvm::append_range(fields, fieldsObservedBy(model, agent));
  }
  return fields;
}

Relevance::Relevance(const Model& model)
    : model_(model), observation_(model), fields_(model.fields.size()), standIns_(model.rules.size()) {
  std::vector<std::vector<std::pair<Id, Expr>>> assignments(model.fields.size());
  for (Id id = 0; id < countOf(model.rules); ++id) {
    for (Id parameter = 0; parameter < countOf(model.rules[id].parameters); ++parameter) {
      standIns_[id].push_back(findStandIn(model, model.rules[id], parameter));
    }
    needWhatDecides(id);
    forEachEffect(model.rules[id].effects, [&](const Effect& effect) {
      if (effect.kind == Effect::Kind::Assign) {
        assignments[effect.field].emplace_back(id, effect.object);
        assignments[effect.field].emplace_back(id, effect.value);
      }
    });
  }
  forEachSpecificationExpr(model, [&](const Expr& expr, const Place& /*place*/) { need(expr, none); });
  for (const Id field : fieldsKnownOf(model)) {
    need(field);
  }
  while (!pending_.empty()) {
    const Id field = pending_.back();
    pending_.pop_back();
    for (const auto& [rule, expr] : assignments[field]) {
      need(expr, rule);
    }
  }
}

void Relevance::needWhatDecides(Id id) {
  const Rule& rule = model_.rules[id];
  for (const Expr& conjunct : rule.guard.conjuncts()) {
    // A real choice can be made to meet its constraint, but an unknown value may not.
    if (const Id only = constrainedParameter(rule, conjunct);
        only == none || !rule.parameters[only].approximate.empty()) {
      need(conjunct, id);
    }
  }
  for (const Move& move : rule.moves) {
    need(move.object, id);
  }
  forEachEffect(rule.effects, [&](const Effect& effect) {
    if (effect.kind != Effect::Kind::Assign) {
      need(effect.object, id);
      need(effect.value, id);
    } else if (mayBeOutOfRange(model_.fields[effect.field].sort, effect.value)) {
      need(effect.field);
    }
  });
  for (const Event& event : rule.events) {
    if (observation_.watches(event)) {
      need(event.condition, id);
      for (const Expr& argument : event.arguments) {
        need(argument, id);
      }
    }
  }
}

void Relevance::need(Id field) {
  if (!fields_[field]) {
    fields_[field] = true;
    pending_.push_back(field);
  }
}

void Relevance::need(const Expr& expr, Id rule) {
  expr.visit([&](const Expr& node) {
    if (node.is(Op::Field)) {
      need(node.id());
    } else if (node.is(Op::Variable) && rule != none) {
      if (const Id parameter = model_.rules[rule].findParameter(node.name()); parameter != none) {
        standIns_[rule][parameter].reset();
      }
    }
  });
}

const Approximation& Relevance::approximationOf(Id rule) const {
  const std::vector<Parameter>& parameters = model_.rules[rule].parameters;
  for (Id index = 0; index < countOf(parameters); ++index) {
    if (ofParameter(rule, index) && !parameters[index].approximate.empty()) {
      return parameters[index].approximate;
    }
  }
  return model_.rules[rule].approximate;
}

} // namespace lowerc::ir

// Steensgaard's unification, for the few fields that hold fresh names.
#include "ir/analysis/fresh_names.h"

#include "ir/analysis/subterms.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace lowerc::ir {

namespace {

bool mayGiveStatic(const Expr& reference) {
  if (reference.is(Op::IfThenElse)) {
    return mayGiveStatic(reference[1]) || mayGiveStatic(reference[2]);
  }
  return reference.isConstant() && reference.value().object() != none;
}

} // namespace

FreshNames::FreshNames(const Model& model) : model_(model) {
  findClasses();
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    for (const Effect& effect : model.rules[rule].effects) {
      if (effect.kind == Effect::Kind::New && classes_.contains(effect.owner)) {
        creations_.emplace(std::pair(rule, effect.name), countOf(model.fields) + countOf(creations_));
      }
    }
  }
  parents_.resize(model.fields.size() + creations_.size());
  std::iota(parents_.begin(), parents_.end(), 0);
  std::vector<Id> givenStatic;
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    forEachEffect(model.rules[rule].effects, [&](const Effect& effect) {
      if (effect.kind != Effect::Kind::Assign || !isFresh(model.fields[effect.field].sort)) {
        return;
      }
      for (const Id family : familiesOf(effect.value, rule)) {
        parents_[leaderOf(family)] = leaderOf(effect.field);
      }
      if (mayGiveStatic(effect.value)) {
        givenStatic.push_back(effect.field);
      }
    });
  }
  for (Id id = 0; id < countOf(model.fields); ++id) {
    const Field& field = model.fields[id];
    if (isFresh(field.sort) && field.initial.object() != none) {
      givenStatic.push_back(id);
    }
  }
  for (const Object& object : model.objects) {
    llvm::append_range(givenStatic, llvm::make_first_range(object.values));
  }
  for (const Id field : givenStatic) {
    holdsStatic_.insert(leaderOf(field));
  }
}

void FreshNames::findClasses() {
  std::set<Id> unfit;
  for (const Rule& rule : model_.rules) {
    forEachEffect(rule.effects, [&](const Effect& effect) {
      if (effect.kind == Effect::Kind::New) {
        classes_.insert(effect.owner);
      } else if (effect.kind != Effect::Kind::Assign) {
        unfit.insert(effect.kind == Effect::Kind::Delete ? effect.object.sort().id : effect.owner);
      }
    });
    for (const Parameter& parameter : rule.parameters) {
      unfit.insert(parameter.sort.is(Sort::Kind::Ref) ? parameter.sort.id : none);
    }
  }
  if (classes_.empty()) {
    return;
  }
  for (const Field& field : model_.fields) {
    unfit.insert(field.arbitrary && field.sort.is(Sort::Kind::Ref) ? field.sort.id : none);
  }
  forEachSubterm(model_, [&](const Expr& node) {
    if (isQuantifier(node.op())) {
      unfit.insert(node.id());
    }
  });
  std::erase_if(classes_, [&](Id owner) {
    return unfit.contains(owner) || !model_.classes[owner].fields.empty() || !model_.classes[owner].locations.empty();
  });
}

Id FreshNames::leaderOf(Id node) const {
  while (parents_[node] != node) {
    node = parents_[node] = parents_[parents_[node]];
  }
  return node;
}

std::set<Id> FreshNames::familiesOf(const Expr& reference, Id rule) const {
  if (reference.is(Op::IfThenElse)) {
    std::set<Id> families = familiesOf(reference[1], rule);
    families.merge(familiesOf(reference[2], rule));
    return families;
  }
  if (reference.isConstant()) {
    return {};
  }
  return {leaderOf(reference.is(Op::Field) ? reference.id() : creations_.at({rule, reference.name()}))};
}

std::vector<Id> FreshNames::fieldsOf(Id family) const {
  return filterToVector(idsOf(model_.fields), [&](Id field) { return leaderOf(field) == family; });
}

} // namespace lowerc::ir

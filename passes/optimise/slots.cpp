#include "passes/optimise/slots.h"

#include "ir/analysis/relevance.h"
#include "ir/analysis/rules.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

namespace lowerc::passes {

using namespace ir;

Slots::Slots(const Model& model, WorkBudget& budget)
    : model_(model), budget_(budget), objects_(model.fields.size() + model.classes.size(), none) {
  const std::vector<Id> soleObjects = soleObjectsOf(model);
  for (Id slot = 0; slot < count(); ++slot) {
    objects_[slot] = soleObjects[ownerOf(slot)];
  }
  forEachSubterm(model, [&](const Expr& node) {
    if (of(node) != none) {
      noteAccess(of(node), node[0]);
    }
  });
  for (const Rule& rule : model.rules) {
    for (const Move& move : rule.moves) {
      noteAccess(of(move), move.object);
    }
    for (const Effect& effect : rule.effects) {
      if (effect.kind == Effect::Kind::Assign) {
        noteAccess(effect.field, effect.object);
      }
      forEachEffect(effect.body, [&](const Effect& inner) {
        if (inner.kind == Effect::Kind::Assign) {
          objects_[inner.field] = none;
        }
      });
    }
  }
  for (const Predicate& predicate : model.predicates) {
    readByPredicate_.push_back(readBy(predicate.body));
  }
}

void Slots::noteAccess(Id slot, const Expr& object) {
  if (namedObject(object) == none) {
    objects_[slot] = none;
  }
}

Id Slots::of(const Expr& node) const {
  return node.is(Op::Field) ? node.id() : node.is(Op::At) ? locationOf(node[0].sort().id) : none;
}

std::set<Id> Slots::readBy(const Expr& expr) const {
  std::set<Id> slots;
  expr.visit([&](const Expr& node) {
    budget_.spend(cost::read);
    if (node.is(Op::Predicate)) {
      budget_.spend(readByPredicate_[node.id()].size() * cost::make);
      slots.insert(readByPredicate_[node.id()].begin(), readByPredicate_[node.id()].end());
    } else if (of(node) != none) {
      slots.insert(of(node));
    }
  });
  return slots;
}

std::set<Id> Slots::writtenBy(const Rule& rule) const {
  std::set<Id> slots;
  for (const Move& move : rule.moves) {
    slots.insert(of(move));
  }
  forEachEffect(rule.effects, [&](const Effect& effect) {
    if (effect.kind == Effect::Kind::Assign) {
      slots.insert(effect.field);
    }
  });
  budget_.spend(slots.size() * cost::insert);
  return slots;
}

Id Slots::codeCount(Id slot) const {
  constexpr std::int64_t widestRange = 1'000'000;
  if (isLocation(slot)) {
    return countOf(model_.classes[ownerOf(slot)].locations);
  }
  const Sort& sort = model_.fields[slot].sort;
  switch (sort.kind) {
  case Sort::Kind::Bool:
    return 2;
  case Sort::Kind::Enum:
    return countOf(model_.enumerations[sort.id].members);
  case Sort::Kind::Range:
    return Number(sort.high) - sort.low < widestRange ? static_cast<Id>(sort.high - sort.low + 1) : 0;
  default:
    return 0;
  }
}

Id Slots::codeOf(Id field, const Expr& value) const {
  const Sort& sort = model_.fields[field].sort;
  if (!value.isConstant() || codeCount(field) == 0 || !value.value().fits(sort)) {
    return none;
  }
  if (sort.is(Sort::Kind::Range)) {
    return static_cast<Id>(value.value().number().toInt64().value_or(0) - sort.low);
  }
  return sort.is(Sort::Kind::Enum) ? value.value().member().index : static_cast<Id>(value.isTrue());
}

Expr Slots::valueOf(const Setting& setting) const {
  const Sort& sort = model_.fields[setting.slot].sort;
  if (sort.is(Sort::Kind::Range)) {
    return Expr::number(sort.low + setting.code);
  }
  return sort.is(Sort::Kind::Enum) ? Expr::constant(EnumMember{sort.id, setting.code})
                                   : Expr::boolean(setting.code != 0);
}

Id Slots::initialCode(Id slot) const {
  if (isLocation(slot)) {
    return model_.objects[objects_[slot]].location;
  }
  const std::optional<Value> value = model_.initialValue(cellOf(slot));
  return value ? codeOf(slot, Expr::constant(*value)) : none;
}

Expr Slots::testOf(const Setting& setting) const {
  return isLocation(setting.slot) ? Expr::at(model_.objectExpr(objects_[setting.slot]), setting.code)
                                  : equal(model_.read(cellOf(setting.slot)), valueOf(setting));
}

std::optional<Setting> Slots::settingOf(const Expr& test) const {
  const Expr& node = test.is(Op::Not) || test.is(Op::Equal) ? test[0] : test;
  const Id slot = of(node);
  if (slot == none || !isPlain(slot)) {
    return std::nullopt;
  }
  if (isLocation(slot)) {
    return test.is(Op::At) ? std::optional(Setting{slot, test.id()}) : std::nullopt;
  }
  const Id code = test.is(Op::Equal) ? codeOf(slot, test[1]) : static_cast<Id>(!test.is(Op::Not));
  return code == none ? std::nullopt : std::optional(Setting{slot, code});
}

Expr Slots::read(const Expr& node, const Setting& setting) const {
  return node.is(Op::At) ? Expr::boolean(node.id() == setting.code) : valueOf(setting);
}

Expr Slots::given(const Expr& expr, const Setting& setting) const {
  return expr.rewrite([&](const Expr& node) {
    budget_.spend(cost::insert);
    return of(node) == setting.slot ? read(node, setting) : node;
  });
}

bool alwaysFits(const Sort& sort, const Expr& value) {
  return value.is(Op::IfThenElse) ? alwaysFits(sort, value[1]) && alwaysFits(sort, value[2])
                                  : !mayBeOutOfRange(sort, value);
}

bool mayOverflow(const Model& model, const Rule& rule) {
  return hasEffect(rule, [&](const Effect& effect) {
    return effect.kind == Effect::Kind::Assign && !alwaysFits(model.fields[effect.field].sort, effect.value);
  });
}

std::vector<Id> soleObjectsOf(const Model& model) {
  std::vector<Id> soleObjects(model.classes.size(), none);
  std::vector<bool> isSeen(model.classes.size());
  for (Id object = 0; object < countOf(model.objects); ++object) {
    const Id owner = model.objects[object].owner;
    soleObjects[owner] = isSeen[owner] ? none : object;
    isSeen[owner] = true;
  }
  return soleObjects;
}

std::vector<std::vector<bool>> startingLocations(const Model& model) {
  auto isStart =
      mapToVector(model.classes, [](const Class& owner) { return std::vector<bool>(owner.locations.size()); });
  for (const Object& object : model.objects) {
    if (!isStart[object.owner].empty()) {
      isStart[object.owner][object.location] = true;
    }
  }
  return isStart;
}

} // namespace lowerc::passes

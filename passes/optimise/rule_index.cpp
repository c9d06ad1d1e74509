#include "ir/core/walk.h"
#include "passes/optimise/fusion.h"

namespace lowerc::passes {

using namespace ir;

const std::set<Id>& SettingIndex::operator[](const Setting& setting) const {
  static const std::set<Id> nothing;
  const auto found = ids_.find(setting);
  return found == ids_.end() ? nothing : found->second;
}

void SettingIndex::set(const Setting& setting, Id id, bool isListed) {
  if (isListed) {
    ids_[setting].insert(id);
  } else {
    ids_[setting].erase(id);
  }
}

void SettingIndex::setReads(const Slots& slots, const Expr& expr, Id id, bool isListed) {
  expr.visit([&](const Expr& node) {
    if (slots.of(node) != none) {
      set({slots.of(node), node.is(Op::At) ? node.id() : none}, id, isListed);
    }
  });
}

void RuleIndex::set(const Slots& slots, const Rule& rule, Id id, bool isListed) {
  const std::map<Id, Id> required = requirementsOf(slots, rule);
  for (const auto& [slot, code] : required) {
    requiring.set({slot, code}, id, isListed);
  }
  for (const Move& move : rule.moves) {
    giving.set({slots.of(move), move.to}, id, isListed);
  }
  for (const Effect& effect : rule.effects) {
    if (effect.kind == Effect::Kind::Assign) {
      giving.set({effect.field, slots.codeOf(effect.field, effect.value)}, id, isListed);
    }
  }
  forEachRuleExpr(rule, [&](const Expr& expr) { reading.setReads(slots, expr, id, isListed); });
  for (const Id slot : slots.writtenBy(rule)) {
    writing.set({slot, none}, id, isListed);
    if (!required.contains(slot)) {
      overwriting.set({slot, none}, id, isListed);
    }
  }
}

std::map<Id, Id> requirementsOf(const Slots& slots, const Rule& rule) {
  std::map<Id, Id> required;
  for (const Move& move : rule.moves) {
    if (move.from != none && slots.isPlain(slots.of(move))) {
      required.emplace(slots.of(move), move.from);
    }
  }
  for (const Expr& conjunct : rule.guard.conjuncts()) {
    if (const std::optional<Setting> setting = slots.settingOf(conjunct)) {
      required.emplace(setting->slot, setting->code);
    }
  }
  return required;
}

} // namespace lowerc::passes

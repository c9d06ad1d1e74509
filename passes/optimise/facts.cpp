// The pair relation over the slots of a model. One fixed point gives dead rules, constants at each location, and what
// may happen in parallel, with no notion of a thread.
#include "passes/optimise/facts.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

Facts::Facts(const Model& model, const Slots& slots, WorkBudget& budget)
    : model_(model), slots_(slots), budget_(budget), firstBit_(slots.count(), none),
      reached_(startingLocations(model)) {
  chooseTracked();
  start();
  if (solve()) {
    return;
  }
  firstBit_.assign(slots.count(), none);
  pairs_ = PairRelation(1);
  pairs_.start(States(1, true), 0, 1);
  tables_.clear();
  for (std::vector<bool>& locations : reached_) {
    locations.assign(locations.size(), true);
  }
}

void Facts::spendOnSets(std::size_t operations) const {
  constexpr std::size_t bitsPerUnit = 256;
  budget_.spend(operations * (cost::read + all().size() / bitsPerUnit));
}

/// Slots are taken a kind at a time, so that copies of one part of a model are treated alike.
void Facts::chooseTracked() {
  constexpr Id mostBits = 6000;
  constexpr Id fewValues = 16;
  constexpr Id mostValues = 256;
  // A counter would need a sweep for each of its values.
  std::vector<bool> isCounter(model_.fields.size());
  for (const Rule& rule : model_.rules) {
    for (const Effect& effect : rule.effects) {
      if (effect.kind == Effect::Kind::Assign && !alwaysFits(model_.fields[effect.field].sort, effect.value)) {
        isCounter[effect.field] = true;
      }
    }
  }
  std::vector<std::vector<Id>> kinds(3);
  for (Id slot = 0; slot < slots_.count(); ++slot) {
    const Id count = slots_.isPlain(slot) ? slots_.codeCount(slot) : 0;
    if (count > 0 && (slots_.isLocation(slot) || count <= (isCounter[slot] ? fewValues : mostValues))) {
      kinds[slots_.isLocation(slot) ? 0 : count <= fewValues ? 1 : 2].push_back(slot);
    }
  }
  Id bits = 1;
  for (const std::vector<Id>& kind : kinds) {
    Id needed = bits;
    for (const Id slot : kind) {
      needed += slots_.codeCount(slot);
    }
    if (needed <= mostBits) {
      for (const Id slot : kind) {
        firstBit_[slot] = bits;
        bits += slots_.codeCount(slot);
      }
    }
  }
  pairs_ = PairRelation(bits);
}

void Facts::start() {
  States initial(pairs_.size());
  initial.set(0);
  for (Id slot = 0; slot < slots_.count(); ++slot) {
    if (const Id code = isTracked(slot) ? slots_.initialCode(slot) : none; code != none) {
      initial.set(bitOf({slot, code}));
    } else if (isTracked(slot)) {
      initial.set(firstBit_[slot], endBitOf(slot));
    }
  }
  pairs_.start(initial, 0, 1);
  for (Id slot = 0; slot < slots_.count(); ++slot) {
    if (isTracked(slot)) {
      budget_.spend(cost::insert + cost::read);
      pairs_.start(initial, firstBit_[slot], endBitOf(slot));
    }
  }
}

/// Returns false if it takes more than half of the budget, so that the pass can still do what needs no facts.
bool Facts::solve() {
  const Work reserve = budget_.left() / 2;
  std::vector<States> known(model_.rules.size());
  for (bool hasGrown = true; hasGrown;) {
    hasGrown = false;
    for (Id id = 0; id < countOf(model_.rules); ++id) {
      if (budget_.left() < reserve) {
        return false;
      }
      const Rule& rule = model_.rules[id];
      States before = enabling(rule);
      // A conditional value can gain from a new pair, although the states stay the same.
      const auto isComputed = [](const Effect& effect) { return !effect.value.isConstant(); };
      if (!isEmpty(before) && (before != known[id] || llvm::any_of(rule.effects, isComputed))) {
        hasGrown = fire(rule, before) || hasGrown;
        known[id] = std::move(before);
      }
    }
  }
  return true;
}

bool Facts::fire(const Rule& rule, const States& before) {
  bool hasGrown = false;
  for (const Move& move : rule.moves) {
    std::vector<bool>& reached = reached_[move.object.sort().id];
    hasGrown = hasGrown || !reached[move.to];
    reached[move.to] = true;
  }
  const auto writes = writesOf(before, rule);
  States after = before;
  for (const auto& [slot, codes] : writes) {
    after.reset(firstBit_[slot], endBitOf(slot));
    for (const Id code : codes) {
      after.set(bitOf({slot, code}));
    }
  }
  for (const auto& [slot, codes] : writes) {
    for (const Id code : codes) {
      const Id added = pairs_.addValue(bitOf({slot, code}), firstBit_[slot], endBitOf(slot), after);
      spendOnSets(6);
      budget_.spend(added);
      hasGrown = hasGrown || added > 0;
    }
  }
  return hasGrown;
}

void Facts::letStandFor(const Setting& first, const Setting& second) {
  if (isTracked(first.slot)) {
    States others = pairs_.partnersOf(bitOf(second));
    spendOnSets(6);
    budget_.spend(pairs_.add(bitOf(first), others.reset(bitOf(second)).set(bitOf(first))));
  }
}

Facts::States Facts::where(States states, const Expr& condition, bool truth) const {
  spendOnSets(2);
  restrict(states, condition, truth);
  return states;
}

Facts::States Facts::readyFor(const Rule& rule) const {
  spendOnSets(4 + rule.moves.size());
  States states = all();
  for (const Move& move : rule.moves) {
    if (move.from != none) {
      restrictTo(states, {slots_.of(move), move.from});
    }
  }
  return states;
}

bool Facts::allows(const States& states, const Setting& setting) const {
  if (isTracked(setting.slot)) {
    return states.test(bitOf(setting));
  }
  return !isEmpty(states) && (!slots_.isLocation(setting.slot) || reached_[slots_.ownerOf(setting.slot)][setting.code]);
}

std::vector<Id> Facts::codesIn(const States& states, Id slot) const {
  std::vector<Id> codes;
  const Id end = endBitOf(slot);
  for (Id bit = states.find_first_in(firstBit_[slot], end); bit != none; bit = states.find_first_in(bit + 1, end)) {
    codes.push_back(bit - firstBit_[slot]);
  }
  budget_.spend(cost::insert + codes.size() * cost::read);
  return codes;
}

std::vector<std::pair<Id, std::vector<Id>>> Facts::writesOf(const States& states, const Rule& rule) const {
  std::vector<std::pair<Id, std::vector<Id>>> writes;
  for (const Move& move : rule.moves) {
    if (isTracked(slots_.of(move))) {
      writes.emplace_back(slots_.of(move), std::vector{move.to});
    }
  }
  for (const Effect& effect : rule.effects) {
    if (effect.kind == Effect::Kind::Assign && isTracked(effect.field)) {
      std::set<Id> codes;
      addCodes(states, effect.field, effect.value, codes);
      codes.erase(none);
      writes.emplace_back(effect.field, std::vector(codes.begin(), codes.end()));
    }
  }
  return writes;
}

void Facts::restrict(States& states, const Expr& condition, bool truth) const {
  if (isEmpty(states)) {
    return;
  }
  spendOnSets(2);
  if (condition.is(Op::Not)) {
    restrict(states, condition[0], !truth);
  } else if (condition.is(Op::Predicate)) {
    restrict(states, model_.predicates[condition.id()].body, truth);
  } else if (condition.is(Op::Implies)) {
    restrict(states, !condition[0] || condition[1], truth);
  } else if (condition.is(truth ? Op::And : Op::Or)) {
    for (const Expr& operand : condition.operands()) {
      restrict(states, operand, truth);
    }
  } else if (isConnective(condition.op())) {
    States either(states.size());
    for (const Expr& operand : condition.operands()) {
      either |= where(states, operand, truth);
    }
    states = std::move(either);
  } else if (condition.isConstant() && condition.isTrue() != truth) {
    states.reset();
  } else if (!condition.isConstant()) {
    restrictByLeaf(states, condition, truth);
  }
}

void Facts::restrictTo(States& states, const Setting& setting) const {
  if (!allows(states, setting)) {
    states.reset();
  } else if (isTracked(setting.slot)) {
    states &= pairs_.partnersOf(bitOf(setting));
  }
}

void Facts::restrictByLeaf(States& states, const Expr& leaf, bool truth) const {
  const std::optional<Setting> setting =
      leaf.is(Op::At) ? std::optional(Setting{slots_.of(leaf), leaf.id()}) : slots_.settingOf(leaf);
  if (setting && truth) {
    restrictTo(states, *setting);
    return;
  }
  Table* table = setting ? nullptr : &tableOf(leaf);
  const Id slot = setting ? setting->slot : table->slot;
  if (slot == none || !isTracked(slot)) {
    return;
  }
  States allowed(states.size());
  for (const Id code : codesIn(states, slot)) {
    if (setting ? code != setting->code : resultOf(leaf, *table, code) != Expr::boolean(!truth)) {
      spendOnSets(1);
      allowed |= pairs_.partnersOf(bitOf({slot, code}));
    }
  }
  states &= allowed;
}

/// A value that is out of range adds `none`.
void Facts::addCodes(const States& states, Id field, const Expr& value, std::set<Id>& codes) const {
  if (isEmpty(states)) {
    return;
  }
  budget_.spend(cost::insert);
  if (value.isConstant()) {
    codes.insert(slots_.codeOf(field, value));
  } else if (value.is(Op::IfThenElse)) {
    addCodes(where(states, value[0], true), field, value[1], codes);
    addCodes(where(states, value[0], false), field, value[2], codes);
  } else if (value.sort().is(Sort::Kind::Bool)) {
    addCodes(where(states, value, true), field, Expr::boolean(true), codes);
    addCodes(where(states, value, false), field, Expr::boolean(false), codes);
  } else if (Table& table = tableOf(value); table.slot == none) {
    budget_.spend(slots_.codeCount(field) * cost::insert);
    for (Id code = 0; code < slots_.codeCount(field); ++code) {
      codes.insert(code);
    }
  } else {
    for (const Id code : codesIn(states, table.slot)) {
      addCodes(states, field, resultOf(value, table, code), codes);
    }
  }
}

/// Only an expression that reads one field has a slot, so that no table leads to many more.
Facts::Table& Facts::tableOf(const Expr& expr) const {
  const auto [entry, isNew] = tables_.try_emplace(expr);
  if (isNew && !expr.contains([](const Expr& node) { return node.is(Op::Predicate); })) {
    const std::set<Id> read = slots_.readBy(expr);
    if (read.size() == 1 && isTracked(*read.begin()) && !slots_.isLocation(*read.begin())) {
      budget_.spend(slots_.codeCount(*read.begin()) * sizeof(std::optional<Expr>));
      entry->second.slot = *read.begin();
      entry->second.results.resize(slots_.codeCount(*read.begin()));
    }
  }
  return entry->second;
}

const Expr& Facts::resultOf(const Expr& expr, Table& table, Id code) const {
  std::optional<Expr>& result = table.results[code];
  return result ? *result : result.emplace(slots_.given(expr, {table.slot, code}));
}

} // namespace lowerc::passes

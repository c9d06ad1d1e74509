// Live variable reduction, after Bozga, Fernandez and Ghirvu. Threads share fields here, so liveness is kept for each
// value of each tracked slot: a field can be live in a state only if it is for all the values that the state has.
// A guard is taken to be read from left to right, and only as far as needed.
#include "ir/analysis/relevance.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "passes/common/size.h"
#include "passes/optimise/facts.h"
#include "passes/optimise/optimise.h"
#include "passes/optimise/retracing.h"

#include <llvm/ADT/STLExtras.h>

#include <climits>

namespace lowerc::passes {

using namespace ir;

namespace {

class Liveness {
public:
  using Fields = llvm::BitVector;

  Liveness(const Model& model, const Slots& slots, const Facts& facts, WorkBudget& budget)
      : model_(model), slots_(slots), facts_(facts), budget_(budget), readIn_(model.fields.size()) {
    budget.spend((2 * facts.all().size() + model.rules.size()) * model.fields.size() / CHAR_BIT);
    liveAt_.assign(facts.all().size(), Fields(model.fields.size()));
    for (const Rule& rule : model.rules) {
      addRule(rule);
    }
    for (Id field = 0; field < countOf(model.fields); ++field) {
      for (const unsigned bit : readIn_[field].set_bits()) {
        liveAt_[bit].set(field);
      }
    }
  }

  void solve() {
    for (bool hasGrown = true; hasGrown;) {
      hasGrown = false;
      for (const Flow& flow : llvm::reverse(flows_)) {
        const Fields passing = liveIn(flow.after).reset(flow.assigned);
        spendOnSets(2 + 2 * flow.replaced.size());
        for (const Id bit : flow.replaced) {
          hasGrown = hasGrown || passing.test(liveAt_[bit]);
          liveAt_[bit] |= passing;
        }
      }
    }
  }

  /// The fields that are dead after the rule, and that it assigns or that may have been live before.
  Fields dyingIn(Id rule) const {
    const Flow& flow = flows_[rule];
    return (liveIn(flow.before) |= flow.assigned).reset(liveIn(flow.after));
  }

private:
  /// For each slot that a rule reads or writes, the bits of its values.
  using Values = std::map<Id, std::vector<Id>>;
  struct Flow {
    Values before;
    Values after;
    /// The values that the step may replace.
    std::vector<Id> replaced;
    Fields assigned;
  };

  void spendOnSets(std::size_t operations) const {
    constexpr std::size_t fieldsPerUnit = 256;
    budget_.spend(operations * (cost::read + model_.fields.size() / fieldsPerUnit));
  }

  void noteReads(const Expr& expr, const Facts::States& states, std::set<Id>& touched) {
    for (const Id slot : slots_.readBy(expr)) {
      touched.insert(slot);
      if (!slots_.isLocation(slot)) {
        readIn_[slot] |= states;
      }
    }
  }

  std::vector<Id> bitsOf(Id slot, const std::vector<Id>& codes) const {
    return mapToVector(codes, [&](Id code) { return facts_.bitOf({slot, code}); });
  }

  void addRule(const Rule& rule) {
    std::set<Id> touched = slots_.writtenBy(rule);
    Facts::States states = facts_.readyFor(rule);
    for (const Expr& conjunct : rule.guard.conjuncts()) {
      noteReads(conjunct, states, touched);
      states = facts_.where(std::move(states), conjunct);
    }
    forEachRuleExpr(rule, [&](const Expr& expr) { noteReads(expr, states, touched); });
    Flow& flow = flows_.emplace_back(Flow{.assigned = Fields(model_.fields.size())});
    for (const Id slot : touched) {
      if (facts_.isTracked(slot)) {
        flow.before[slot] = bitsOf(slot, facts_.codesIn(states, slot));
      }
    }
    flow.after = flow.before;
    for (const auto& [slot, codes] : facts_.writesOf(states, rule)) {
      flow.after[slot] = bitsOf(slot, codes);
      llvm::append_range(flow.replaced, flow.before[slot]);
    }
    for (const Effect& effect : rule.effects) {
      if (effect.kind == Effect::Kind::Assign && slots_.isPlain(effect.field)) {
        flow.assigned.set(effect.field);
      }
    }
  }

  Fields liveIn(const Values& values) const {
    Fields live = liveAt_.front();
    for (const auto& [slot, bits] : values) {
      spendOnSets(2 + bits.size());
      Fields some(live.size());
      for (const Id bit : bits) {
        some |= liveAt_[bit];
      }
      live &= some;
    }
    return live;
  }

  const Model& model_;
  const Slots& slots_;
  const Facts& facts_;
  WorkBudget& budget_;
  std::vector<Flow> flows_;
  /// For each field, the states in which a rule reads it.
  std::vector<Facts::States> readIn_;
  /// For each bit of the facts, the fields that may be live in a state that has it.
  std::vector<Fields> liveAt_;
};

/// The plain fields that rules assign, and that no query can see.
Liveness::Fields resettableFields(const Model& model, const Slots& slots) {
  Liveness::Fields fields(slots.count());
  for (const Rule& rule : model.rules) {
    for (const Id slot : slots.writtenBy(rule)) {
      fields[slot] = slots.isPlain(slot);
    }
  }
  forEachSpecificationExpr(model, [&](const Expr& expr, const Place& /*place*/) {
    for (const Id slot : slots.readBy(expr)) {
      fields.reset(slot);
    }
  });
  for (const Id field : fieldsKnownOf(model)) {
    fields.reset(field);
  }
  fields.resize(model.fields.size());
  return fields;
}

/// Returns whether the rule has changed.
bool addReset(const Model& model, const Cell& cell, bool isAtStartBefore, Rule& rule) {
  const Field& field = model.fields[cell.field];
  const Expr start = Expr::constant(model.initialValue(cell).value_or(field.initial), field.sort);
  const auto assigned = llvm::find_if(rule.effects, [&](const Effect& effect) { return effect.field == cell.field; });
  if (assigned == rule.effects.end()) {
    if (!isAtStartBefore) {
      rule.effects.push_back(Effect::assign(model.read(cell), start));
    }
    return !isAtStartBefore;
  }
  if (!alwaysFits(field.sort, assigned->value) || assigned->value == start) {
    return false;
  }
  assigned->value = start;
  return true;
}

/// A model with so many parameters in one rule is never enumerated. To decision diagrams, a rule that resets a whole
/// message costs more than it saves, since there can be such a rule for each field.
std::size_t mostResetsPerRule(const Model& model) {
  constexpr std::size_t manyParameters = 20;
  constexpr std::size_t fewResets = 16;
  const auto isWide = [](const Rule& rule) { return rule.parameters.size() > manyParameters; };
  return llvm::any_of(model.rules, isWide) ? fewResets : model.fields.size();
}

} // namespace

Transformed resetDead(const Model& model) {
  WorkBudget budget = budgetFor(model);
  const Slots slots(model, budget);
  const Liveness::Fields resettable = resettableFields(model, slots);
  if (resettable.none()) {
    return {model};
  }
  const Facts facts(model, slots, budget);
  Liveness liveness(model, slots, facts, budget);
  liveness.solve();
  Transformed result{model};
  const std::size_t mostResets = mostResetsPerRule(model);
  bool hasChanged = false;
  for (Id id = 0; id < countOf(model.rules); ++id) {
    const Facts::States states = facts.enabling(model.rules[id]);
    if (Facts::isEmpty(states) || model.rules[id].marksBound()) {
      continue;
    }
    Liveness::Fields dying = liveness.dyingIn(id);
    dying &= resettable;
    // A rule that copies a message stays in proportion if it also resets one.
    if (dying.count() > mostResets + 2 * model.rules[id].effects.size()) {
      continue;
    }
    for (const Id field : dying.set_bits()) {
      budget.spend(sizeof(Effect) + result.model.rules[id].effects.size());
      const bool isAtStart =
          facts.isTracked(field) && facts.codesIn(states, field) == std::vector{slots.initialCode(field)};
      hasChanged = addReset(model, slots.cellOf(field), isAtStart, result.model.rules[id]) || hasChanged;
    }
  }
  if (hasChanged) {
    result.lift = [before = std::make_shared<const Model>(model)](const Trace& trace) {
      return trace.loopStart ? Retracing(*before, trace, &Retracing::fire).finish() : trace;
    };
  }
  return result;
}

} // namespace lowerc::passes

// Abstract interpretation over sets of values, after Cousot and Cousot. A first round ignores control. If some set
// keeps growing, a second round keeps sets for each location, so that a loop's condition bounds its counter; there a
// write also reaches every location that may be concurrent with it. Branches that compute on one field keep each other
// growing in both, so a third round applies the steps that are in no loop only as often as they can fire in all.
// Each round has a fixed amount of work, beyond which whatever is assigned may be any value.
#include "ir/analysis/rules.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "passes/abstract/data/control_net.h"
#include "passes/abstract/data/value_set.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace lowerc::passes {

using namespace ir;

namespace {

using Facts = std::vector<ValueSet>;
using Writes = std::vector<std::pair<Id, ValueSet>>;

bool isComputation(const Expr& node) {
  return isFunction(node.op()) && !node.is(Op::IfThenElse) && node.sort().isUnbounded();
}

class Solver {
public:
  /// A set that grows more than `patience` times becomes any value.
  Solver(const Model& model, ControlNet net, std::size_t patience)
      : model_(model), net_(std::move(net)), patience_(patience), slotOf_(model.fields.size(), none),
        readers_(net_.placeCount), cellsRead_(model.rules.size()), lastFirings_(model.rules.size()) {
    for (Id id = 0; id < countOf(model.fields); ++id) {
      if (model.fields[id].sort.isUnbounded()) {
        slotOf_[id] = append(anywhere_, startingValues(id));
        perPlace_.push_back(model.objectsOf(model.fields[id].owner).size() == 1);
      }
    }
    growth_.resize(anywhere_.size());
    globalReaders_.resize(anywhere_.size());
    facts_.assign(net_.placeCount, Facts(anywhere_.size()));
    reached_.resize(net_.placeCount);
    for (Id rule = 0; rule < countOf(model.rules); ++rule) {
      subscribe(rule);
    }
    for (const Id place : net_.initial) {
      arrive(place, anywhere_);
    }
  }

  /// No run fires the rules in `scarce` more than `waves` times together.
  std::vector<ValueSet> run(const std::set<Id>& scarce = {}, std::int64_t waves = 0) {
    for (std::int64_t wave = 0; wave <= waves; ++wave) {
      if (wave != 0) {
        for (const Id rule : scarce) {
          fire(rule);
        }
      }
      while (!pending_.empty()) {
        if (const Id rule = pending_.extract(pending_.begin()).value(); !scarce.contains(rule)) {
          fire(rule);
        }
      }
    }
    return mapToVector(slotOf_, [&](const Id slot) { return slot == none ? ValueSet::any() : anywhere_[slot]; });
  }

  bool gaveUp() const { return gaveUp_; }
  bool isSpent() const { return evaluations_ > mostEvaluations; }

private:
  /// Enough for a loop that counts to a thousand.
  static constexpr std::size_t mostEvaluations = 12'000'000;

  /// What a rule has made of the values of the fields that it reads.
  struct Firing {
    std::vector<ValueSet> read;
    bool isEnabled = false;
    /// The values for which the guard may hold.
    Writes assumed;
    Writes writes;
  };

  ValueSet startingValues(Id field) const {
    ValueSet values({model_.fields[field].initial});
    for (const Id object : model_.objectsOf(model_.fields[field].owner)) {
      const std::optional<Value> initial = model_.initialValue({object, field});
      values.add(initial ? ValueSet({*initial}) : ValueSet::any());
    }
    return values;
  }

  bool hasPlace(Id rule, const Expr& read) const {
    return !net_.transitions[rule].inputs.empty() && perPlace_[slotOf_[read.id()]] && read[0].isConstant();
  }

  void subscribe(Id rule) {
    pending_.insert(rule);
    for (const Id place : net_.transitions[rule].inputs) {
      readers_[place].push_back(rule);
    }
    const bool passesAllOn = net_.transitions[rule].inputs.empty() && !net_.transitions[rule].outputs.empty();
    for (std::size_t slot = 0; passesAllOn && slot < anywhere_.size(); ++slot) {
      globalReaders_[slot].push_back(rule);
    }
    forEachRuleExpr(model_.rules[rule], [&](const Expr& expr) {
      for (const Expr& cell : dataCellsIn(expr)) {
        if (!cell.is(Op::Field) || llvm::is_contained(cellsRead_[rule], cell)) {
          continue;
        }
        cellsRead_[rule].push_back(cell);
        if (!hasPlace(rule, cell)) {
          globalReaders_[slotOf_[cell.id()]].push_back(rule);
        }
      }
    });
  }

  bool grow(ValueSet& set, const ValueSet& more) {
    constexpr std::size_t mostWork = 20'000'000;
    if (!set.add(more)) {
      return false;
    }
    work_ += set.isAny() ? 0 : set.values().size();
    if (work_ > mostWork) {
      set = ValueSet::any();
    }
    return true;
  }

  void arrive(Id place, const Facts& facts) {
    bool changed = !reached_[place];
    reached_[place] = true;
    for (std::size_t slot = 0; slot < facts.size(); ++slot) {
      changed = grow(facts_[place][slot], facts[slot]) || changed;
    }
    if (changed) {
      pending_.insert(readers_[place].begin(), readers_[place].end());
    }
  }

  CellValues lookup(Id rule, const Facts& facts) const {
    return [this, rule, &facts](const Expr& cell) {
      if (cell.is(Op::Variable)) {
        return listedValues(model_.rules[rule], cell);
      }
      return (hasPlace(rule, cell) ? facts : anywhere_)[slotOf_[cell.id()]];
    };
  }

  ValueSet valuesOf(const Expr& expr, const CellValues& cells) {
    return isSpent() && !expr.isConstant() && !isDataCell(expr) ? ValueSet::any()
                                                                : possibleValues(model_, expr, cells, evaluations_);
  }

  /// The values of `expr` when `cell` is `value`.
  ValueSet given(const Expr& expr, const CellValues& others, const Expr& cell, const Value& value) {
    const ValueSet only({value});
    return valuesOf(expr, [&](const Expr& read) { return read == cell ? only : others(read); });
  }

  /// Keeps the values for which the guard may hold. Returns false if it cannot.
  bool assumeGuard(Id rule, Facts& facts, Writes& assumed) {
    const Expr& guard = model_.rules[rule].guard;
    const CellValues values = lookup(rule, facts);
    if (!valuesOf(guard, values).mayBe(Value(true))) {
      return false;
    }
    for (const Expr& cell : dataCellsIn(guard)) {
      if (cell.is(Op::Field) && hasPlace(rule, cell) && !values(cell).isAny()) {
        ValueSet& passed = passed_[{rule, cell.id()}];
        std::vector<Value> kept = values(cell).values();
        std::erase_if(kept, [&](const Value& value) {
          return !passed.mayBe(value) && !given(guard, values, cell, value).mayBe(Value(true));
        });
        facts[slotOf_[cell.id()]] = passed = ValueSet(std::move(kept));
        assumed.emplace_back(slotOf_[cell.id()], passed);
      }
    }
    return valuesOf(guard, values).mayBe(Value(true));
  }

  /// Takes a conditional's first cell one value at a time, so that `if n < 3 then n + 1 else 0` stays bounded. That is
  /// left out where each of many values would be paired with the many values of another cell. A conditional that only
  /// copies makes no new values, and so is worth fewer pairs.
  ValueSet assignedValues(const Expr& value, const CellValues& values) {
    const std::size_t mostPairs = value.contains(isComputation) ? 4 * ValueSet::capacity : 64;
    const std::vector<Expr> cells = dataCellsIn(value);
    const bool conditional = value.contains([](const Expr& node) { return node.is(Op::IfThenElse); });
    const ValueSet first = cells.empty() || !conditional ? ValueSet::any() : values(cells.front());
    const auto makesManyPairs = [&](const Expr& cell) {
      const ValueSet other = values(cell);
      return !other.isAny() && first.values().size() * other.values().size() > mostPairs;
    };
    if (first.isAny() || std::any_of(cells.begin() + 1, cells.end(), makesManyPairs)) {
      return valuesOf(value, values);
    }
    std::vector<Value> all;
    for (const Value& each : first.values()) {
      const ValueSet part = given(value, values, cells.front(), each);
      if (part.isAny()) {
        return part;
      }
      llvm::append_range(all, part.values());
    }
    return ValueSet(std::move(all));
  }

  std::optional<Facts> factsBefore(Id rule) {
    const std::vector<Id>& inputs = net_.transitions[rule].inputs;
    Facts facts = inputs.empty() ? anywhere_ : facts_[inputs.front()];
    for (const Id place : inputs) {
      if (!reached_[place]) {
        return std::nullopt;
      }
      for (std::size_t slot = 0; slot < facts.size(); ++slot) {
        facts[slot] = facts[slot].intersection(facts_[place][slot]);
      }
    }
    return facts;
  }

  /// Most visits to a rule only pass on what has changed in other fields, and so evaluate nothing.
  const Firing& firingOf(Id rule, const Facts& before) {
    std::vector<ValueSet> read = mapToVector(cellsRead_[rule], lookup(rule, before));
    std::optional<Firing>& last = lastFirings_[rule];
    if (last && last->read == read) {
      return *last;
    }
    Firing& firing = last.emplace(Firing{std::move(read)});
    Facts facts = before;
    firing.isEnabled = assumeGuard(rule, facts, firing.assumed);
    forEachEffect(model_.rules[rule].effects, [&](const Effect& effect) {
      if (firing.isEnabled && effect.kind == Effect::Kind::Assign && slotOf_[effect.field] != none) {
        firing.writes.emplace_back(slotOf_[effect.field], assignedValues(effect.value, lookup(rule, facts)));
      }
    });
    return firing;
  }

  void fire(Id id) {
    std::optional<Facts> before = factsBefore(id);
    if (!before) {
      return;
    }
    const Firing& firing = firingOf(id, *before);
    if (!firing.isEnabled) {
      return;
    }
    const Rule& rule = model_.rules[id];
    Facts after = std::move(*before);
    for (const auto& [slot, values] : firing.assumed) {
      after[slot] = values;
    }
    for (const Effect& effect : rule.effects) {
      if (effect.kind == Effect::Kind::Assign && slotOf_[effect.field] != none && effect.object.isConstant()) {
        after[slotOf_[effect.field]] = ValueSet();
      }
    }
    for (const auto& [slot, written] : firing.writes) {
      // Following a set further at single places would only count it up to its capacity.
      const ValueSet values = growth_[slot] > patience_ ? ValueSet::any() : written;
      after[slot].add(values);
      publish(id, slot, values);
    }
    for (const Id place : net_.transitions[id].outputs) {
      arrive(place, after);
    }
  }

  void publish(Id rule, Id slot, const ValueSet& values) {
    if (grow(anywhere_[slot], values)) {
      if (++growth_[slot] > patience_) {
        anywhere_[slot] = ValueSet::any();
      }
      // A set that has grown a few times and is now any value has more likely outgrown its capacity than met input.
      constexpr std::size_t fewGrowths = 4;
      gaveUp_ = gaveUp_ || (anywhere_[slot].isAny() && growth_[slot] > fewGrowths);
      pending_.insert(globalReaders_[slot].begin(), globalReaders_[slot].end());
    }
    for (const unsigned place : net_.transitions[rule].concurrent.set_bits()) {
      if (grow(facts_[place][slot], values)) {
        pending_.insert(readers_[place].begin(), readers_[place].end());
      }
    }
  }

  const Model& model_;
  ControlNet net_;
  std::size_t patience_;
  /// Where each field's set lies in `Facts`.
  std::vector<Id> slotOf_;
  /// Whether the field is one cell, which a write replaces.
  std::vector<bool> perPlace_;
  Facts anywhere_;
  std::vector<Facts> facts_;
  std::vector<bool> reached_;
  std::vector<std::vector<Id>> readers_;
  std::vector<std::vector<Id>> globalReaders_;
  std::vector<std::vector<Expr>> cellsRead_;
  std::vector<std::optional<Firing>> lastFirings_;
  std::vector<std::size_t> growth_;
  /// By rule and field, the values for which the guard may hold. Sets only grow, so these need no second test.
  std::map<std::pair<Id, Id>, ValueSet> passed_;
  /// In source order, which settles a loop before what follows it.
  std::set<Id> pending_;
  std::size_t work_ = 0;
  std::size_t evaluations_ = 0;
  bool gaveUp_ = false;
};

/// Visits the constants that may start, step or end a count. Those of a test that reads no data field do not.
void forEachLoopConstant(const Expr& expr, const std::function<void(const Value&)>& visit) {
  const auto isDataField = [](const Expr& node) { return node.is(Op::Field) && isDataCell(node); };
  if (expr.isConstant()) {
    visit(expr.value());
  } else if (!isComparison(expr.op()) || expr.contains(isDataField)) {
    for (const Expr& operand : expr.operands()) {
      forEachLoopConstant(operand, visit);
    }
  }
}

/// How far a loop that ends by itself can plausibly count. Waiting longer for one that input ends only wastes time.
std::size_t longestLoop(const Model& model) {
  constexpr std::int64_t slack = 64;
  std::int64_t largest = 0;
  const auto note = [&](const Value& value) {
    const bool isShort = value.isString() && value.string().size() < 20;
    const Value number = isShort ? Number::parse(value.string()).value_or(0) : value;
    const std::int64_t size = number.isNumber() ? number.number().abs().floor().toInt64().value_or(0) : 0;
    // No set can count up to a larger one.
    if (size <= static_cast<std::int64_t>(ValueSet::capacity)) {
      largest = std::max(largest, size);
    }
  };
  const std::vector<std::int64_t> firings = firingBounds(model);
  for (Id id = 0; id < countOf(model.rules); ++id) {
    const Rule& rule = model.rules[id];
    // A test that is made only once ends no loop.
    if (firings[id] > 1) {
      forEachLoopConstant(rule.guard, note);
    }
    forEachEffect(rule.effects, [&](const Effect& effect) {
      if (effect.kind == Effect::Kind::Assign && model.fields[effect.field].sort.isUnbounded()) {
        forEachLoopConstant(effect.value, note);
      }
    });
  }
  for (const Field& field : model.fields) {
    note(field.initial);
  }
  return std::min<std::size_t>(largest * largest + slack, ValueSet::capacity);
}

bool computes(const Model& model, const Rule& rule) {
  return hasEffect(rule, [&](const Effect& effect) {
    return effect.kind == Effect::Kind::Assign && model.fields[effect.field].sort.isUnbounded() &&
           effect.value.contains(isComputation);
  });
}

ControlNet withoutControl(const Model& model) {
  return {.transitions = std::vector<ControlNet::Transition>(model.rules.size())};
}

void narrow(std::vector<ValueSet>& values, const std::vector<ValueSet>& others) {
  for (std::size_t field = 0; field < values.size(); ++field) {
    values[field] = values[field].intersection(others[field]);
  }
}

void narrowByFirings(const Model& model, std::vector<ValueSet>& values) {
  constexpr std::int64_t mostWaves = 32;
  const std::vector<std::int64_t> bounds = firingBounds(model);
  std::set<Id> scarce;
  std::int64_t waves = 0;
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    if (bounds[rule] <= mostWaves && computes(model, model.rules[rule])) {
      scarce.insert(rule);
      waves += bounds[rule];
    }
  }
  if (scarce.empty() || waves > mostWaves) {
    return;
  }
  narrow(values, Solver(model, withoutControl(model), (waves + 1) * (waves + 1)).run(scarce, waves));
}

} // namespace

ValueSet listedValues(const Rule& rule, const Expr& parameter) {
  for (const Expr& conjunct : rule.guard.conjuncts()) {
    std::vector<Value> listed;
    const std::vector<Expr> options = conjunct.is(Op::Or) ? conjunct.operands() : std::vector{conjunct};
    for (const Expr& option : options) {
      if (option.is(Op::Equal) && option[0] == parameter && option[1].isConstant()) {
        listed.push_back(option[1].value());
      }
    }
    if (listed.size() == options.size()) {
      std::erase_if(listed, [&](const Value& value) { return !value.fits(parameter.sort()); });
      return ValueSet(std::move(listed));
    }
  }
  return ValueSet::any();
}

std::vector<ValueSet> analyseValues(const Model& model) {
  constexpr std::size_t patienceWithoutControl = 32;
  constexpr Id mostPlaces = 20'000;
  Solver coarse(model, withoutControl(model), patienceWithoutControl);
  std::vector<ValueSet> values = coarse.run();
  ControlNet net = controlNetOf(model);
  if (!coarse.gaveUp() || net.placeCount > mostPlaces) {
    return values;
  }
  findConcurrency(model, net);
  Solver located(model, std::move(net), longestLoop(model));
  const std::vector<ValueSet> withoutPlaces = std::exchange(values, located.run());
  if (located.isSpent()) {
    narrow(values, withoutPlaces);
  }
  if (located.gaveUp()) {
    narrowByFirings(model, values);
  }
  return values;
}

} // namespace lowerc::passes

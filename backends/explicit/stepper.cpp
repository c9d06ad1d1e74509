#include "backends/explicit/stepper.h"

#include <map>

namespace lowerc::backends {

using namespace ir;

namespace {

constexpr Word widestIndex = 0xFFFF;

/// Assigns the arbitrary variables one at a time, and abandons a branch once the initial condition is false.
class InitialStates {
public:
  InitialStates(const FlatModel& flat, const Layout& layout) : flat_(flat), layout_(layout), state_(layout.words()) {}

  void run(const std::function<bool(const Word*)>& see) {
    for (Id id = 0; id < countOf(flat_.variables()); ++id) {
      const Variable& variable = flat_.variables()[id];
      if (variable.initial) {
        layout_[id].store(state_.data(), codeOf(*variable.initial));
      } else {
        arbitrary_.emplace_back(id, flat_.grounding.valuesOf(id));
      }
    }
    choose(0, substitute(flat_.initially, flat_.grounding.initialValues()), see);
  }

private:
  bool choose(std::size_t index, const Expr& condition, const std::function<bool(const Word*)>& see) {
    if (condition.isFalse()) {
      return true;
    }
    if (index == arbitrary_.size()) {
      return see(state_.data());
    }
    const Id id = arbitrary_[index].first;
    const std::vector<Value>& values = arbitrary_[index].second;
    return std::all_of(values.begin(), values.end(), [&](const Value& value) {
      layout_[id].store(state_.data(), codeOf(value));
      return choose(index + 1, substitute(condition, {{id, Expr::constant(value, flat_.variables()[id].sort)}}), see);
    });
  }

  const FlatModel& flat_;
  const Layout& layout_;
  std::vector<Word> state_;
  std::vector<std::pair<Id, std::vector<Value>>> arbitrary_;
};

} // namespace

Stepper::Stepper(const FlatModel& flat, std::uint64_t widest) : flat_(flat), layout_(flat), program_(layout_) {
  std::map<Id, std::map<Word, std::vector<Compiled>>> filed;
  for (std::uint32_t id = 0; id < flat.transitions.size(); ++id) {
    if (flat.transitions[id].isOpen) {
      joint_.emplace_back(flat, id, layout_, program_, widest);
      continue;
    }
    Compiled compiled{id};
    const auto [variable, code] = compile(flat.transitions[id], compiled);
    filed[variable][variable == none ? 0 : code - layout_[variable].low].push_back(std::move(compiled));
  }
  for (auto& [variable, byValue] : filed) {
    Index index{variable == none ? Slot() : layout_[variable]};
    for (Word value = 0; value <= index.slot.mask + 1; ++value) {
      index.starts.push_back(transitions_.size());
      if (const auto found = byValue.find(value); found != byValue.end() && value <= index.slot.mask) {
        std::move(found->second.begin(), found->second.end(), std::back_inserter(transitions_));
      }
    }
    indexes_.push_back(std::move(index));
  }
  positions_.resize(flat.transitions.size());
  for (std::uint32_t position = 0; position < transitions_.size(); ++position) {
    positions_[transitions_[position].id] = position;
  }
}

void Stepper::forEachInitial(const std::function<bool(const Word*)>& see) const {
  InitialStates(flat_, layout_).run(see);
}

void Stepper::merge(std::vector<Pattern>& patterns, const Slot& slot, std::int64_t code) {
  auto pattern =
      std::find_if(patterns.begin(), patterns.end(), [&](const Pattern& each) { return each.word == slot.word; });
  if (pattern == patterns.end()) {
    pattern = patterns.insert(pattern, {slot.word, 0, 0});
  }
  pattern->mask |= slot.mask << slot.shift;
  pattern->bits |= slot.place(code);
}

std::pair<Id, std::int64_t> Stepper::compile(const Transition& transition, Compiled& compiled) {
  std::map<Id, std::int64_t> equalities;
  std::vector<Expr> rest;
  for (const Expr& conjunct : transition.guard.conjuncts()) {
    const auto equality = asEquality(conjunct);
    const Slot slot = equality ? layout_.slotOf(equality->first) : Slot();
    if (!equality || static_cast<Word>(equality->second - slot.low) > slot.mask ||
        !equalities.emplace(equality->first.id(), equality->second).second) {
      rest.push_back(conjunct);
    }
  }
  // Locations come first, since few objects have them and each is tested by many transitions.
  const auto merit = [&](Id variable) {
    return std::pair(flat_.variables()[variable].cell.field == none, layout_[variable].mask);
  };
  std::pair<Id, std::int64_t> key(none, 0);
  for (const auto& [variable, code] : equalities) {
    if (layout_[variable].mask <= widestIndex && (key.first == none || merit(variable) > merit(key.first))) {
      key = {variable, code};
    }
  }
  equalities.erase(key.first);
  for (const auto& [variable, code] : equalities) {
    merge(compiled.tests, layout_[variable], code);
  }
  compiled.guard = program_.compile(allOf(rest));
  compiled.inRange = program_.compile(transition.inRange);
  for (const auto& [variable, value] : transition.assignments) {
    if (value.isConstant()) {
      merge(compiled.constants, layout_[variable], codeOf(value.value()));
    } else {
      compiled.computed.push_back({layout_[variable], program_.compile(value)});
    }
  }
  return key;
}

} // namespace lowerc::backends

#include "backends/engines/explicit/states/stepper.h"

#include "ir/core/ranges.h"

#include <map>

namespace lowerc::backends {

using namespace ir;

namespace {

/// The variable and code that best tell when the guard may hold; the variable is `none` if there is none.
std::pair<Id, std::int64_t> filingOf(const Expr& guard, const FlatModel& flat, const Layout& layout) {
  // Locations come first, since few objects have them and each is tested by many transitions.
  const auto merit = [&](Id variable) {
    return std::pair(flat.variables()[variable].cell.field == none, layout[variable].mask);
  };
  std::pair<Id, std::int64_t> best(none, 0);
  for (const Expr& conjunct : guard.conjuncts()) {
    const auto equality = asEquality(conjunct);
    if (equality && (best.first == none || merit(equality->first.id()) > merit(best.first))) {
      best = {equality->first.id(), equality->second};
    }
  }
  return best;
}

} // namespace

Stepper::Stepper(const FlatModel& flat, std::uint64_t widest) : flat_(flat), layout_(flat), program_(layout_) {
  std::map<Id, std::map<std::int64_t, std::vector<std::uint32_t>>> filed;
  for (std::uint32_t id = 0; id < flat.transitions.size(); ++id) {
    const Transition& transition = flat.transitions[id];
    if (transition.isOpen) {
      joint_.emplace_back(flat, id, layout_, program_, widest);
      effects_.emplace_back();
      continue;
    }
    effects_.push_back(compile(transition));
    const auto [variable, code] = filingOf(transition.guard, flat, layout_);
    filed[variable][code].push_back(id);
  }
  // Guards that read the same variables stand together, which is what the sieve is fast on.
  std::vector<Expr> guards;
  for (const auto& [variable, byCode] : filed) {
    std::size_t most = 0;
    for (const auto& [code, ids] : byCode) {
      most = std::max(most, ids.size());
      for (const std::uint32_t id : ids) {
        guards.push_back(flat.transitions[id].guard);
        guarded_.push_back({id, program_.compile(flat.transitions[id].inRange)});
      }
    }
    mostEnabled_ += most;
  }
  guards_ = GuardIndex(guards, layout_, program_);
  if (layout_.words() <= Key::words) {
    shortEffects_ = mapToVector(effects_, shortened);
  }
}

void Stepper::forEachInitial(const std::function<bool(const Word*)>& see) const {
  std::vector<Word> state(layout_.words());
  std::vector<std::pair<Id, std::vector<Value>>> arbitrary;
  for (Id id = 0; id < countOf(flat_.variables()); ++id) {
    if (const std::optional<Value>& initial = flat_.variables()[id].initial) {
      layout_[id].store(state.data(), codeOf(*initial));
    } else {
      arbitrary.emplace_back(id, flat_.grounding.valuesOf(id));
    }
  }
  // Assigns the arbitrary variables one at a time, and abandons a branch once the initial condition is false.
  const auto choose = [&](const auto& self, std::size_t index, const Expr& condition) -> bool {
    if (condition.isFalse()) {
      return true;
    }
    if (index == arbitrary.size()) {
      return see(state.data());
    }
    const Id id = arbitrary[index].first;
    return llvm::all_of(arbitrary[index].second, [&](const Value& value) {
      layout_[id].store(state.data(), codeOf(value));
      return self(self, index + 1, substitute(condition, {{id, Expr::constant(value, flat_.variables()[id].sort)}}));
    });
  };
  choose(choose, 0, substitute(flat_.initially, flat_.grounding.initialValues()));
}

Stepper::Effect Stepper::compile(const Transition& transition) {
  Effect effect;
  for (const auto& [variable, value] : transition.assignments) {
    const Slot& slot = layout_[variable];
    effect.written |= slot.mask == 0 ? 0 : wordSetOf(slot.word);
    if (!value.isConstant()) {
      effect.computed.push_back({slot, program_.compile(value)});
      continue;
    }
    auto pattern = llvm::find_if(effect.constants, [&](const Pattern& each) { return each.word == slot.word; });
    if (pattern == effect.constants.end()) {
      pattern = effect.constants.insert(pattern, {slot.word, 0, 0});
    }
    pattern->mask |= slot.mask << slot.shift;
    pattern->bits |= slot.place(codeOf(value.value()));
  }
  return effect;
}

Stepper::ShortEffect Stepper::shortened(const Effect& effect) {
  std::array<Word, Key::words> assigned{};
  std::array<Word, Key::words> set{};
  for (const Pattern& constant : effect.constants) {
    assigned[constant.word] = constant.mask;
    set[constant.word] = constant.bits;
  }
  for (const Computed& computed : effect.computed) {
    assigned[computed.slot.word] |= computed.slot.mask << computed.slot.shift;
  }
  ShortEffect made{
      .kept = {~assigned[0], ~assigned[1]}, .set = {set[0], set[1]}, .hasMore = effect.computed.size() > 1};
  if (!effect.computed.empty()) {
    made.first = effect.computed.front();
  }
  return made;
}

} // namespace lowerc::backends

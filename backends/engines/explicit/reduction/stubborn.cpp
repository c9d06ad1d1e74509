// Valmari's stubborn sets, by his deletion algorithm. At first every enabled transition is held back. One after another
// is let go, and the circuit shows what the others might then come to do. A transition that could meet one of its
// conflicts there has to go too. What is still held in the end accords with all that can happen before it.
//
// Toward a goal, what is held must instead keep the goal out of reach: the strong stubborn sets of Schmidt, and of
// Wehrle and Helmert, which keep a shortest run.
#include "backends/engines/explicit/reduction/stubborn.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::reduction {

using namespace ir;

StubbornSets::StubbornSets(const System& system, const Circuit& circuit, const Conflicts& conflicts,
                           const Layout& layout, const std::vector<bool>& isSticky, Work perState, WorkBudget* payer)
    : system_(system), circuit_(circuit), conflicts_(conflicts), layout_(layout), isSticky_(isSticky),
      perState_(perState), payer_(payer), valuation_(system.domains.size()) {
  for (const Expr& test : llvm::make_second_range(circuit.tests)) {
    workOnTests_ += test.size();
  }
}

/// Begins the work on a state.
bool StubbornSets::hasChoice(Transitions& enabled) {
  budget_ = WorkBudget(perState_);
  if (enabled.size() <= 1) {
    return false;
  }
  budget_.charge(enabled.size());
  llvm::sort(enabled);
  return true;
}

/// One whose conflicts are not known is followed only where all are. Toward a goal, cycles do not matter.
bool StubbornSets::mayHold(std::uint32_t transition) const {
  return (mayReleaseAll_ || !isSticky_[transition]) && rivalsOf(transition).has_value();
}

std::vector<Id> StubbornSets::candidatesThatMustGo() const {
  return filterToVector(idsOf(candidates_), [&](Id id) { return !mayHold(candidates_[id].transition); });
}

void StubbornSets::select(const Word* state, Transitions& enabled) {
  if (!hasChoice(enabled)) {
    return;
  }
  mayReleaseAll_ = false;
  const auto isAlone = [&](std::uint32_t transition) {
    return !isSticky_[transition] && rivalsOf(transition) == std::vector<Id>() && !system_.cuts.contains(transition);
  };
  if (const auto alone = llvm::find_if(enabled, isAlone); alone != enabled.end()) {
    enabled = {*alone};
    return;
  }
  if (!start(state, enabled)) {
    return;
  }
  std::vector<Id> spent = candidatesThatMustGo();
  // No part of the first set is stubborn by itself, but another set may be smaller.
  constexpr int mostSets = 8;
  std::vector<Id> best;
  for (int sets = 0; sets < mostSets && best.size() != 1 && !budget_.isSpent() && release(spent); ++sets) {
    const Mark before = mark();
    spent = releaseAllThatCanGo();
    if (best.empty() || spent.size() < best.size()) {
      best = spent;
    }
    rollBack(before);
  }
  if (!best.empty()) {
    keep(best, enabled);
  }
}

void StubbornSets::selectToward(const std::vector<std::size_t>& watches, const Word* state, Transitions& enabled) {
  mayReleaseAll_ = true;
  if (!hasChoice(enabled) || !start(state, enabled)) {
    return;
  }
  for (const std::size_t watch : watches) {
    addThreat(circuit_.watches[watch], none);
  }
  if (release(candidatesThatMustGo())) {
    keep(releaseAllThatCanGo(), enabled);
  }
}

/// False if nothing can be held, or the budget is spent.
bool StubbornSets::start(const Word* state, const Transitions& enabled) {
  if (llvm::none_of(enabled, [&](std::uint32_t transition) { return mayHold(transition); })) {
    return false;
  }
  budget_.charge(circuit_.size() / 16 + workOnTests_);
  firstThreat_.resize(circuit_.size(), none);
  for (const Threat& threat : threats_) {
    firstThreat_[threat.gate] = none;
  }
  threats_.clear();
  candidates_.clear();
  released_.clear();
  opened_.clear();
  spread_ = 0;
  missing_ = circuit_.thresholds;
  for (const std::uint32_t transition : enabled) {
    ++missing_[circuit_.actions[transition]];
  }
  signal(circuit_.always);
  for (Id variable = 0; variable < countOf(valuation_); ++variable) {
    valuation_[variable] = layout_[variable].codeIn(state);
    if (!system_.domains.isWide(variable)) {
      signal(circuit_.factOf(variable, valuation_[variable]));
    }
  }
  for (const auto& [gate, condition] : circuit_.tests) {
    if (codeIn(condition, valuation_) != 0) {
      signal(gate);
    }
  }
  // The watches that hold already open here, before they are threats: the search has seen them.
  spread();
  for (const std::uint32_t transition : enabled) {
    const bool isCut = missing_[circuit_.actions[transition]] > 1;
    if (isCut) {
      --missing_[circuit_.actions[transition]];
      continue;
    }
    addCandidate(transition);
    if (budget_.isSpent()) {
      return false;
    }
  }
  return true;
}

void StubbornSets::addCandidate(std::uint32_t transition) {
  const Id candidate = append(candidates_, {transition});
  if (!mayHold(transition)) {
    return;
  }
  if (const std::optional<std::vector<Id>>& rivals = rivalsOf(transition)) {
    budget_.charge(rivals->size());
    for (const Id rival : *rivals) {
      // On the way to one watch, the others may be lost.
      if (!mayReleaseAll_ || rival < system_.transitions()) {
        addThreat(circuit_.actions[rival], candidate);
      }
    }
  }
}

void StubbornSets::addThreat(Gate gate, Id candidate) {
  firstThreat_[gate] = append(threats_, {gate, candidate, firstThreat_[gate]});
}

void StubbornSets::signal(Gate gate) {
  if (--missing_[gate] == 0) {
    opened_.push_back(gate);
  }
}

void StubbornSets::letGo(Id candidate) {
  candidates_[candidate].isHeld = false;
  released_.push_back(candidate);
  signal(circuit_.actions[candidates_[candidate].transition]);
}

/// False as soon as a gate opens that must not, or a transition has to go that must stay.
bool StubbornSets::spread() {
  while (spread_ < opened_.size()) {
    const Gate gate = opened_[spread_++];
    const std::span<const Gate> outputs = circuit_.outputsOf(gate);
    for (const Gate output : outputs) {
      signal(output);
    }
    budget_.charge(outputs.size() + 1);
    for (Id threat = firstThreat_[gate]; threat != none; threat = threats_[threat].next) {
      budget_.charge(1);
      const Id candidate = threats_[threat].candidate;
      if (candidate == none || candidates_[candidate].mustStay) {
        return false;
      }
      if (candidates_[candidate].isHeld) {
        letGo(candidate);
      }
    }
    if (!mayReleaseAll_ && !candidates_.empty() && released_.size() == candidates_.size()) {
      return false;
    }
  }
  return true;
}

void StubbornSets::rollBack(const Mark& mark) {
  for (; spread_ > mark.opened; --spread_) {
    for (const Gate output : circuit_.outputsOf(opened_[spread_ - 1])) {
      ++missing_[output];
    }
  }
  opened_.resize(mark.opened);
  for (; released_.size() > mark.released; released_.pop_back()) {
    Candidate& candidate = candidates_[released_.back()];
    candidate.isHeld = true;
    ++missing_[circuit_.actions[candidate.transition]];
  }
}

/// Changes nothing if it fails.
bool StubbornSets::release(std::span<const Id> candidates) {
  const Mark before = mark();
  for (const Id candidate : candidates) {
    letGo(candidate);
  }
  if (spread()) {
    return true;
  }
  rollBack(before);
  return false;
}

/// Returns the rest. It keeps to early transitions, so that a thread tends to run on and runs meet again.
std::vector<Id> StubbornSets::releaseAllThatCanGo() {
  std::vector<Id> held;
  for (Id id = countOf(candidates_) - 1; id >= 0; --id) {
    if (candidates_[id].isHeld && (budget_.isSpent() || !release({&id, 1}))) {
      candidates_[id].mustStay = true;
      held.push_back(id);
    }
  }
  for (const Id id : held) {
    candidates_[id].mustStay = false;
  }
  return held;
}

void StubbornSets::keep(const std::vector<Id>& candidates, Transitions& enabled) const {
  enabled.clear();
  for (const Id id : llvm::reverse(candidates)) {
    enabled.push_back(candidates_[id].transition);
  }
}

} // namespace lowerc::backends::reduction

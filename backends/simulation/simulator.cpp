#include "backends/simulation/simulator.h"

#include "backends/simulation/calendar.h"
#include "backends/simulation/solver.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <algorithm>

namespace lowerc::backends {

using namespace ir;

namespace {

/// Steps after which a rule that is passed over comes first, so that a busy loop starves no other branch.
constexpr std::size_t patience = 200;
/// For steps that the guard allows and an effect does not.
constexpr int mostTrialsOfRule = 64;

/// Taints are followed only through plain assignments. One that reaches any other effect taints the step.
Taint taintOfEffects(const Rule& rule, const Estimator& estimator) {
  const bool makesObjects = hasEffect(rule, &Effect::creates);
  Taint found;
  const auto consider = [&](const Expr& expr) {
    if (!found) {
      found = estimator.taintWithin(expr);
    }
  };
  for (const Effect& effect : rule.effects) {
    consider(effect.object);
    if (effect.kind != Effect::Kind::Assign || makesObjects) {
      consider(effect.value);
    }
    forEachEffect(effect.body, [&](const Effect& inner) {
      consider(inner.object);
      consider(inner.value);
    });
  }
  return found;
}

Taint boundOf(const Rule& rule) {
  return std::make_shared<const Reason>(Reason{"a bound is reached: " + rule.bound.reason, rule.origin.place, true});
}

} // namespace

Simulator::Simulator(const Model& model, const Settings& settings)
    : model_(model), settings_(settings), interpreter_(model), random_(settings.seed.value_or(0)),
      state_(chooseStart(model, random_)), now_(settings.start) {
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    rules_[roleOf(model.rules[rule])].push_back(rule);
  }
}

Simulator::Role Simulator::roleOf(const Rule& rule) const {
  if (rule.marksBound()) {
    return Role::Bound;
  }
  if (model_.emits(rule, EventRole::PartnerSend) || model_.emits(rule, EventRole::PartnerReply) ||
      model_.emits(rule, EventRole::PartnerSilence)) {
    return Role::Partner;
  }
  return model_.emits(rule, EventRole::Timeout) ? Role::Alarm : Role::Own;
}

bool Simulator::mayFire(Id id) const {
  const Rule& rule = model_.rules[id];
  for (const Move& move : rule.moves) {
    const auto object = state_.objects.find(namedObject(move.object));
    if (object != state_.objects.end() && move.from != none && object->second.location != move.from) {
      return false;
    }
  }
  static const Taint isOpen = taintedBy("", {});
  Estimator open = estimator();
  for (const Parameter& parameter : rule.parameters) {
    open.bind(parameter.name, {Value::defaultOf(parameter.sort), isOpen});
  }
  return !open.isCertainlyFalse(rule.guard);
}

std::vector<Id> Simulator::rulesThatMayFire(Role role) const {
  const std::vector<Id>* listed = lookupOrNull(rules_, role);
  return listed != nullptr ? filterToVector(*listed, [&](Id rule) { return mayFire(rule); }) : std::vector<Id>();
}

Taint Simulator::taintOfParameter(const Rule& rule, const Parameter& parameter) const {
  if (!parameter.approximate.empty()) {
    return taintedBy(parameter.approximate.reason, rule.origin.place);
  }
  return samples_.empty() ? taintedBy("the process leaves a value open", rule.origin.place) : nullptr;
}

Taint Simulator::taintOfStep(Id id) const {
  const Rule& rule = model_.rules[id];
  if (!rule.approximate.empty()) {
    return taintedBy(rule.approximate.reason, rule.origin.place);
  }
  Estimator open = estimator();
  for (const Parameter& parameter : rule.parameters) {
    open.bind(parameter.name, {Value::defaultOf(parameter.sort), taintOfParameter(rule, parameter)});
  }
  // A real choice may decide either way which of the taints matter.
  const auto isChosen = [&](const Parameter& parameter) { return !taintOfParameter(rule, parameter); };
  const Expr test = allOf(conditionsOf(rule));
  if (Taint found = llvm::any_of(rule.parameters, isChosen) ? open.taintWithin(test) : open.taint(test)) {
    return found;
  }
  const Estimate* timer = timerOf(id);
  return timer != nullptr && timer->taint ? timer->taint : taintOfEffects(rule, open);
}

std::optional<Choice> Simulator::findChoice(Id id) {
  const Rule& rule = model_.rules[id];
  const std::vector<Expr> conditions = conditionsOf(rule);
  Choice choice{{id}};
  std::vector<std::vector<Value>> candidates;
  for (Id index = 0; index < countOf(rule.parameters); ++index) {
    choice.taints.push_back(taintOfParameter(rule, rule.parameters[index]));
    candidates.push_back(candidatesFor(model_, state_, rule, index, conditions));
  }
  for (int attempt = 0; attempt < mostTrialsOfRule; ++attempt) {
    std::vector<std::vector<Value>> ordered = candidates;
    for (Id index = 0; index < countOf(ordered); ++index) {
      llvm::shuffle(ordered[index].begin(), ordered[index].end(), random_);
      if (!samples_.empty() && !samples_[id].arguments.empty() && rule.parameters[index].sort.isUnbounded()) {
        const std::vector<std::vector<Value>>& samples = samples_[id].arguments;
        ordered[index].insert(ordered[index].begin(), samples[random_() % samples.size()][index]);
      }
      if (rule.parameters[index].isLength) {
        // The guard mentions the greatest length, but no run gets through such a list.
        std::ranges::stable_partition(ordered[index], [](const Value& each) { return each.number() < INT32_MAX - 1; });
      }
    }
    const std::optional<std::vector<Value>> arguments = solve(model_, state_, rule, conditions, ordered);
    if (!arguments) {
      break;
    }
    choice.step = {id, *arguments};
    for (const std::vector<Id>& cases : interpreter_.allowedCases(state_, rule, *arguments)) {
      choice.step.choices.push_back(cases[random_() % cases.size()]);
    }
    if (interpreter_.fire(state_, choice.step)) {
      return choice;
    }
  }
  const std::optional<Outcome> solved = samples_.empty() ? std::nullopt : solvedOutcome(model_, state_, id, {});
  return solved ? std::optional(Choice{solved->step, choice.taints}) : std::nullopt;
}

void Simulator::take(const Choice& choice) {
  const Rule& rule = model_.rules[choice.step.rule];
  if (rule.marksBound()) {
    throw Undecided(boundOf(rule));
  }
  if (++steps_ > settings_.mostSteps) {
    throw Undecided(
        taintedBy("the run is longer than " + std::to_string(settings_.mostSteps) + " steps (--steps)", {}));
  }
  if (const std::optional<Stop> why = settings_.resources.whyOver()) {
    throw Undecided(taintedBy(why->reason, {}));
  }
  std::optional<Outcome> outcome = interpreter_.fire(state_, choice.step);
  if (!outcome) {
    throw Error(code::invalidModel, rule.origin.place, "the guard allows this step, but its effects do not");
  }
  TakenStep taken{std::exchange(state_, outcome->state), std::move(*outcome), choice.taints};
  const FieldTaints taintsBefore = taints_;
  Estimator before(model_, taken.before, taintsBefore);
  for (Id index = 0; index < countOf(rule.parameters); ++index) {
    before.bind(rule.parameters[index].name, {choice.step.arguments[index], choice.taints[index]});
  }
  const bool makesObjects = hasEffect(rule, &Effect::creates);
  for (const Occurrence& event : taken.outcome.events) {
    Happening& happening = taken.events.emplace_back(Happening{event.name});
    for (const auto& [expr, value] : llvm::zip(rule.events[event.index].arguments, event.arguments)) {
      happening.arguments.push_back({value, makesObjects ? before.taintWithin(expr) : before.taint(expr)});
    }
  }
  if (!makesObjects) {
    spreadTaints(rule, before);
  }
  setTimers(taken);
  readySince_.erase(choice.step.rule);
  for (const Watcher& watcher : watchers_) {
    watcher(taken);
  }
}

void Simulator::spreadTaints(const Rule& rule, const Estimator& before) {
  for (const Effect& effect : rule.effects) {
    if (effect.kind != Effect::Kind::Assign) {
      continue;
    }
    const Cell cell{before.value(effect.object).object(), effect.field};
    if (Taint taint = before.taint(effect.value)) {
      taints_[cell] = std::move(taint);
    } else {
      taints_.erase(cell);
    }
  }
}

void Simulator::setTimers(const TakenStep& taken) {
  for (const Happening& event : taken.events) {
    if (model_.roleOf(event.name) != EventRole::SetTimer || event.arguments.size() != 2 ||
        !event.arguments[1].value.isString()) {
      continue;
    }
    const auto& [text, taint] = event.arguments[1];
    const std::optional<Number> due = dueTime(now_, text.string());
    const Place& place = model_.rules[taken.outcome.step.rule].origin.place;
    timers_[event.arguments[0].value] = {
        due.value_or(now_),
        taint || due ? taint : taintedBy("the clock cannot show " + inQuotes(text.string()), place)};
  }
}

const Estimate* Simulator::timerOf(Id id) const {
  const Event* event = model_.findRole(model_.rules[id].events, EventRole::Timeout);
  if (event == nullptr || event->arguments.empty() || !event->arguments[0].isConstant()) {
    return nullptr;
  }
  return lookupOrNull(timers_, event->arguments[0].value());
}

Number Simulator::dueTimeOf(Id rule) const {
  const Estimate* timer = timerOf(rule);
  return timer == nullptr || timer->taint ? now_ : std::max(now_, timer->value.number());
}

std::optional<Number> Simulator::nextAlarm() const {
  std::optional<Number> next;
  for (const Role role : {Role::Alarm, Role::Bound}) {
    for (const Id rule : rulesThatMayFire(role)) {
      if (const Number due = dueTimeOf(rule); due > now_) {
        next = std::min(next.value_or(due), due);
      }
    }
  }
  return next;
}

std::vector<Id> Simulator::rulesDue(Role role, const Number& time) const {
  return filterToVector(rulesThatMayFire(role), [&](Id rule) { return dueTimeOf(rule) <= time; });
}

void Simulator::schedule(std::vector<Id>& rules) {
  if (settings_.seed) {
    llvm::shuffle(rules.begin(), rules.end(), random_);
    return;
  }
  std::erase_if(readySince_, [&](const auto& entry) { return !llvm::is_contained(rules, entry.first); });
  for (const Id rule : rules) {
    readySince_.try_emplace(rule, steps_);
  }
  std::stable_partition(rules.begin(), rules.end(), [&](Id rule) { return steps_ - readySince_[rule] > patience; });
}

std::vector<Id> Simulator::readyRules() const {
  std::vector<Id> rules = rulesThatMayFire(Role::Own);
  llvm::append_range(rules, rulesDue(Role::Alarm, now_));
  return rules;
}

bool Simulator::takeCertainStep() {
  std::vector<Id> rules = readyRules();
  schedule(rules);
  for (const Id rule : rules) {
    if (const std::optional<Choice> choice = taintOfStep(rule) ? std::nullopt : findChoice(rule)) {
      take(*choice);
      return true;
    }
  }
  return false;
}

Taint Simulator::taintOfRest() const {
  for (const Id rule : readyRules()) {
    if (Taint taint = taintOfStep(rule)) {
      return taint;
    }
  }
  const std::vector<Id> bounds = rulesDue(Role::Bound, now_);
  return bounds.empty() ? nullptr : boundOf(model_.rules[bounds.front()]);
}

bool Simulator::takeAnyOf(std::vector<Id> rules, Taint& firstTaint) {
  llvm::shuffle(rules.begin(), rules.end(), random_);
  for (const Id rule : rules) {
    if (const std::optional<Choice> choice = findChoice(rule)) {
      if (!firstTaint) {
        firstTaint = taintOfStep(rule);
      }
      advanceTo(dueTimeOf(rule));
      take(*choice);
      return true;
    }
  }
  return false;
}

bool Simulator::takeRandomStep(Taint& firstTaint) {
  std::vector<Id> rules = rulesThatMayFire(Role::Partner);
  std::vector<Id> ready = readyRules();
  if (!ready.empty()) {
    llvm::append_range(ready, rules);
    if (takeAnyOf(ready, firstTaint)) {
      return true;
    }
  }
  // Time passes only while the process is at rest.
  const Number next = nextAlarm().value_or(now_);
  llvm::append_range(rules, rulesDue(Role::Alarm, next));
  llvm::append_range(rules, rulesDue(Role::Bound, next));
  return takeAnyOf(rules, firstTaint);
}

void Simulator::runAtRandom() {
  samples_ = boundarySamples(model_);
  Taint taint;
  while (takeRandomStep(taint)) {
  }
  if (!taint) {
    taint = taintOfRest();
  }
  if (taint || !interpreter_.isStuck(state_)) {
    throw Undecided(taint ? taint : taintedBy("a further step may be possible, but no values were found for it", {}));
  }
}

} // namespace lowerc::backends

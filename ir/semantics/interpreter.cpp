#include "ir/semantics/interpreter.h"

#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/semantics/values.h"

#include <algorithm>
#include <set>

namespace lowerc::ir {
namespace {

Instance freshInstance(const Model& model, Id owner) {
  Instance instance{owner};
  for (const Id field : model.classes[owner].fields) {
    instance.fields[field] = model.fields[field].initial;
  }
  return instance;
}

/// Works out one step. All is read in the state before it, and written only at the end, which makes effects
/// simultaneous.
class Firing {
public:
  Firing(const Model& model, const State& before, const Step& step)
      : model_(model), rule_(model.rules[step.rule]), step_(step), before_(before) {}

  /// To be called once, before the others.
  bool isPossible() {
    return bindArguments() && value(rule_.guard).truth() && moveObjects() && performAll(rule_.effects);
  }

  std::vector<Occurrence> events() const {
    std::vector<Occurrence> all;
    for (Id index = 0; index < countOf(rule_.events); ++index) {
      const Event& event = rule_.events[index];
      if (!value(event.condition).truth()) {
        continue;
      }
      all.push_back({event.name, mapToVector(event.arguments, [&](const Expr& each) { return value(each); }), index});
    }
    return all;
  }

  /// Turns the state before the step, or a copy of it, into the state after it.
  void write(State& state) {
    bool mayDangle = !made_.empty() || !deleted_.empty();
    for (Instance& made : made_) {
      made.number = lowestFreeNumber(state, made.owner);
      state.objects.emplace(state.nextObject++, std::move(made));
    }
    for (const auto& [object, location] : locations_) {
      state.objects.at(object).location = location;
    }
    for (auto& [cell, assigned] : assignments_) {
      mayDangle = mayDangle || assigned.isRef();
      state.objects.at(cell.object).fields.at(cell.field) = std::move(assigned);
    }
    if (mayDangle) {
      removeDeleted(state);
    }
  }

private:
  Value value(const Expr& expr) const { return evaluate(model_, before_, expr, bindings_); }

  bool bindArguments() {
    for (std::size_t index = 0; index < rule_.parameters.size(); ++index) {
      const Sort& sort = rule_.parameters[index].sort;
      if (index >= step_.arguments.size() || !step_.arguments[index].fits(sort)) {
        return false;
      }
      if (sort.is(Sort::Kind::Ref)) {
        const auto object = before_.objects.find(step_.arguments[index].object());
        if (object == before_.objects.end() || object->second.owner != sort.id) {
          return false;
        }
      }
    }
    bindings_ = bindAll(rule_.parameters, step_.arguments);
    return true;
  }

  bool isSuspended(Id object) const {
    return llvm::any_of(before_.objects, [&](const auto& entry) { return entry.second.caller == object; });
  }

  bool moveObjects() {
    std::set<Id> moved;
    for (const Move& move : rule_.moves) {
      const Id object = value(move.object).object();
      if (object == none || !moved.insert(object).second || isSuspended(object) ||
          (move.from != none && before_.objects.at(object).location != move.from)) {
        return false;
      }
      locations_.emplace_back(object, move.to);
    }
    return true;
  }

  bool performAll(const std::vector<Effect>& effects) {
    return llvm::all_of(effects, [&](const Effect& effect) { return perform(effect); });
  }

  bool perform(const Effect& effect) {
    switch (effect.kind) {
    case Effect::Kind::Assign:
      return assign(effect);
    case Effect::Kind::New:
    case Effect::Kind::Call:
      return create(effect);
    case Effect::Kind::Delete:
      deleted_.insert(value(effect.object).object());
      return true;
    case Effect::Kind::ForAll:
      return forAll(effect);
    case Effect::Kind::Choose:
      return choose(effect);
    case Effect::Kind::Case:
      return value(effect.value).truth() && performAll(effect.body);
    case Effect::Kind::Return:
      break;
    }
    return resumeCaller(effect);
  }

  bool assign(const Effect& effect) {
    const Id object = value(effect.object).object();
    if (object == none) {
      return true;
    }
    const Value& assigned = assignments_.emplace_back(Cell{object, effect.field}, value(effect.value)).second;
    return assigned.fits(model_.fields[effect.field].sort);
  }

  static Id lowestFreeNumber(const State& state, Id owner) {
    std::vector<bool> isTaken(state.objects.size() + 2);
    for (const auto& [id, object] : state.objects) {
      if (object.owner == owner && object.number < countOf(isTaken)) {
        isTaken[object.number] = true;
      }
    }
    return static_cast<Id>(std::find(isTaken.begin() + 1, isTaken.end(), false) - isTaken.begin());
  }

  bool create(const Effect& effect) {
    Instance made = freshInstance(model_, effect.owner);
    if (effect.kind == Effect::Kind::Call) {
      made.caller = value(effect.object).object();
      made.exits = effect.exits;
    }
    bindings_.emplace_back(effect.name, ObjectRef{before_.nextObject + countOf(made_)});
    made_.push_back(std::move(made));
    return performAll(effect.body);
  }

  bool forAll(const Effect& effect) {
    bool possible = true;
    for (const auto& [id, object] : before_.objects) {
      if (object.owner == effect.owner) {
        bindings_.emplace_back(effect.name, ObjectRef{id});
        possible = possible && (!value(effect.value).truth() || performAll(effect.body));
        bindings_.pop_back();
      }
    }
    return possible;
  }

  bool choose(const Effect& effect) {
    const Id choice = nextChoice_ < step_.choices.size() ? step_.choices[nextChoice_] : none;
    ++nextChoice_;
    if (choice != none) {
      return choice < countOf(effect.body) && perform(effect.body[choice]);
    }
    return llvm::none_of(effect.body, [&](const Effect& option) { return value(option.value).truth(); });
  }

  /// Impossible through an exit that the caller does not list.
  bool resumeCaller(const Effect& effect) {
    const Id frame = value(effect.object).object();
    const Instance& instance = before_.objects.at(frame);
    deleted_.insert(frame);
    for (const auto& [exit, location] : instance.exits) {
      if (exit == effect.name) {
        locations_.emplace_back(instance.caller, location);
        return true;
      }
    }
    return instance.caller == none;
  }

  void removeDeleted(State& state) {
    deleted_.erase(none);
    // A frame is younger than its caller, so one sweep takes the whole stack of a deleted object.
    for (const auto& [id, object] : state.objects) {
      if (deleted_.contains(object.caller)) {
        deleted_.insert(id);
      }
    }
    std::erase_if(state.objects, [&](const auto& entry) { return deleted_.contains(entry.first); });
    for (auto& [id, object] : state.objects) {
      for (auto& [field, held] : object.fields) {
        if (held.isRef() && !state.objects.contains(held.object())) {
          held = ObjectRef{};
        }
      }
    }
  }

  const Model& model_;
  const Rule& rule_;
  const Step& step_;
  const State& before_;
  Bindings bindings_;
  /// What the step writes. Of two for one cell, the later counts.
  std::vector<std::pair<Id, Id>> locations_;
  std::vector<std::pair<Cell, Value>> assignments_;
  std::vector<Instance> made_;
  std::set<Id> deleted_;
  std::size_t nextChoice_ = 0;
};

bool hasUnboundedParameter(const Rule& rule) {
  return llvm::any_of(rule.parameters, [](const Parameter& parameter) { return parameter.sort.isUnbounded(); });
}

} // namespace

std::optional<State> Interpreter::start(const std::vector<std::pair<Cell, Value>>& values) const {
  State state;
  for (const Object& object : model_.objects) {
    Instance instance = freshInstance(model_, object.owner);
    instance.location = object.location;
    for (const auto& [field, value] : object.values) {
      instance.fields[field] = value;
    }
    state.objects.emplace(state.nextObject++, std::move(instance));
  }
  for (const auto& [cell, value] : values) {
    if (model_.initialValue(cell) || !value.fits(model_.fields[cell.field].sort)) {
      return std::nullopt;
    }
    state.objects.at(cell.object).fields.at(cell.field) = value;
  }
  return evaluate(model_, state, model_.initially).truth() ? std::optional(state) : std::nullopt;
}

std::vector<State> Interpreter::initialStates() const {
  std::vector<std::vector<std::pair<Cell, Value>>> options;
  for (Id object = 0; object < countOf(model_.objects); ++object) {
    for (const Cell& cell : model_.cellsOf(object)) {
      if (cell.field == none || model_.initialValue(cell)) {
        continue;
      }
      const Sort& sort = model_.fields[cell.field].sort;
      options.emplace_back();
      for (const Value& value : sort.isUnbounded() ? domain(sort, {}) : model_.valuesOf(sort)) {
        options.back().emplace_back(cell, value);
      }
      if (sort.is(Sort::Kind::Ref)) {
        options.back().emplace_back(cell, ObjectRef{});
      }
    }
  }
  std::vector<State> states;
  forEachCombination(options, [&](const auto& values) {
    if (std::optional<State> state = start(values)) {
      states.push_back(std::move(*state));
    }
    return true;
  });
  return states;
}

std::optional<Outcome> Interpreter::fire(const State& state, const Step& step) const {
  Firing firing(model_, state, step);
  if (!firing.isPossible()) {
    return std::nullopt;
  }
  Outcome outcome{step, state, firing.events()};
  firing.write(outcome.state);
  return outcome;
}

bool Interpreter::advance(State& state, const Step& step) const {
  Firing firing(model_, state, step);
  if (!firing.isPossible()) {
    return false;
  }
  firing.write(state);
  return true;
}

std::vector<Value> Interpreter::domain(const Sort& sort, const State& state) const {
  if (!sort.isUnbounded()) {
    return argumentValuesOf(model_, state, sort);
  }
  return filterToVector(samples_, [&](const Value& value) { return value.fits(sort); });
}

bool Interpreter::mightFire(const State& state, const Rule& rule) const {
  std::vector<Expr> conditions;
  for (const Move& move : rule.moves) {
    if (move.from != none) {
      conditions.push_back(Expr::at(move.object, move.from));
    }
  }
  llvm::append_range(conditions, rule.guard.conjuncts());
  const auto isParameter = [&](const Expr& node) {
    return node.is(Op::Variable) && rule.findParameter(node.name()) != none;
  };
  return llvm::all_of(conditions, [&](const Expr& condition) {
    return condition.contains(isParameter) || evaluate(model_, state, condition).truth();
  });
}

std::vector<std::vector<Value>> Interpreter::allowedArguments(const State& state, const Rule& rule) const {
  std::vector<std::vector<Value>> domains =
      mapToVector(rule.parameters, [&](const Parameter& parameter) { return domain(parameter.sort, state); });
  for (const Expr& conjunct : rule.guard.conjuncts()) {
    std::set<std::string> read;
    conjunct.visit([&](const Expr& node) {
      if (node.is(Op::Variable)) {
        read.insert(node.name());
      }
    });
    if (const Id only = read.size() == 1 ? rule.findParameter(*read.begin()) : none; only != none) {
      std::erase_if(domains[only], [&](const Value& value) {
        return !evaluate(model_, state, conjunct, {{rule.parameters[only].name, value}}).truth();
      });
    }
  }
  return domains;
}

std::vector<std::vector<Id>> Interpreter::allowedCases(const State& state, const Rule& rule,
                                                       const std::vector<Value>& arguments) const {
  std::vector<std::vector<Id>> cases = choicesOf(rule);
  // A case could name an object that the step makes.
  if (cases.empty() || llvm::any_of(rule.effects, std::mem_fn(&Effect::creates))) {
    return cases;
  }
  const Bindings bindings = bindAll(rule.parameters, arguments);
  auto options = cases.begin();
  for (const Effect& effect : rule.effects) {
    if (effect.kind == Effect::Kind::Choose) {
      std::erase_if(*options, [&](Id option) {
        return option == none || !evaluate(model_, state, effect.body[option].value, bindings).truth();
      });
      if (options->empty()) {
        options->push_back(none);
      }
      ++options;
    }
  }
  return cases;
}

void Interpreter::forEachCandidate(const State& state, Id rule, const std::function<bool(const Step&)>& see) const {
  if (!mightFire(state, model_.rules[rule])) {
    return;
  }
  bool goesOn = true;
  forEachCombination(allowedArguments(state, model_.rules[rule]), [&](const std::vector<Value>& arguments) {
    forEachCombination(allowedCases(state, model_.rules[rule], arguments), [&](const std::vector<Id>& choices) {
      goesOn = see({rule, arguments, choices});
      return goesOn;
    });
    return goesOn;
  });
}

std::vector<Outcome> Interpreter::successors(const State& state) const {
  std::vector<Outcome> outcomes;
  for (Id rule = 0; rule < countOf(model_.rules); ++rule) {
    forEachCandidate(state, rule, [&](const Step& step) {
      if (std::optional<Outcome> outcome = fire(state, step)) {
        outcomes.push_back(std::move(*outcome));
      }
      return true;
    });
  }
  return outcomes;
}

bool Interpreter::isStuck(const State& state) const {
  constexpr std::size_t mostJointActions = 1000;
  bool mayMove = false;
  for (Id rule = 0; rule < countOf(model_.rules) && !mayMove; ++rule) {
    if (hasUnboundedParameter(model_.rules[rule]) && mightFire(state, model_.rules[rule])) {
      return false;
    }
    std::size_t tried = 0;
    forEachCandidate(state, rule, [&](const Step& step) {
      mayMove = (model_.rules[rule].mayHalt && ++tried > mostJointActions) || fire(state, step);
      return !mayMove;
    });
  }
  return !mayMove;
}

bool Interpreter::isFinal(const State& state) const {
  return llvm::all_of(state.objects, [&](const auto& entry) {
    const std::vector<Location>& locations = model_.classes[entry.second.owner].locations;
    return locations.empty() || locations[entry.second.location].final;
  });
}

Id Interpreter::agentOf(const Step& step) const {
  const Rule& rule = model_.rules[step.rule];
  return rule.agentParameter == none ? rule.agent : model_.agentOf(step.arguments[rule.agentParameter].object());
}

} // namespace lowerc::ir

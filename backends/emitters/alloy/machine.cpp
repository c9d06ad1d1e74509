#include "backends/emitters/alloy/machine.h"

#include "backends/emitters/alloy/normaliser.h"
#include "backends/emitters/alloy/string_kinds.h"
#include "ir/analysis/subterms.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::alloy {

using namespace ir;

namespace {

class ActionMaker {
public:
  ActionMaker(Machine& machine, const Rule& rule) : machine_(machine), normalise_(machine), action_{&rule} {}

  Action run(const std::vector<Id>& choices) {
    const Rule& rule = *action_.rule;
    for (const Move& each : rule.moves) {
      move(each);
    }
    for (const Parameter& parameter : rule.parameters) {
      action_.parameters.push_back(normalise_.declare(parameter.name, parameter.sort));
      require(inRange(action_.parameters.back(), parameter.sort));
    }
    for (const Expr& conjunct : rule.guard.is(Op::And) ? groupTests(rule.guard) : std::vector{rule.guard}) {
      require(normalise_(conjunct), labelOf(conjunct));
    }
    std::size_t nextChoice = 0;
    for (const Effect& effect : rule.effects) {
      if (effect.kind == Effect::Kind::Choose) {
        choose(effect, choices[nextChoice++]);
      } else {
        perform(effect);
      }
    }
    for (const Event& event : rule.events) {
      const Expr condition = normalise_(event.condition);
      action_.events.push_back({event.name, mapToVector(event.arguments, std::ref(normalise_)), condition});
    }
    return std::move(action_);
  }

private:
  void require(const Expr& condition, const std::string& label = "") {
    if (!condition.isTrue()) {
      action_.conditions.push_back({condition, label});
    }
  }

  std::string labelOf(const Expr& conjunct) const {
    std::string label;
    conjunct.visit([&](const Expr& node) {
      if (node.is(Op::Field) && node[0].isConstant() &&
          !machine_.cells.contains({node[0].value().object(), node.id()})) {
        const Id element = machine_.model.fields[node.id()].origin.element;
        if (element != none) {
          label = machine_.model.outline[element].name;
        }
      }
    });
    return label;
  }

  void move(const Move& move) {
    if (namedObject(move.object) == none) {
      refuse("a move of an object that the rule does not name");
    }
    require(move.from == none ? Expr() : Expr::at(move.object, move.from));
    require(Expr::boolean(action_.moves.emplace(move.object.value().object(), move.to).second));
  }

  void choose(const Effect& effect, Id choice) {
    if (choice == none) {
      for (const Effect& option : effect.body) {
        require(!normalise_(option.value));
      }
      return;
    }
    require(normalise_(effect.body[choice].value));
    for (const Effect& inner : effect.body[choice].body) {
      perform(inner);
    }
  }

  Expr assigned(const Effect& effect) {
    Expr value = normalise_(effect.value);
    require(inRange(value, machine_.model.fields[effect.field].sort));
    return value;
  }

  void perform(const Effect& effect) {
    switch (effect.kind) {
    case Effect::Kind::Assign:
      if (namedObject(effect.object) == none) {
        refuse("an assignment to " + inQuotes(machine_.model.fields[effect.field].name) + " through a reference");
      }
      action_.updates[{effect.object.value().object(), effect.field}] = assigned(effect);
      return;
    case Effect::Kind::New:
      create(effect);
      return;
    case Effect::Kind::Delete:
      refuse("'delete', since its histories only grow");
    case Effect::Kind::ForAll:
      refuse("an effect on all objects of a class");
    default:
      refuse("calls");
    }
  }

  void create(const Effect& effect) {
    const Class& owner = machine_.model.classes[effect.owner];
    if (!owner.locations.empty() || !llvm::is_contained(machine_.histories, effect.owner)) {
      refuse("new objects of " + inQuotes(owner.name) + ", which has locations or static objects");
    }
    Action::Creation creation{normalise_.declare(effect.name, Sort::ref(effect.owner))};
    for (const Id field : owner.fields) {
      creation.values[field] = Expr::constant(machine_.model.fields[field].initial, machine_.model.fields[field].sort);
    }
    for (const Effect& assignment : effect.body) {
      creation.values[assignment.field] = assigned(assignment);
    }
    action_.made.push_back(std::move(creation));
  }

  Machine& machine_;
  Normaliser normalise_;
  Action action_;
};

void addActions(Machine& machine, const Rule& rule) {
  constexpr int mostCases = 1024;
  int cases = 0;
  forEachCombination(choicesOf(rule), [&](const std::vector<Id>& choices) {
    if (++cases > mostCases) {
      refuse("a rule with more than " + std::to_string(mostCases) + " combinations of cases");
    }
    (!rule.marksBound() ? machine.actions : machine.bounds).push_back(ActionMaker(machine, rule).run(choices));
    return true;
  });
}

void findCells(Machine& machine) {
  const Model& model = machine.model;
  for (const Rule& rule : model.rules) {
    forEachEffect(rule.effects, [&](const Effect& effect) {
      if (effect.kind == Effect::Kind::Assign && namedObject(effect.object) != none) {
        machine.cells.insert({effect.object.value().object(), effect.field});
      }
    });
  }
  for (Id object = 0; object < countOf(model.objects); ++object) {
    for (const Id field : model.classes[model.objects[object].owner].fields) {
      if (const Cell cell{object, field}; !model.initialValue(cell)) {
        machine.cells.insert(cell);
        machine.initially = machine.initially && inRange(model.read(cell), model.fields[field].sort);
      }
    }
  }
}

void refuseReferencesToStatics(const Machine& machine) {
  for (Id id = 0; id < countOf(machine.model.fields); ++id) {
    const Field& field = machine.model.fields[id];
    if (field.sort.is(Sort::Kind::Ref) && !llvm::is_contained(machine.histories, field.sort.id)) {
      locatedAt(field.origin.place, [&] { refuse(inQuotes(field.name) + ", which refers to a static object"); });
    }
  }
}

/// The heaviest run, judged by the locations of one object alone.
int heaviestRun(const Machine& machine, Id object, const std::vector<int>& weights) {
  constexpr int unreached = -1;
  std::vector<int> best(machine.model.classes[machine.model.objects[object].owner].locations.size(), unreached);
  best[machine.model.objects[object].location] = 0;
  for (int step = 0; step < machine.length; ++step) {
    const std::vector<int> before = best;
    const int anywhere = *std::max_element(before.begin(), before.end());
    int inPlace = 0;
    for (std::size_t index = 0; index < weights.size(); ++index) {
      const std::vector<Move>& moves = machine.actions[index].rule->moves;
      const auto move = llvm::find_if(moves, [&](const Move& each) { return each.object.value().object() == object; });
      if (move == moves.end()) {
        inPlace = std::max(inPlace, weights[index]);
      } else if (const int start = move->from == none ? anywhere : before[move->from]; start != unreached) {
        best[move->to] = std::max(best[move->to], start + weights[index]);
      }
    }
    for (std::size_t location = 0; location < best.size(); ++location) {
      best[location] = std::max(best[location], before[location] == unreached ? unreached : before[location] + inPlace);
    }
  }
  return *std::max_element(best.begin(), best.end());
}

} // namespace

int Machine::mostAlongRun(const std::function<int(const Action&)>& weight) const {
  const std::vector<int> weights = mapToVector(actions, weight);
  int most = 0;
  for (const int each : weights) {
    most = std::max(most, length * each);
  }
  for (const Id object : movers) {
    if (most > 0) {
      most = std::min(most, heaviestRun(*this, object, weights));
    }
  }
  return most;
}

int Machine::population(Id owner) const {
  return mostAlongRun([&](const Action& action) {
    return llvm::count_if(action.made, [&](const Action::Creation& made) { return made.object.sort().id == owner; });
  });
}

bool Machine::asksForStuck() const {
  return llvm::any_of(commands, [&](const Command& command) {
    return command.kind == Command::Kind::DeadlockFree ||
           (command.watcher != none && watchers[command.watcher].monitor->kind == Monitor::Kind::Accept);
  });
}

Machine machineOf(const Model& model, int length, Warnings& warnings) {
  Machine machine{model, length};
  machine.histories = filterToVector(idsOf(model.classes), [&](Id owner) { return model.objectsOf(owner).empty(); });
  machine.movers = filterToVector(
      idsOf(model.objects), [&](Id object) { return !model.classes[model.objects[object].owner].locations.empty(); });
  findCells(machine);
  for (const Rule& rule : model.rules) {
    locatedAt(rule.origin.place, [&] { addActions(machine, rule); });
  }
  refuseReferencesToStatics(machine);
  machine.initially = machine.initially && Normaliser(machine)(model.initially);
  addCommands(machine, warnings);
  return machine;
}

} // namespace lowerc::backends::alloy

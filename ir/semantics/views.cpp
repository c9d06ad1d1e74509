#include "ir/semantics/views.h"

#include "ir/core/walk.h"
#include "ir/logic/observation.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::ir {
namespace {

/// Such objects are only names, and there is no end to the numbers that an agent would see of them.
bool isNameSort(const Model& model, const Sort& sort) {
  return sort.is(Sort::Kind::Ref) && model.classes[sort.id].locations.empty() && model.classes[sort.id].fields.empty();
}

/// Lists what one agent sees of a state.
class ViewWriter {
public:
  ViewWriter(const Model& model, const State& state, Id agent) : model_(model), state_(state), agent_(agent) {}

  std::vector<Value> run() {
    const Agent& agent = model_.agents[agent_];
    for (Id owner = 0; agent.observesAll && owner < countOf(model_.classes); ++owner) {
      addClass({owner, model_.classes[owner].fields});
    }
    for (const ClassView& seen : agent.observesClasses) {
      addClass(seen);
    }
    for (const Cell& cell : agent.observes) {
      if (cell.field == none) {
        addLocation(cell.object);
      } else {
        add(evaluate(model_, state_, model_.read(cell)));
      }
    }
    return std::move(view_);
  }

private:
  void add(const Value& value) { view_.push_back(asSeen(model_, state_, value)); }

  void addLocation(Id object) {
    const auto found = state_.objects.find(object);
    const auto isItsFrame = [&](const auto& entry) { return entry.second.caller == object; };
    add(Number(found != state_.objects.end() ? found->second.location : none));
    add(Value(llvm::any_of(state_.objects, isItsFrame)));
  }

  void addCaller(const Instance& frame) {
    add(ObjectRef{frame.caller});
    if (frame.caller == none) {
      return;
    }
    const Instance& caller = state_.objects.at(frame.caller);
    const std::map<std::string, Id> exits(frame.exits.begin(), frame.exits.end());
    add(Number(caller.owner));
    add(Number(caller.location));
    add(Number(countOf(exits)));
    for (const auto& [exit, location] : exits) {
      add(exit);
      add(Number(location));
    }
  }

  void addClass(const ClassView& seen) {
    std::map<Value, Id> objects;
    for (const auto& [id, object] : state_.objects) {
      if (object.owner == seen.owner) {
        objects.emplace(asSeen(model_, state_, ObjectRef{id}), id);
      }
    }
    add(Number(countOf(objects)));
    const bool seesCallers = model_.agents[agent_].observesAll || seesCallersOf(model_, agent_, seen.owner);
    for (const Id id : llvm::make_second_range(objects)) {
      const Instance& object = state_.objects.at(id);
      add(ObjectRef{id});
      addLocation(id);
      for (const Id field : seen.fields) {
        add(object.fields.at(field));
      }
      if (seesCallers) {
        addCaller(object);
      }
    }
  }

  const Model& model_;
  const State& state_;
  Id agent_;
  std::vector<Value> view_;
};

} // namespace

bool asksAboutAgents(const Model& model) {
  const Observation observation(model);
  return observation.has(Aspect::Knowledge) || observation.has(Aspect::Strategies);
}

std::vector<Actor> actorsOf(const Model& model, const Rule& rule) {
  if (rule.agentParameter == none) {
    return {{rule.agent}};
  }
  // An object that is made has no name, and so no agent of its own.
  std::vector<Actor> actors = {{environment}};
  for (const Id self : model.objectsOf(rule.parameters[rule.agentParameter].sort.id)) {
    actors.push_back({model.agentOf(self), self});
  }
  return actors;
}

const ClassView* classViewOf(const Agent& agent, Id owner) {
  return findOrNull(agent.observesClasses, [&](const ClassView& seen) { return seen.owner == owner; });
}

std::set<Cell> cellsObservedBy(const Model& model, Id agent) {
  const Agent& observer = model.agents[agent];
  std::set<Cell> cells(observer.observes.begin(), observer.observes.end());
  for (Id object = 0; object < countOf(model.objects); ++object) {
    const ClassView* seen = classViewOf(observer, model.objects[object].owner);
    if (seen == nullptr && !observer.observesAll) {
      continue;
    }
    for (const Cell& cell : model.cellsOf(object)) {
      if (observer.observesAll || cell.field == none || llvm::is_contained(seen->fields, cell.field)) {
        cells.insert(cell);
      }
    }
  }
  return cells;
}

std::set<Id> fieldsObservedBy(const Model& model, Id agent) {
  const Agent& observer = model.agents[agent];
  std::set<Id> fields;
  for (Id field = 0; observer.observesAll && field < countOf(model.fields); ++field) {
    fields.insert(field);
  }
  for (const Cell& cell : observer.observes) {
    fields.insert(cell.field);
  }
  for (const ClassView& seen : observer.observesClasses) {
    fields.insert(seen.fields.begin(), seen.fields.end());
  }
  fields.erase(none);
  return fields;
}

bool seesCallersOf(const Model& model, Id agent, Id owner) {
  const auto returns = [&](const Effect& effect) {
    return effect.kind == Effect::Kind::Return && effect.object.sort().id == owner;
  };
  const auto isIt = [&](const Actor& actor) { return actor.agent == agent; };
  return llvm::any_of(model.rules, [&](const Rule& rule) {
    return llvm::any_of(rule.effects, returns) && llvm::any_of(actorsOf(model, rule), isIt);
  });
}

void observeMovedClasses(Model& model) {
  std::set<Id> made;
  for (const Rule& rule : model.rules) {
    for (const Effect& effect : llvm::make_filter_range(rule.effects, std::mem_fn(&Effect::creates))) {
      made.insert(effect.owner);
    }
  }
  const auto observe = [&](Agent& agent, Id owner) {
    if (agent.observesAll || classViewOf(agent, owner) != nullptr) {
      return;
    }
    ClassView& seen = agent.observesClasses.emplace_back(ClassView{owner});
    llvm::copy_if(model.classes[owner].fields, std::back_inserter(seen.fields),
                  [&](Id field) { return !isNameSort(model, model.fields[field].sort); });
  };
  for (const Rule& rule : model.rules) {
    for (const Move& move : rule.moves) {
      if (move.object.isConstant() || !made.contains(move.object.sort().id)) {
        continue;
      }
      for (const Actor& actor : actorsOf(model, rule)) {
        if (actor.self == none || move.object != rule.parameters[rule.agentParameter].expr()) {
          observe(model.agents[actor.agent], move.object.sort().id);
        }
      }
    }
  }
}

Value asSeen(const Model& model, const State& state, const Value& value) {
  const Id statics = countOf(model.objects);
  if (!value.isRef() || value.object() < statics) {
    return value;
  }
  return ObjectRef{statics + state.objects.at(value.object()).number};
}

std::vector<Value> viewOf(const Model& model, const State& state, Id agent) {
  return ViewWriter(model, state, agent).run();
}

} // namespace lowerc::ir

#include "frontends/session/lower/lowering.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::session {

using namespace ir;

namespace {

using Settings = std::map<Id, Expr>;

class StartLowering {
public:
  explicit StartLowering(System& system) : system_(system), syntax_(system.syntax), model_(system.model) {}

  void run() {
    std::vector<std::vector<Id>> agents;
    for (const Resident& agent : syntax_.agents) {
      const Id archetype = system_.archetypeNamed(agent.type);
      agents.push_back(declare(agent, system_.archetypes[archetype], Type::agent(archetype)));
    }
    for (Id archetype = 0; archetype < countOf(syntax_.archetypes); ++archetype) {
      setInitialValues(archetype);
    }
    for (const auto& [agent, objects] : llvm::zip(syntax_.agents, agents)) {
      const AgentKind& kind = system_.archetypes[system_.archetypeNamed(agent.type)];
      Settings settings = settingsOf(agent, kind);
      settings.insert(kind.initial.begin(), kind.initial.end());
      for (const Id object : objects) {
        apply(settings, object);
      }
    }
    for (const Resident& session : syntax_.sessions) {
      addSession(session);
    }
    Table<bool> arriving("arrival of");
    for (const Name& name : syntax_.arrivals) {
      arriving.declare(name, true);
      addArrival(name);
    }
    warnOfAbsentees(arriving);
  }

private:
  std::vector<Id> declare(const Resident& resident, const StateMachine& machine, const Type& type) {
    std::vector<Id> objects;
    for (int copy = 1; copy <= resident.copies.value_or(1); ++copy) {
      const std::string name = resident.name.text + (resident.copies ? "[" + std::to_string(copy) + "]" : "");
      objects.push_back(system_.builder.addObject(name, machine.owner, {resident.name.place}));
      model_.objects.back().location = resident.state ? machine.states.at(*resident.state) : 0;
    }
    system_.residents.declare(resident.name, {resident.copies ? none : objects.front(), type});
    return objects;
  }

  Expr constantFor(const Term& term, const Type& type) const { return Scope(system_).valueFor(term, type).value; }

  void setInitialValues(Id archetype) {
    AgentKind& kind = system_.archetypes[archetype];
    for (const Variable& variable : syntax_.archetypes[archetype].variables) {
      if (const Slot& slot = kind.slots.at(variable.name); variable.initial) {
        kind.initial[slot.field] = constantFor(*variable.initial, slot.type);
      }
    }
  }

  Settings settingsOf(const Resident& resident, const StateMachine& machine) const {
    Settings settings;
    for (const auto& [name, term] : resident.settings) {
      const Slot& slot = machine.slots.at(name);
      if (!settings.emplace(slot.field, constantFor(term, slot.type)).second) {
        throw Error(code::duplicateName, name.place, inQuotes(name.text) + " is given twice");
      }
    }
    return settings;
  }

  void apply(const Settings& settings, Id object) {
    for (const auto& [field, constant] : settings) {
      if (constant.value() != model_.fields[field].initial) {
        model_.objects[object].values.emplace_back(field, constant.value());
      }
    }
  }

  void addSession(const Resident& session) {
    const Id id = system_.protocolNamed(session.type);
    const SessionKind& protocol = system_.protocols[id];
    Settings settings = settingsOf(session, protocol);
    std::set<Id> players;
    for (const auto& [role, term] : session.settings) {
      const Id player = settings.at(protocol.slots.at(role).field).value().object();
      if (player != none && !players.insert(player).second) {
        throw Error(code::invalidModel, term.place, "an agent plays one role in a session");
      }
    }
    const Name owner = session.owner.value_or(Name());
    const Typed spawner = Scope(system_).path({owner});
    if (!spawner.type.is(Type::Kind::Agent)) {
      throw Error(code::sortMismatch, owner.place, "only an agent can own a session");
    }
    settings[protocol.spawner.field] = spawner.value;
    apply(settings, declare(session, protocol, {Type::Kind::Session, id}).front());
  }

  void addArrival(const Name& name) {
    const AgentKind& kind = system_.archetypes[system_.archetypeNamed(name)];
    const Expr agent = Expr::variable(kind.name, Sort::ref(kind.owner));
    Effect creation{.kind = Effect::Kind::New, .name = kind.name, .owner = kind.owner};
    for (const auto& [field, value] : kind.initial) {
      creation.body.push_back(Effect::assign(system_.read(agent, field), value));
    }
    system_.builder.addRule({.name = kind.name + " arrives",
                             .effects = {creation},
                             .events = {{"arrive", {agent}}},
                             .origin = system_.originOf("arrival", {"arrive", name.place}, kind.origin.element)});
  }

  /// Whatever is forbidden about agents that do not exist would hold.
  void warnOfAbsentees(const Table<bool>& arriving) const {
    for (const AgentKind& kind : system_.archetypes) {
      const auto isOfKind = [&](const Resident& agent) { return agent.type.text == kind.name; };
      if (!arriving.contains(kind.name) && llvm::none_of(syntax_.agents, isOfKind)) {
        system_.warnings.add(code::vacuous, kind.origin.place,
                             "no agent of " + kind.name + " ever exists; add 'arrive " + kind.name +
                                 "' or 'agent NAME: " + kind.name + "'");
      }
    }
  }

  System& system_;
  const Syntax& syntax_;
  Model& model_;
};

} // namespace

void lowerStart(System& system) {
  StartLowering(system).run();
}

} // namespace lowerc::session

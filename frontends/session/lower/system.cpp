// A reference of the IR points into one class. So archetypes that can stand in one role, reference or node of a pattern
// share a class, and the others each have their own.
#include "frontends/session/lower/system.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::session {

using namespace ir;

System::System(const Syntax& written, const std::string& name, Warnings& found) : syntax(written), warnings(found) {
  model.name = name;
  declareTypes();
  for (const std::set<Id>& family : familiesOfArchetypes()) {
    declareFamily(family);
  }
  for (Id archetype = 0; archetype < countOf(archetypes); ++archetype) {
    declareVariables(archetype);
  }
  const std::vector<std::set<Id>> owners = spawners();
  for (Id protocol = 0; protocol < countOf(protocols); ++protocol) {
    declareProtocol(protocol, owners[protocol]);
  }
}

const Type& System::typeNamed(const Name& name, Type::Kind kind) const {
  const Type& type = types_.at(name);
  if (!type.is(kind)) {
    throw Error(code::sortMismatch, name.place,
                inQuotes(name.text) + (kind == Type::Kind::Agent ? " is no archetype" : " is no protocol"));
  }
  return type;
}

Type System::agentsOf(const Names& names) const {
  Type type{Type::Kind::Agent};
  for (const Name& name : names) {
    type.archetypes.insert(archetypeNamed(name));
  }
  return type;
}

Sort System::sortOf(const Type& type) const {
  switch (type.kind) {
  case Type::Kind::Bool:
    return Sort::boolean();
  case Type::Kind::Member:
    return Sort::enumeration(type.id);
  case Type::Kind::Agent:
    return Sort::ref(archetypes[*type.archetypes.begin()].owner);
  case Type::Kind::Session:
    return Sort::ref(protocols[type.id].owner);
  default:
    return Sort::ref(type.id);
  }
}

std::string System::describe(const Type& type) const {
  const std::vector<std::string> names =
      mapToVector(type.archetypes, [&](const Id archetype) { return archetypes[archetype].name; });
  switch (type.kind) {
  case Type::Kind::Bool:
    return "a truth value";
  case Type::Kind::Member:
    return "a member of " + model.enumerations[type.id].name;
  case Type::Kind::Agent:
    return "an agent of " + join(names, " or ");
  case Type::Kind::Session:
    return "a session of " + protocols[type.id].name;
  case Type::Kind::Request:
    return "a request";
  default:
    return "'none'";
  }
}

Expr System::isOf(const Expr& agent, Id archetype) const {
  const AgentKind& kind = archetypes[archetype];
  return kind.kindField == none ? Expr() : equal(read(agent, kind.kindField), kind.kindValue);
}

Origin System::originOf(const std::string& kind, const Name& name, Id parent) {
  return {name.place, builder.addElement(kind, name.text, name.place, parent)};
}

void System::requirePlayer(const SessionKind& protocol, const Name& role, Id archetype) const {
  const Type& players = protocol.slots.at(role).type;
  if (!players.archetypes.contains(archetype)) {
    throw Error(code::sortMismatch, role.place,
                "the role " + inQuotes(role.text) + " of " + protocol.name + " is for " + describe(players) +
                    ", not of " + archetypes[archetype].name);
  }
}

void System::declareTypes() {
  types_.declare({"bool"}, {});
  for (const Syntax::Enumeration& enumeration : syntax.enumerations) {
    Table<bool> members("member");
    for (const Name& member : enumeration.members) {
      members.declare(member, true);
    }
    types_.declare(enumeration.name,
                   {Type::Kind::Member, builder.addEnumeration(enumeration.name.text, members.names()).id});
  }
  for (const Archetype& archetype : syntax.archetypes) {
    types_.declare(archetype.name, {Type::Kind::Agent, countOf(archetypes)});
    archetypes.push_back({{archetype.name.text, originOf("archetype", archetype.name, none)}});
    archetypes.back().slots = Table<Slot>("variable");
  }
  for (const Protocol& protocol : syntax.protocols) {
    types_.declare(protocol.name, {Type::Kind::Session, countOf(protocols)});
    protocols.push_back({{protocol.name.text, originOf("protocol", protocol.name, none)}});
    protocols.back().slots = Table<Slot>("role");
  }
}

/// By protocol, the archetypes that can own a session of it.
std::vector<std::set<Id>> System::spawners() const {
  std::vector<std::set<Id>> owners(protocols.size());
  for (Id archetype = 0; archetype < countOf(archetypes); ++archetype) {
    for (const AgentMove& move : syntax.archetypes[archetype].moves) {
      if (move.operation.kind == Operation::Kind::Spawn) {
        owners[protocolNamed(move.operation.protocol)].insert(archetype);
      }
    }
  }
  for (const Resident& session : syntax.sessions) {
    for (const Resident& agent : syntax.agents) {
      if (session.owner && session.owner->text == agent.name.text) {
        owners[protocolNamed(session.type)].insert(archetypeNamed(agent.type));
      }
    }
  }
  return owners;
}

std::vector<std::set<Id>> System::familiesOfArchetypes() const {
  std::vector<std::set<Id>> mixed = spawners();
  for (const Archetype& archetype : syntax.archetypes) {
    for (const Variable& variable : archetype.variables) {
      mixed.push_back(typeOf(variable).archetypes);
    }
  }
  for (const Protocol& protocol : syntax.protocols) {
    for (const Protocol::Role& role : protocol.roles) {
      mixed.push_back(agentsOf(role.archetypes).archetypes);
    }
  }
  for (const Property& property : syntax.properties) {
    const Shape later = property.later.value_or(Shape());
    for (const Shape::Node& node : llvm::concat<const Shape::Node>(property.first.nodes, later.nodes)) {
      if (node.types.size() > 1) {
        mixed.push_back(agentsOf(node.types).archetypes);
      }
    }
  }
  llvm::EquivalenceClasses<Id> classes;
  for (const std::set<Id>& together : mixed) {
    for (const Id archetype : together) {
      classes.unionSets(*together.begin(), archetype);
    }
  }
  llvm::MapVector<Id, std::set<Id>> byLeader;
  for (Id archetype = 0; archetype < countOf(archetypes); ++archetype) {
    byLeader[classes.getOrInsertLeaderValue(archetype)].insert(archetype);
  }
  return mapToVector(byLeader, [](const auto& entry) { return entry.second; });
}

/// An object starts at its class's first location, so the archetypes' first states are one.
void System::declareFamily(const std::set<Id>& family) {
  std::vector<std::string> names;
  std::vector<std::string> starts;
  bool mayBlock = false;
  for (const Id id : family) {
    const Archetype& archetype = syntax.archetypes[id];
    names.push_back(archetype.name.text);
    if (!archetype.states.empty()) {
      addOnce(starts, archetype.states.front().text);
    }
    mayBlock = mayBlock || llvm::any_of(archetype.moves, [](const AgentMove& move) { return move.operation.blocks(); });
  }
  const Origin origin = archetypes[*family.begin()].origin;
  const Expr self = Expr::variable("self", Sort::ref(builder.addClass(join(names, " or "), origin)));
  const Id blocked = mayBlock ? builder.addFieldTo(self, "blocked", Sort::boolean(), origin).id() : none;
  const Sort kinds = family.size() > 1 ? builder.addEnumeration(join(names, " or ") + " kind", names) : Sort();
  const Id kindField = family.size() > 1 ? builder.addFieldTo(self, "archetype", kinds, {origin.place}).id() : none;
  int position = 0;
  for (const Id id : family) {
    AgentKind& archetype = archetypes[id];
    archetype.owner = self.sort().id;
    archetype.blocked = blocked;
    archetype.kindField = kindField;
    const Id firstState = countOf(model.outline);
    declareStates(archetype, syntax.archetypes[id].states);
    if (kindField != none) {
      archetype.initial[kindField] = archetype.kindValue = Expr::constant(EnumMember{kinds.id, position++});
      // So that a property can tell the first states apart.
      model.outline[firstState].attributes = {{"class", model.classes[archetype.owner].name},
                                              {"field", model.fields[kindField].name},
                                              {"value", archetype.name}};
    }
  }
  model.classes[self.sort().id].locations.front().name = join(starts, " / ");
}

/// Every state is final until a transition is found to leave it.
void System::declareStates(StateMachine& machine, const Names& states) {
  if (states.empty()) {
    throw Error(code::invalidModel, machine.origin.place,
                inQuotes(machine.name) + " has no states; list them, the first one first, as in 'states idle, busy'");
  }
  for (const Name& state : states) {
    const bool isShared = &state == states.data() && !model.classes[machine.owner].locations.empty();
    const Id element = originOf("state", state, machine.origin.element).element;
    machine.states.declare(state, isShared ? 0 : builder.addLocationTo(machine.owner, state.text, element, true));
  }
}

Type System::typeOf(const Variable& variable) const {
  if (variable.isReference) {
    return agentsOf(variable.types);
  }
  const Type& type = types_.at(variable.types.front());
  if (variable.types.size() > 1 || !(type.is(Type::Kind::Bool) || type.is(Type::Kind::Member))) {
    throw Error(code::sortMismatch, variable.types.back().place,
                "a 'var' is a bool or of one enum; to remember an agent, write 'ref'");
  }
  return type;
}

/// Archetypes of one class share the variables that have the same name and sort.
void System::declareVariables(Id archetype) {
  AgentKind& kind = archetypes[archetype];
  for (const Variable& variable : syntax.archetypes[archetype].variables) {
    if (variable.name.text == "blocked") {
      throw Error(code::duplicateName, variable.name.place,
                  "every agent has the variable 'blocked' already, which 'bjoin' and 'query' set");
    }
    Slot& slot = kind.slots.declare(variable.name, {typeOf(variable)});
    for (const AgentKind& other : llvm::make_range(archetypes.begin(), archetypes.begin() + archetype)) {
      if (other.owner == kind.owner && other.slots.contains(variable.name.text) &&
          sortOf(other.slots[variable.name.text].type) == sortOf(slot.type)) {
        slot.field = other.slots[variable.name.text].field;
      }
    }
    if (slot.field == none) {
      const Origin origin = originOf(variable.isReference ? "ref" : "var", variable.name, kind.origin.element);
      const Expr self = Expr::variable("self", Sort::ref(kind.owner));
      slot.field = builder.addFieldTo(self, variable.name.text, sortOf(slot.type), origin).id();
    }
  }
}

void System::declareProtocol(Id id, const std::set<Id>& spawners) {
  const Protocol& written = syntax.protocols[id];
  SessionKind& protocol = protocols[id];
  protocol.owner = builder.addClass(protocol.name, protocol.origin);
  declareStates(protocol, written.states);
  if (written.roles.empty()) {
    throw Error(code::invalidModel, protocol.origin.place,
                inQuotes(protocol.name) + " has no roles; list them, as in 'roles buyer: Client, seller: Store'");
  }
  const Expr session = Expr::variable("session", Sort::ref(protocol.owner));
  for (const Protocol::Role& role : written.roles) {
    Slot& slot = protocol.slots.declare(role.name, {agentsOf(role.archetypes)});
    const Origin origin = originOf("role", role.name, protocol.origin.element);
    slot.field = builder.addFieldTo(session, role.name.text, sortOf(slot.type), origin).id();
  }
  protocol.spawner.type = {Type::Kind::Agent, none, spawners};
  if (!spawners.empty()) {
    protocol.spawner.field = builder.addFieldTo(session, "owner", sortOf(protocol.spawner.type), protocol.origin).id();
  }
  for (const Action& action : written.actions) {
    for (const auto& [role, leaves] : action.participants) {
      if (leaves && !protocol.hasLeft.contains(role.text)) {
        protocol.hasLeft[role.text] = builder.addFieldTo(session, role.text + " has left", Sort(), {role.place}).id();
      }
    }
  }
}

} // namespace lowerc::session

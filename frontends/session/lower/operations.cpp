#include "frontends/session/lower/lowering.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::session {

using namespace ir;
using Verb = Operation::Kind;

namespace {

/// The agent that is entering a role, which is certainly there.
Typed entrant(const Expr& agent, Id archetype) {
  return {.value = agent, .type = Type::agent(archetype), .isOpen = true};
}

} // namespace

Operations::Operations(System& system) : system_(system) {
  for (Id archetype = 0; archetype < countOf(system.archetypes); ++archetype) {
    for (const AgentMove& move : system.syntax.archetypes[archetype].moves) {
      if (move.operation.kind != Verb::Nothing) {
        sites_.push_back({&move.operation, archetype, system.protocolNamed(move.operation.protocol)});
      }
    }
  }
  std::map<std::tuple<Id, std::string, Id>, std::vector<Site*>> asking;
  for (Site& site : sites_) {
    const Operation& operation = *site.operation;
    if (!operation.role.text.empty()) {
      system.requirePlayer(system.protocols[site.protocol], operation.role, site.archetype);
      declareFlag(site);
    }
    if (operation.kind != Verb::Spawn && operation.kind != Verb::Kill) {
      asking[{site.protocol, operation.role.text, system.archetypes[site.archetype].owner}].push_back(&site);
    }
  }
  for (const auto& [key, sites] : asking) {
    declareRequests(key, sites);
  }
}

void Operations::declareFlag(Site& site) {
  const SessionKind& protocol = system_.protocols[site.protocol];
  const Term& constraint = site.operation->constraint;
  const auto isOtherRole = [&](const std::string& name) {
    return protocol.slots.contains(name) && name != site.operation->role.text;
  };
  if (llvm::any_of(rootsOf(constraint), isOtherRole)) {
    const Expr session = Expr::variable("session", Sort::ref(protocol.owner));
    const std::string name = "constraint of line " + std::to_string(constraint.place.line);
    site.flag = system_.builder.addFieldTo(session, name, Sort::boolean(), {constraint.place}).id();
  }
}

void Operations::declareRequests(const std::tuple<Id, std::string, Id>& key, const std::vector<Site*>& sites) {
  const auto& [protocol, role, agents] = key;
  const std::string name = role.empty() ? "query " + system_.protocols[protocol].name
                                        : "join " + system_.protocols[protocol].name + " as " + role;
  const Origin origin = system_.originOf("request", {name, sites.front()->operation->protocol.place}, none);
  RequestKind& kind = system_.requests[key] = {system_.builder.addClass(name, origin)};
  const Expr request = Expr::variable("request", Sort::ref(kind.owner));
  kind.agent = system_.builder.addFieldTo(request, "by", Sort::ref(agents), origin).id();
  if (sites.size() > 1) {
    const Sort marks = system_.builder.addEnumeration(name + " site", {});
    for (Site* site : sites) {
      site->mark = system_.builder.addMember(marks, "line " + std::to_string(site->operation->protocol.place.line));
    }
    kind.site = system_.builder.addFieldTo(request, "from", marks, {origin.place}).id();
  }
}

const RequestKind& Operations::requestsOf(const Site& site) const {
  return system_.requests.at({site.protocol, site.operation->role.text, system_.archetypes[site.archetype].owner});
}

/// In a constraint, `self` is whoever plays the role that it was entered with.
Scope Operations::constraintScope(const Site& site, const Scope& roles) {
  Scope scope = roles;
  Typed self = roles[site.operation->role.text];
  self.type.archetypes = {site.archetype};
  scope.bind("self", self);
  scope.bind(site.operation->role.text, self);
  return scope;
}

void Operations::lower(const Operation& operation, Id archetype, const Expr& self, Rule& rule) {
  const Site* site = findOrNull(sites_, [&](const Site& each) { return each.operation == &operation; });
  if (site == nullptr) {
    rule.events.push_back({"move", {self}});
  } else if (operation.kind == Verb::Spawn) {
    spawn(*site, self, rule);
  } else if (operation.kind == Verb::Kill) {
    kill(*site, self, rule);
  } else {
    ask(*site, self, rule);
    serve(*site, rule.origin);
  }
  rule.guard = system_.isOf(self, archetype) && rule.guard;
}

void Operations::spawn(const Site& site, const Expr& self, Rule& rule) const {
  const SessionKind& protocol = system_.protocols[site.protocol];
  const std::string& role = site.operation->role.text;
  Scope roles(system_);
  for (const std::string& name : protocol.slots.names()) {
    const Type& type = protocol.slots[name].type;
    roles.bind(name,
               {.value = Expr::object(none, system_.sortOf(type).id), .type = type, .isRole = true, .isOpen = true});
  }
  roles.bind(role, entrant(self, site.archetype));
  rule.guard = rule.guard && constraintScope(site, roles).condition(site.operation->constraint).possible;
  const Expr session = Expr::variable(protocol.name, Sort::ref(protocol.owner));
  Effect creation{.kind = Effect::Kind::New, .name = protocol.name, .owner = protocol.owner};
  creation.body = {Effect::assign(system_.read(session, protocol.slots[role].field), self),
                   Effect::assign(system_.read(session, protocol.spawner.field), self)};
  if (site.flag != none) {
    creation.body.push_back(Effect::assign(system_.read(session, site.flag), Expr()));
  }
  rule.effects.push_back(std::move(creation));
  rule.events.push_back({"spawn", {self, session, Expr::string(role)}});
}

void Operations::kill(const Site& site, const Expr& self, Rule& rule) const {
  const SessionKind& protocol = system_.protocols[site.protocol];
  if (!protocol.spawner.type.archetypes.contains(site.archetype)) {
    throw Error(code::invalidModel, site.operation->protocol.place,
                "an agent kills only the sessions that it owns, and " + system_.archetypes[site.archetype].name +
                    " never spawns one of " + protocol.name);
  }
  const Expr session = Expr::variable("session", Sort::ref(protocol.owner));
  rule.effects.push_back({.kind = Effect::Kind::ForAll,
                          .value = equal(system_.read(session, protocol.spawner.field), self),
                          .name = session.name(),
                          .owner = protocol.owner,
                          .body = {{.kind = Effect::Kind::Delete, .object = session}}});
  rule.events.push_back({"kill", {self, Expr::string(protocol.name)}});
}

void Operations::ask(const Site& site, const Expr& self, Rule& rule) const {
  const Operation& operation = *site.operation;
  const RequestKind& kind = requestsOf(site);
  const Expr request = Expr::variable(operation.kind == Verb::Query ? "query" : "request", Sort::ref(kind.owner));
  Effect creation{.kind = Effect::Kind::New, .name = request.name(), .owner = kind.owner};
  creation.body.push_back(Effect::assign(system_.read(request, kind.agent), self));
  if (site.mark) {
    creation.body.push_back(Effect::assign(system_.read(request, kind.site), *site.mark));
  }
  rule.effects.push_back(std::move(creation));
  if (operation.blocks()) {
    rule.effects.push_back(Effect::assign(system_.read(self, system_.archetypes[site.archetype].blocked), Expr()));
  }
  const char* verb = operation.kind == Verb::Join ? "join" : operation.kind == Verb::Query ? "query" : "bjoin";
  rule.events.push_back({verb, {self, Expr::string(operation.protocol.text)}});
  if (operation.kind != Verb::Query) {
    rule.events.back().arguments.push_back(Expr::string(operation.role.text));
  }
}

/// That the role is vacant, the agent has no other, and no constraint is certainly broken with the agent in it.
Expr Operations::admits(const Site& site, const Expr& session, const Expr& agent) const {
  const SessionKind& protocol = system_.protocols[site.protocol];
  const std::string& role = site.operation->role.text;
  Scope roles(system_);
  roles.bindRoles(session, protocol);
  std::vector<Expr> conditions = {equal(roles[role].value, nobody())};
  if (const Id* hasLeft = lookupOrNull(protocol.hasLeft, role)) {
    conditions.push_back(!system_.read(session, *hasLeft));
  }
  for (const std::string& other : protocol.slots.names()) {
    if (other != role && roles[other].type.archetypes.contains(site.archetype)) {
      conditions.push_back(!equal(roles[other].value, agent));
    }
  }
  roles.bind(role, {.value = agent, .type = protocol.slots[role].type, .isOpen = true});
  conditions.push_back(constraintScope(site, roles).condition(site.operation->constraint).possible);
  for (const Site& earlier : sites_) {
    if (earlier.protocol != site.protocol || earlier.flag == none || earlier.operation->role.text == role) {
      continue;
    }
    for (const Term* part : conjunctsOf(earlier.operation->constraint)) {
      if (rootsOf(*part).contains(role)) {
        conditions.push_back(!system_.read(session, earlier.flag) ||
                             constraintScope(earlier, roles).condition(*part).possible);
      }
    }
  }
  return allOf(conditions);
}

void Operations::serve(const Site& site, const Origin& origin) {
  const Operation& operation = *site.operation;
  const SessionKind& protocol = system_.protocols[site.protocol];
  const RequestKind& kind = requestsOf(site);
  const Expr request = Expr::variable("request", Sort::ref(kind.owner));
  const Expr session = Expr::variable("session", Sort::ref(protocol.owner));
  const Expr agent = system_.read(request, kind.agent);
  Rule rule{.name = "serve " + system_.model.classes[kind.owner].name,
            .parameters = {{request.name(), request.sort()}, {session.name(), session.sort()}},
            .guard = site.mark ? equal(system_.read(request, kind.site), *site.mark) : Expr(),
            .effects = {{.kind = Effect::Kind::Delete, .object = request}},
            .origin = origin};
  if (operation.kind == Verb::Query) {
    Scope scope(system_);
    scope.bindRoles(session, protocol);
    scope.bind("self", entrant(agent, site.archetype));
    rule.guard =
        rule.guard && isAtOneOf(protocol, session, operation.states) && scope.condition(operation.constraint).certain;
    rule.events.push_back({"find", {agent, session}});
  } else {
    rule.guard = rule.guard && admits(site, session, agent);
    rule.effects.push_back(Effect::assign(system_.read(session, protocol.slots[operation.role.text].field), agent));
    if (site.flag != none) {
      rule.effects.push_back(Effect::assign(system_.read(session, site.flag), Expr()));
    }
    rule.events.push_back({"enter", {agent, session, Expr::string(operation.role.text)}});
  }
  if (operation.blocks()) {
    const Expr blocked = system_.read(agent, system_.archetypes[site.archetype].blocked);
    rule.effects.push_back(Effect::assign(blocked, Expr::boolean(false)));
  }
  system_.builder.addRule(std::move(rule));
}

} // namespace lowerc::session

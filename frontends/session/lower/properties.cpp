// A pattern is an invariant: that no distinct objects fit its nodes. A wall is a monitor that waits for one pattern and
// then for the other, with a parameter for each node that they share.
#include "frontends/session/lower/lowering.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::session {

using namespace ir;

namespace {

/// Each condition stands under the fewest quantifiers, so that a search for the objects fails early.
Expr someFit(llvm::ArrayRef<Expr> objects, std::vector<Expr> conditions) {
  for (const Expr& object : llvm::reverse(objects)) {
    const auto isIt = [&](const Expr& node) { return node.is(Op::Variable) && node.name() == object.name(); };
    const auto isOuter = [&](const Expr& condition) { return !condition.contains(isIt); };
    const auto inner = std::stable_partition(conditions.begin(), conditions.end(), isOuter);
    const Expr body = allOf({inner, conditions.end()});
    conditions.erase(inner, conditions.end());
    conditions.push_back(Expr::quantifier(Op::Exists, object.name(), object.sort().id, body));
  }
  return allOf(conditions);
}

class ShapeLowering {
public:
  ShapeLowering(System& system, const Shape& shape) : system_(system), shape_(shape), scope_(system, true) {
    if (shape.nodes.empty() && shape.conditions.empty()) {
      throw Error(code::invalidModel, shape.place, "an empty pattern fits every configuration");
    }
    for (const Shape::Node& node : shape.nodes) {
      if (system.residents.contains(node.name.text)) {
        throw Error(code::duplicateName, node.name.place,
                    inQuotes(node.name.text) + " is a name of the initial configuration; use it in 'where'");
      }
      if (node.request.kind == Operation::Kind::Nothing) {
        add(node.name, typeOf(node));
      }
    }
    for (const Shape::Node& node : shape.nodes) {
      locate(node);
    }
  }

  /// Takes over the nodes of an earlier shape that this one declares or uses too, and returns their names.
  std::vector<std::string> correlate(const ShapeLowering& earlier) {
    std::set<std::string> used;
    for (const Term& condition : shape_.conditions) {
      used.merge(rootsOf(condition));
    }
    for (const Shape::Node& node : shape_.nodes) {
      used.insert(node.by.value_or(Name()).text);
    }
    std::vector<std::string> shared;
    for (const std::string& name : earlier.nodes_.names()) {
      if (llvm::any_of(shape_.nodes, [&](const Shape::Node& node) { return node.name.text == name; })) {
        shared.push_back(name);
      } else if (used.contains(name)) {
        add({name}, earlier.nodes_[name]);
        shared.push_back(name);
      }
    }
    return shared;
  }

  /// Adds the requests, whose class depends on their agents, and all conditions.
  void complete() {
    for (const Shape::Node& node : shape_.nodes) {
      if (node.request.kind != Operation::Kind::Nothing) {
        addRequest(node);
      } else if (node.by) {
        addOwner(node, *node.by);
      }
    }
    for (const Term& condition : shape_.conditions) {
      llvm::append_range(conditions_, scope_.condition(condition).certain.conjuncts());
    }
  }

  const Type& typeOfNode(const std::string& name) const { return nodes_[name]; }

  /// The node of each name in `shared` is the monitor's parameter of that name.
  Expr condition(const std::vector<std::string>& shared) const {
    const auto renamed = [&](const Expr& node) {
      const bool isShared = node.is(Op::Variable) && llvm::is_contained(shared, node.name());
      return isShared ? Expr::variable("the " + node.name(), node.sort()) : node;
    };
    std::vector<Expr> objects;
    std::vector<Expr> conditions;
    for (const std::string& name : nodes_.names()) {
      const Expr object = renamed(scope_[name].value);
      conditions.push_back(equal(object, scope_[name].value));
      for (const Expr& other : objects) {
        if (other.sort() == object.sort()) {
          conditions.push_back(!equal(other, object));
        }
      }
      objects.push_back(object);
    }
    for (const Expr& condition : conditions_) {
      conditions.push_back(condition.rewrite(renamed));
    }
    return someFit(objects, conditions);
  }

private:
  Type typeOf(const Shape::Node& node) const {
    if (node.types.size() == 1 && system_.isProtocol(node.types.front())) {
      return {Type::Kind::Session, system_.protocolNamed(node.types.front())};
    }
    return system_.agentsOf(node.types);
  }

  void add(const Name& name, const Type& type) {
    nodes_.declare(name, type);
    const Expr object = Expr::variable(name.text, system_.sortOf(type));
    scope_.bind(name.text, {.value = object, .type = type, .isOpen = true});
    if (!type.archetypes.empty()) {
      conditions_.push_back(anyOf(mapToVector(type.archetypes, [&](Id each) { return system_.isOf(object, each); })));
    }
  }

  void locate(const Shape::Node& node) {
    if (node.states.empty()) {
      return;
    }
    if (node.request.kind != Operation::Kind::Nothing) {
      throw Error(code::invalidModel, node.states.front().place, "a request has no state");
    }
    Typed object = scope_[node.name.text];
    if (object.type.is(Type::Kind::Agent)) {
      conditions_.push_back(agentIsAt(object, node.states));
      return;
    }
    const SessionKind& protocol = system_.protocols[object.type.id];
    for (const Name& state : node.states) {
      const auto staying = protocol.mayStay.find(object.locations.emplace_back(protocol.states.at(state)));
      if (staying != protocol.mayStay.end() && staying->second.empty()) {
        throw Error(code::invalidModel, state.place,
                    "no session is ever at " + inQuotes(state.text) + ": every role has left by then, which ends it");
      }
    }
    conditions_.push_back(isAtOneOf(protocol, object.value, node.states));
    scope_.bind(node.name.text, object);
  }

  /// Each state has to be one of some archetype of the node.
  Expr agentIsAt(const Typed& agent, const Names& states) const {
    std::vector<Expr> places;
    for (const Name& state : states) {
      const auto hasIt = [&](Id archetype) { return system_.archetypes[archetype].states.contains(state.text); };
      const bool isKnown = llvm::any_of(agent.type.archetypes, hasIt);
      for (const Id archetype : agent.type.archetypes) {
        if (hasIt(archetype) || !isKnown) {
          places.push_back(system_.isOf(agent.value, archetype) &&
                           isAtOneOf(system_.archetypes[archetype], agent.value, {state}));
        }
      }
    }
    return anyOf(places);
  }

  Typed agentNamed(const Name& name) const {
    Typed agent = scope_.path({name});
    if (!agent.type.is(Type::Kind::Agent)) {
      throw Error(code::sortMismatch, name.place, "'by' takes an agent, and this is " + system_.describe(agent.type));
    }
    return agent;
  }

  void addOwner(const Shape::Node& node, const Name& by) {
    const Typed& session = scope_[node.name.text];
    if (!session.type.is(Type::Kind::Session)) {
      throw Error(code::invalidModel, by.place, "only a session has an owner, and only a request a maker");
    }
    const SessionKind& protocol = system_.protocols[session.type.id];
    const Typed owner = agentNamed(by);
    const auto spawns = [&](Id archetype) { return protocol.spawner.type.archetypes.contains(archetype); };
    if (llvm::none_of(owner.type.archetypes, spawns)) {
      throw Error(code::sortMismatch, by.place, system_.describe(owner.type) + " never spawns " + protocol.name);
    }
    conditions_.push_back(equal(system_.read(session.value, protocol.spawner.field), owner.value));
  }

  void addRequest(const Shape::Node& node) {
    const Operation& request = node.request;
    if (!node.by) {
      throw Error(code::invalidModel, request.protocol.place, "say whose request it is, with 'by AGENT'");
    }
    const Typed agent = agentNamed(*node.by);
    const Id protocol = system_.protocolNamed(request.protocol);
    if (request.kind == Operation::Kind::Join) {
      system_.protocols[protocol].slots.at(request.role);
    }
    const auto kind = system_.requests.find({protocol, request.role.text, agent.value.sort().id});
    if (kind == system_.requests.end()) {
      throw Error(code::invalidModel, request.protocol.place,
                  system_.describe(agent.type) + " never makes such a request");
    }
    add(node.name, {Type::Kind::Request, kind->second.owner});
    conditions_.push_back(equal(system_.read(scope_[node.name.text].value, kind->second.agent), agent.value));
  }

  System& system_;
  const Shape& shape_;
  Scope scope_;
  Table<Type> nodes_{"node"};
  std::vector<Expr> conditions_;
};

Monitor wallOf(System& system, const ShapeLowering& first, const Shape& written, const Name& name) {
  ShapeLowering later(system, written);
  const std::vector<std::string> shared = later.correlate(first);
  later.complete();
  for (const Shape::Node& node : written.nodes) {
    const std::string& own = node.name.text;
    if (llvm::is_contained(shared, own) && first.typeOfNode(own) != later.typeOfNode(own)) {
      throw Error(code::sortMismatch, node.name.place,
                  inQuotes(own) + " is the same on both sides of a wall, and before 'then' it is " +
                      system.describe(first.typeOfNode(own)));
    }
  }
  Monitor wall{.name = name.text,
               .states = {"before", "after the first pattern", "after the second"},
               .marked = {2},
               .edges = {{.from = 0, .to = 1, .guard = first.condition(shared)},
                         {.from = 1, .to = 2, .guard = later.condition(shared)}},
               .origin = {name.place}};
  for (const std::string& node : shared) {
    wall.parameters.push_back({node, system.sortOf(first.typeOfNode(node))});
  }
  return wall;
}

} // namespace

void lowerProperties(System& system) {
  Table<bool> names("property");
  for (const auto& [name, shape, later] : system.syntax.properties) {
    names.declare(name, true);
    ShapeLowering first(system, shape);
    first.complete();
    Query query{.name = name.text, .origin = {name.place}};
    if (later) {
      query.claim = MonitorClaim{append(system.model.monitors, wallOf(system, first, *later, name))};
    } else {
      query.claim = FairFormula{Formula::apply(AG, {!first.condition({})})};
    }
    system.model.queries.push_back(std::move(query));
  }
}

} // namespace lowerc::session

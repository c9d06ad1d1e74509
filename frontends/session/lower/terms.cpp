#include "frontends/session/lower/terms.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::session {

using namespace ir;

namespace {

bool mayBeEqual(const Type& left, const Type& right) {
  if (left.is(Type::Kind::Nobody) || right.is(Type::Kind::Nobody)) {
    return left.is(Type::Kind::Agent) || right.is(Type::Kind::Agent);
  }
  const auto isInRight = [&](Id archetype) { return right.archetypes.contains(archetype); };
  return left.is(Type::Kind::Agent) ? llvm::any_of(left.archetypes, isInRight) : left == right;
}

bool fitsInto(const Type& given, const Type& wanted) {
  return mayBeEqual(given, wanted) && std::includes(wanted.archetypes.begin(), wanted.archetypes.end(),
                                                    given.archetypes.begin(), given.archetypes.end());
}

} // namespace

std::set<std::string> rootsOf(const Term& term) {
  std::set<std::string> roots;
  if (!term.path.empty()) {
    roots.insert(term.path.front().text);
  }
  for (const Term& operand : term.operands) {
    roots.merge(rootsOf(operand));
  }
  return roots;
}

std::vector<const Term*> conjunctsOf(const Term& term) {
  if (term.kind != Term::Kind::And) {
    return {&term};
  }
  std::vector<const Term*> parts;
  for (const Term& operand : term.operands) {
    llvm::append_range(parts, conjunctsOf(operand));
  }
  return parts;
}

void Scope::bindOwn(const Expr& agent, Id archetype) {
  const Typed self{.value = agent, .type = Type::agent(archetype), .isOpen = true};
  bind("self", self);
  for (const std::string& name : system_.archetypes[archetype].slots.names()) {
    bind(name, variableOf(self, {name}));
  }
}

void Scope::bindRoles(const Expr& session, const SessionKind& protocol) {
  for (const std::string& name : protocol.slots.names()) {
    const Slot& role = protocol.slots[name];
    bind(name, {.value = system_.read(session, role.field), .type = role.type, .isRole = true, .isOpen = true});
  }
}

Truth Scope::condition(const Term& term) const {
  if (term.kind == Term::Kind::Not) {
    const Truth inner = condition(term.operands.front());
    return {!inner.possible, !inner.certain};
  }
  if (term.kind != Term::Kind::And && term.kind != Term::Kind::Or) {
    const Typed atom = valueFor(term, {});
    return {atom.known && atom.value, !atom.known || atom.value};
  }
  const std::vector<Truth> parts = mapToVector(term.operands, [&](const Term& operand) { return condition(operand); });
  const Op op = term.kind == Term::Kind::And ? Op::And : Op::Or;
  return {Expr::apply(op, mapToVector(parts, &Truth::certain)), Expr::apply(op, mapToVector(parts, &Truth::possible))};
}

Typed Scope::valueFor(const Term& term, const Type& wanted) const {
  Typed found = value(term, &wanted);
  if (!fitsInto(found.type, wanted)) {
    throw Error(code::sortMismatch, term.place,
                "this is " + system_.describe(found.type) + ", where " + system_.describe(wanted) + " is needed");
  }
  return found;
}

Typed Scope::value(const Term& term, const Type* expected) const {
  switch (term.kind) {
  case Term::Kind::True:
  case Term::Kind::False:
    return {Expr::boolean(term.kind == Term::Kind::True)};
  case Term::Kind::None:
    return {nobody(), {Type::Kind::Nobody}};
  case Term::Kind::Path:
    return path(term.path, expected);
  case Term::Kind::Equal:
  case Term::Kind::NotEqual:
    return comparison(term);
  default: {
    const Truth truth = condition(term);
    return {truth.certain, {}, truth.certain == truth.possible ? Expr() : truth.certain || !truth.possible};
  }
  }
}

Typed Scope::comparison(const Term& term) const {
  // Which enum a member is of may show only on the other side.
  const Names& first = term.operands[0].path;
  const bool startsWithMember = first.size() == 1 && !names_.contains(first[0].text);
  const Typed left = value(term.operands[startsWithMember ? 1 : 0]);
  const Typed right = value(term.operands[startsWithMember ? 0 : 1], &left.type);
  if (!mayBeEqual(left.type, right.type)) {
    throw Error(code::sortMismatch, term.place,
                system_.describe(left.type) + " is compared with " + system_.describe(right.type));
  }
  const bool asksIfEmpty = left.type.is(Type::Kind::Nobody) || right.type.is(Type::Kind::Nobody);
  const Expr same = equal(left.value, right.value);
  return {term.kind == Term::Kind::Equal ? same : !same,
          {},
          asksIfEmpty ? left.known && right.known : left.isThere() && right.isThere()};
}

Typed Scope::root(const Name& name, const Type* expected) const {
  if (const Typed* bound = lookupOrNull(names_, name.text)) {
    return *bound;
  }
  std::vector<Id> enumerations = filterToVector(idsOf(system_.syntax.enumerations), [&](Id id) {
    return llvm::is_contained(system_.model.enumerations[id].members, name.text);
  });
  if (expected != nullptr && expected->is(Type::Kind::Member) && llvm::is_contained(enumerations, expected->id)) {
    enumerations = {expected->id};
  } else if (system_.residents.contains(name.text)) {
    const Named& resident = system_.residents[name.text];
    if (resident.object == none) {
      throw Error(code::unknownName, name.place, inQuotes(name.text) + " stands for several agents, and names none");
    }
    const Expr object = system_.model.objectExpr(resident.object);
    return {.value = object, .type = resident.type, .isOpen = seesEverything_};
  }
  if (enumerations.size() == 1) {
    const std::vector<std::string>& members = system_.model.enumerations[enumerations.front()].members;
    const int index = static_cast<int>(llvm::find(members, name.text) - members.begin());
    return {Expr::constant(EnumMember{enumerations.front(), index}), {Type::Kind::Member, enumerations.front()}};
  }
  if (!enumerations.empty()) {
    throw Error(code::unknownName, name.place, "several enums have the member " + inQuotes(name.text));
  }
  std::vector<std::string> known = system_.residents.names();
  llvm::append_range(known, llvm::make_first_range(names_));
  if (expected != nullptr && expected->is(Type::Kind::Member)) {
    llvm::append_range(known, system_.model.enumerations[expected->id].members);
  }
  throw Error(code::unknownName, name.place, unknownNameMessage("name", name.text, known));
}

Typed Scope::variableOf(const Typed& agent, const Name& name) const {
  const AgentKind& first = system_.archetypes[*agent.type.archetypes.begin()];
  if (name.text == "blocked") {
    return {first.blocked == none ? Expr::boolean(false) : system_.read(agent.value, first.blocked)};
  }
  Slot slot = first.slots.at(name);
  for (const Id id : agent.type.archetypes) {
    const AgentKind& other = system_.archetypes[id];
    if (!other.slots.contains(name.text) || other.slots[name.text].field != slot.field) {
      throw Error(code::unknownName, name.place,
                  "this may be an agent of " + other.name + ", which has no variable " + inQuotes(name.text) +
                      " like that of " + first.name);
    }
    const std::set<Id>& more = other.slots[name.text].type.archetypes;
    slot.type.archetypes.insert(more.begin(), more.end());
  }
  return {.value = system_.read(agent.value, slot.field), .type = slot.type, .isOpen = seesEverything_};
}

Typed Scope::roleOf(const Typed& session, const Name& name) const {
  const SessionKind& protocol = system_.protocols[session.type.id];
  const Slot& role = protocol.slots.at(name);
  const auto hasEnded = [&](Id location) {
    return protocol.mayStay.contains(location) && !protocol.mayStay.at(location).contains(name.text);
  };
  if (!session.locations.empty() && llvm::all_of(session.locations, hasEnded)) {
    system_.warnings.add(code::vacuous, name.place,
                         "the role " + inQuotes(name.text) + " is always empty in that state, after its last action");
  }
  return {.value = system_.read(session.value, role.field), .type = role.type, .isRole = true, .isOpen = true};
}

Typed Scope::path(const Names& names, const Type* expected) const {
  Typed found = root(names.front(), names.size() == 1 ? expected : nullptr);
  for (const Name& name : llvm::drop_begin(names)) {
    const bool isAgent = found.type.is(Type::Kind::Agent);
    if (!isAgent && !found.type.is(Type::Kind::Session)) {
      throw Error(code::sortMismatch, name.place, system_.describe(found.type) + " has no " + inQuotes(name.text));
    }
    if (!found.isOpen) {
      throw Error(code::invalidModel, name.place,
                  "only a pattern can read " + inQuotes(name.text) +
                      " from here: an agent sees its own variables, and a session those of its roles");
    }
    const Expr isThere = found.value.is(Op::Variable) ? found.known : found.known && !equal(found.value, nobody());
    found = isAgent ? variableOf(found, name) : roleOf(found, name);
    found.known = isThere;
  }
  return found;
}

void Scope::assign(const std::vector<Assignment>& assignments, const std::function<void(const Names&)>& mayWrite,
                   Rule& rule) const {
  std::vector<Expr> assigned;
  for (const auto& [names, written] : assignments) {
    const Name& name = names.back();
    if (name.text == "blocked") {
      throw Error(code::invalidModel, name.place, "only 'bjoin' and 'query' set 'blocked'");
    }
    const Typed target = path(names);
    mayWrite(names);
    if (llvm::is_contained(assigned, target.value)) {
      throw Error(code::invalidModel, name.place, inQuotes(name.text) + " is assigned twice in one step");
    }
    assigned.push_back(target.value);
    if (!written && target.type.is(Type::Kind::Agent)) {
      throw Error(code::sortMismatch, name.place, "a reference cannot take 'any': an agent has to meet the other");
    }
    Typed given;
    if (written) {
      given = valueFor(*written, target.type);
    } else {
      given.value = addParameter(rule, {"new " + name.text, system_.sortOf(target.type)});
    }
    // Where archetypes share the name of a reference, the value must suit each of them.
    if (names.size() > 1 && written) {
      for (const Id archetype : path({names.front()}).type.archetypes) {
        valueFor(*written, system_.archetypes[archetype].slots[name.text].type);
      }
    }
    rule.guard = rule.guard && given.isThere();
    rule.effects.push_back(Effect::assign(target.value, given.value));
  }
}

} // namespace lowerc::session

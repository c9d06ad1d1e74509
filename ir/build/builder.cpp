#include "ir/build/builder.h"

namespace lowerc::ir {

std::string UniqueNames::take(const std::string& wanted) {
  std::string name = wanted;
  while (!taken_.insert(name).second) {
    name = wanted + separator_ + std::to_string(++repeats_[wanted] + 1);
  }
  return name;
}

Builder::Builder(Model& model) : model_(model) {
  const auto reserveAll = [](UniqueNames& names, const auto& entities) {
    for (const auto& entity : entities) {
      names.reserve(entity.name);
    }
  };
  for (const Element& element : model.outline) {
    labels_.reserve(element.label);
  }
  for (Id owner = 0; owner < countOf(model.classes); ++owner) {
    reserveAll(locations_[owner], model.classes[owner].locations);
  }
  for (const Field& field : model.fields) {
    fields_[field.owner].reserve(field.name);
  }
  reserveAll(types_, model.enumerations);
  reserveAll(types_, model.classes);
  reserveAll(terms_, model.objects);
  reserveAll(terms_, model.predicates);
  reserveAll(agents_, model.agents);
  reserveAll(rules_, model.rules);
}

Id Builder::addElement(std::string kind, const std::string& name, Place place, Id parent, Shape shape) {
  return append(model_.outline, {std::move(kind), name, labels_.take(name), std::move(place), parent, shape});
}

Sort Builder::addEnumeration(const std::string& name, const std::vector<std::string>& members) {
  const Sort sort = Sort::enumeration(append(model_.enumerations, {types_.take(name)}));
  for (const std::string& member : members) {
    addMember(sort, member);
  }
  return sort;
}

Expr Builder::addMember(const Sort& enumeration, const std::string& name) {
  const int index = append(model_.enumerations[enumeration.id].members, members_[enumeration.id].take(name));
  return Expr::constant(EnumMember{enumeration.id, index});
}

Id Builder::addClass(const std::string& name, const Origin& origin) {
  return append(model_.classes, {.name = types_.take(name), .origin = origin});
}

Id Builder::addObject(const std::string& name, Id owner, const Origin& origin) {
  return append(model_.objects, {.name = terms_.take(name), .owner = owner, .origin = origin});
}

Id Builder::addSingleton(const std::string& name, const Origin& origin) {
  // The class and the object share a name, so it must be free for both.
  std::string unique = terms_.take(name);
  while (types_.take(unique) != unique) {
    unique = terms_.take(name);
  }
  const Id owner = append(model_.classes, {.name = unique, .origin = origin});
  return append(model_.objects, {.name = unique, .owner = owner, .origin = origin});
}

Id Builder::addLocation(Id object, const std::string& name, Id element, bool final) {
  return addLocationTo(model_.objects[object].owner, name, element, final);
}

Id Builder::addLocationTo(Id owner, const std::string& name, Id element, bool final) {
  return append(model_.classes[owner].locations, {locations_[owner].take(name), final, element});
}

Expr Builder::addField(Id object, const std::string& name, const Sort& sort, const Origin& origin) {
  return addFieldTo(model_.objectExpr(object), name, sort, origin);
}

Expr Builder::addFieldTo(const Expr& object, const std::string& name, const Sort& sort, const Origin& origin) {
  const Id owner = object.sort().id;
  const Id field = append(model_.fields, {.name = fields_[owner].take(name),
                                          .owner = owner,
                                          .sort = sort,
                                          .initial = Value::defaultOf(sort),
                                          .origin = origin});
  model_.classes[owner].fields.push_back(field);
  return Expr::field(object, field, sort);
}

Id Builder::addAgent(const std::string& name, const Origin& origin) {
  return append(model_.agents, {.name = agents_.take(name), .origin = origin});
}

Id Builder::addAgentFor(Id object, const Origin& origin) {
  return model_.objects[object].agent = addAgent(model_.objects[object].name, origin);
}

void Builder::observeWhole(Id agent, Id object) {
  for (const Cell& cell : model_.cellsOf(object)) {
    model_.agents[agent].observes.push_back(cell);
  }
}

Expr Builder::addPredicate(const std::string& name, Expr body, const Origin& origin) {
  return Expr::predicate(append(model_.predicates, {terms_.take(name), std::move(body), origin}));
}

void Builder::addRule(Rule rule) {
  if (rule.guard.isFalse()) {
    return;
  }
  rule.name = rules_.take(rule.name);
  rule.excerpt = rule.origin.place.excerpt();
  model_.rules.push_back(std::move(rule));
}

Expr pendingValue(const Rule& rule, const Expr& field) {
  for (const Effect& effect : rule.effects) {
    if (effect.kind == Effect::Kind::Assign && effect.field == field.id() && effect.object == field[0]) {
      return effect.value;
    }
  }
  return field;
}

void assign(Rule& rule, const Expr& field, Expr value) {
  std::erase_if(rule.effects, [&](const Effect& effect) {
    return effect.kind == Effect::Kind::Assign && effect.field == field.id() && effect.object == field[0];
  });
  rule.effects.push_back(Effect::assign(field, std::move(value)));
}

Expr addParameter(Rule& rule, Parameter parameter) {
  const std::string wanted = parameter.name;
  for (int number = 2; rule.findParameter(parameter.name) != none; ++number) {
    parameter.name = wanted + "#" + std::to_string(number);
  }
  rule.parameters.push_back(std::move(parameter));
  return rule.parameters.back().expr();
}

} // namespace lowerc::ir

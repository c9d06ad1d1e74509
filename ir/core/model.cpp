#include "ir/core/model.h"

#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"
#include "ir/core/walk.h"

#include <map>
#include <span>

namespace lowerc::ir {
namespace {

std::string qualifier(const Model& model, const std::string& object, Id field) {
  const Shape shape = model.shapeOf(model.fields[field].origin.element);
  return shape == Shape::Variable || shape == Shape::Link ? "" : object + ".";
}

} // namespace

std::string Element::attribute(const std::string& key) const {
  const auto* found = findOrNull(attributes, [&](const auto& entry) { return entry.first == key; });
  return found != nullptr ? found->second : "";
}

const Approximation& Rule::approximation() const {
  for (const Parameter& parameter : parameters) {
    if (!parameter.approximate.empty()) {
      return parameter.approximate;
    }
  }
  return approximate;
}

std::string Event::textAt(std::size_t position) const {
  const bool isText =
      position < arguments.size() && arguments[position].isConstant() && arguments[position].value().isString();
  return isText ? arguments[position].value().string() : "";
}

Id Rule::findParameter(const std::string& wanted) const {
  return findNamed(parameters, wanted);
}

std::vector<Id> Model::objectsOf(Id owner) const {
  return filterToVector(idsOf(objects), [&](Id object) { return objects[object].owner == owner; });
}

std::vector<Cell> Model::cellsOf(Id object) const {
  const Class& owner = classes[objects[object].owner];
  std::vector<Cell> cells;
  if (!owner.locations.empty()) {
    cells.push_back({object, none});
  }
  for (const Id field : owner.fields) {
    cells.push_back({object, field});
  }
  return cells;
}

std::optional<Value> Model::initialValue(const Cell& cell) const {
  for (const auto& [field, value] : objects[cell.object].values) {
    if (field == cell.field) {
      return value;
    }
  }
  const Field& field = fields[cell.field];
  return field.arbitrary ? std::nullopt : std::optional(field.initial);
}

std::vector<Value> Model::valuesOf(const Sort& sort) const {
  std::vector<Value> values;
  if (sort.is(Sort::Kind::Bool)) {
    values = {Value(false), Value(true)};
  } else if (sort.is(Sort::Kind::Enum)) {
    for (int index = 0; index < countOf(enumerations[sort.id].members); ++index) {
      values.emplace_back(EnumMember{sort.id, index});
    }
  } else if (sort.is(Sort::Kind::Ref)) {
    for (const Id object : objectsOf(sort.id)) {
      values.emplace_back(ObjectRef{object});
    }
  } else if (sort.is(Sort::Kind::Range) && static_cast<std::size_t>(sort.high - sort.low) < limits::groundRules) {
    for (std::int64_t number = sort.low; number <= sort.high; ++number) {
      values.emplace_back(Number(number));
    }
  } else {
    throw Error(code::limit, {}, "a choice has more than " + std::to_string(limits::groundRules) + " values");
  }
  return values;
}

bool Model::hasOneStart() const {
  return initially.isTrue() && llvm::none_of(fields, std::mem_fn(&Field::arbitrary));
}

Expr Model::allFinal() const {
  std::vector<Expr> conditions;
  for (Id object = 0; object < countOf(objects); ++object) {
    const std::vector<Location>& locations = classes[objects[object].owner].locations;
    std::vector<Expr> finals;
    for (Id location = 0; location < countOf(locations); ++location) {
      if (locations[location].final) {
        finals.push_back(Expr::at(objectExpr(object), location));
      }
    }
    if (finals.size() < locations.size()) {
      conditions.push_back(anyOf(finals));
    }
  }
  return allOf(conditions);
}

Id Model::agentOf(Id object) const {
  const Id agent = object < countOf(objects) ? objects[object].agent : none;
  return agent == none ? environment : agent;
}

Id Model::objectOf(Id agent) const {
  for (Id object = 0; object < countOf(objects); ++object) {
    if (objects[object].agent == agent) {
      return object;
    }
  }
  return none;
}

const Port* Model::findPort(Id partner, const std::string& operation, bool isInbound) const {
  return findOrNull(ports, [&](const Port& port) {
    return port.partner == partner && port.operation == operation && port.isInbound == isInbound;
  });
}

std::string Model::pathOf(Id element) const {
  std::string path;
  for (; element != none; element = outline[element].parent) {
    path.insert(0, outline[element].name + (path.empty() ? "" : "/"));
  }
  return path;
}

bool Model::isWithin(Id element, Id ancestor) const {
  while (element != none && element != ancestor) {
    element = outline[element].parent;
  }
  return element != none;
}

std::string Model::sourceName(const std::string& object, Id field) const {
  return qualifier(*this, object, field) + fields[field].name;
}

std::string Model::sourceNameOfDatum(const std::string& object, Id field) const {
  return fields[field].presenceOf.empty() ? "" : qualifier(*this, object, field) + fields[field].presenceOf;
}

bool hasSeparateChoices(const Rule& rule) {
  std::map<Id, const Effect*> writers;
  bool areSeparate = true;
  for (const Effect& outer : rule.effects) {
    const Effect* writer = outer.kind == Effect::Kind::Choose ? &outer : nullptr;
    const std::span alone(&outer, 1);
    forEachEffect(alone, [&](const Effect& effect) {
      if (effect.kind == Effect::Kind::Assign && writers.try_emplace(effect.field, writer).first->second != writer) {
        areSeparate = false;
      }
    });
  }
  return areSeparate;
}

std::vector<std::vector<Id>> choicesOf(const Rule& rule) {
  std::vector<std::vector<Id>> choices;
  for (const Effect& effect : rule.effects) {
    if (effect.kind == Effect::Kind::Choose) {
      choices.emplace_back();
      for (Id option = none; option < countOf(effect.body); ++option) {
        choices.back().push_back(option);
      }
    }
  }
  return choices;
}

bool Monitor::Edge::mayMatch(const Event& candidate) const {
  if (event != candidate.name || arguments.size() > candidate.arguments.size()) {
    return false;
  }
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::optional<Expr>& pattern = arguments[index];
    const Expr& argument = candidate.arguments[index];
    if (!pattern || !pattern->isConstant() || !argument.isConstant()) {
      continue;
    }
    // The name of an object is null once the object is deleted.
    const bool mayBeDeleted = argument.value().isRef() && pattern->value() == Value(ObjectRef{});
    if (pattern->value() != argument.value() && !mayBeDeleted) {
      return false;
    }
  }
  return true;
}

void Monitor::keepViolations() {
  const std::vector<Id>& violations = kind == Kind::Accept ? offending : marked;
  std::erase_if(edges, [&](const Edge& edge) { return llvm::is_contained(violations, edge.from); });
}

bool Monitor::isLatch() const {
  const auto marksStart = [&](const Edge& edge) { return edge.from == 0 && isMarked(edge.to); };
  return !isMarked(0) && offending.empty() && llvm::all_of(edges, marksStart);
}

const Origin& Model::siteOf(const Monitor& monitor, const Monitor::Edge& edge, Id rule) const {
  if (!edge.event.empty()) {
    return rules[rule].origin;
  }
  return edge.guard.is(Op::Predicate) ? predicates[edge.guard.id()].origin : monitor.origin;
}

Expr Model::expandPredicates(const Expr& expr) const {
  std::map<Id, Expr> expanded;
  const std::function<Expr(const Expr&)> expand = [&](const Expr& node) {
    if (!node.is(Op::Predicate)) {
      return node;
    }
    return getOrCreate(expanded, node.id(), [&] { return predicates[node.id()].body.rewrite(expand); });
  };
  return expr.rewrite(expand);
}

} // namespace lowerc::ir

#include "frontends/props/terms.h"

#include <algorithm>
#include <set>

namespace lowerc::props {

using namespace ir;

namespace {

/// The event's first argument, if it is written text.
const std::string* labelOf(const Event& event) {
  const bool hasLabel =
      !event.arguments.empty() && event.arguments[0].isConstant() && event.arguments[0].value().isString();
  return hasLabel ? &event.arguments[0].value().string() : nullptr;
}

/// `constant` in the sort of the value that it is compared with, where its spelling allows.
Expr adapted(const Model& model, const Expr& constant, const Sort& sort) {
  const Value& value = constant.value();
  const std::string spelling = value.isString() ? value.string()
                               : value.isBool() ? (value.truth() ? "true" : "false")
                                                : "";
  if (sort.is(Sort::Kind::Enum) && !value.isNumber()) {
    const std::vector<std::string>& members = model.enumerations[sort.id].members;
    const auto found = std::find(members.begin(), members.end(), spelling);
    if (found == members.end()) {
      throw Error(code::unknownName, {}, unknownNameMessage("value", spelling, members));
    }
    return Expr::constant(EnumMember{sort.id, static_cast<int>(found - members.begin())});
  }
  if (sort.is(Sort::Kind::Bool) && (spelling == "true" || spelling == "false")) {
    return Expr::boolean(spelling == "true");
  }
  if (const std::optional<Number> number = sort.isNumeric() ? Number::parse(spelling) : std::nullopt) {
    return Expr::number(*number);
  }
  return sort.is(Sort::Kind::String) && value.isBool() ? Expr::string(spelling) : constant;
}

} // namespace

Terms::Terms(Model& model) : model_(model), builder_(model) {
  for (Id object = 0; object < countOf(model.objects); ++object) {
    for (const Id field : model.classes[model.objects[object].owner].fields) {
      cells_.emplace(model.sourceName(model.objects[object].name, field), Cell{object, field});
    }
  }
}

Term Terms::data(const std::string& name, std::vector<std::string> others) const {
  if (const auto found = cells_.find(name); found != cells_.end()) {
    return {model_.read(found->second), model_.fields[found->second.field].definedWhen, name};
  }
  if (const auto found = cells_.find(name + "?"); found != cells_.end()) {
    return {Expr(), model_.read(found->second), name + "?"};
  }
  std::vector<std::string> known = std::move(others);
  for (const Predicate& predicate : model_.predicates) {
    known.push_back(predicate.name);
  }
  for (const auto& [each, cell] : cells_) {
    known.push_back(each.substr(0, each.size() - (each.ends_with('?') ? 1 : 0)));
  }
  throw Error(code::unknownName, {}, unknownNameMessage("name", name, known));
}

Expr Terms::test(const std::string& test, const std::string& subject) {
  if (test == "present") {
    return data(subject).defined;
  }
  return test == "at" ? at(subject) : happened(test, subject);
}

Id Terms::element(const std::string& subject, const std::vector<bool>& eligible) const {
  std::vector<Id> matches;
  for (Id id = 0; id < countOf(model_.outline); ++id) {
    if (eligible[id] && ("/" + model_.pathOf(id)).ends_with("/" + subject)) {
      matches.push_back(id);
    } else if (eligible[id] && model_.outline[id].label == subject) {
      return id;
    }
  }
  if (matches.size() > 1) {
    std::vector<std::string> paths;
    paths.reserve(matches.size());
    for (const Id id : matches) {
      paths.push_back(model_.pathOf(id) + " (line " + std::to_string(model_.outline[id].place.line) + ")");
    }
    throw Error(code::duplicateName, {},
                inQuotes(subject) + " could be " + join(paths, " or ") +
                    "; give more of its path, or a name of its own");
  }
  return matches.empty() ? none : matches.front();
}

std::vector<bool> Terms::activities() const {
  std::vector<bool> found(model_.outline.size());
  for (const Class& owner : model_.classes) {
    for (const Location& location : owner.locations) {
      for (Id id = location.element; id != none && !found[id]; id = model_.outline[id].parent) {
        found[id] = true;
      }
    }
  }
  return found;
}

Expr Terms::at(const std::string& subject) const {
  const std::vector<bool> eligible = activities();
  const Id activity = element(subject, eligible);
  std::vector<Expr> places;
  std::vector<std::string> known;
  for (Id object = 0; object < countOf(model_.objects); ++object) {
    const std::vector<Location>& locations = model_.classes[model_.objects[object].owner].locations;
    for (Id id = 0; id < countOf(locations); ++id) {
      const Id within = locations[id].element;
      const std::string name = model_.objects[object].name + "." + locations[id].name;
      if (activity != none ? model_.isWithin(within, activity) : name == subject) {
        places.push_back(Expr::at(model_.objectExpr(object), id));
      }
      known.push_back(within != none ? model_.outline[within].name : name);
    }
  }
  if (places.empty()) {
    throw Error(code::unknownName, {}, unknownNameMessage("activity", subject, known));
  }
  return anyOf(places);
}

Expr Terms::happened(const std::string& event, const std::string& subject) {
  std::set<std::string> events = {"at", "present", "started", "completed", "skipped"};
  std::set<std::string> labels;
  for (const Rule& rule : model_.rules) {
    for (const Event& each : rule.events) {
      events.insert(each.name);
      if (each.name == event && labelOf(each) != nullptr) {
        labels.insert(*labelOf(each));
      }
    }
  }
  if (!events.contains(event)) {
    throw Error(code::unknownName, {}, unknownNameMessage("test or event", event, {events.begin(), events.end()}));
  }
  // An activity is a fair subject of its life cycle even if it can never, say, complete.
  const bool isLifeCycle = event == "started" || event == "completed" || event == "skipped";
  std::vector<bool> eligible = activities();
  std::vector<std::string> known(labels.begin(), labels.end());
  for (Id id = 0; id < countOf(model_.outline); ++id) {
    eligible[id] = eligible[id] && (isLifeCycle || labels.contains(model_.outline[id].label));
    if (eligible[id]) {
      known.push_back(model_.outline[id].name);
    }
  }
  if (const Id activity = element(subject, eligible); activity != none) {
    return historyFlag(event, model_.outline[activity].label);
  }
  if (!labels.contains(subject)) {
    throw Error(code::unknownName, {},
                unknownNameMessage(isLifeCycle ? "activity" : "subject of " + inQuotes(event), subject, known));
  }
  return historyFlag(event, subject);
}

/// A field that no agent observes, set by every rule with the event.
Expr Terms::historyFlag(const std::string& event, const std::string& argument) {
  const auto [entry, isNew] = flags_.try_emplace({event, argument});
  if (!isNew) {
    return entry->second;
  }
  if (history_ == none) {
    history_ = builder_.addSingleton("history", {});
  }
  entry->second = builder_.addField(history_, event + "(" + argument + ")", Sort::boolean(), {});
  const auto matches = [&](const Event& each) {
    return each.name == event && labelOf(each) != nullptr && *labelOf(each) == argument;
  };
  for (Rule& rule : model_.rules) {
    if (std::any_of(rule.events.begin(), rule.events.end(), matches)) {
      rule.effects.push_back(Effect::assign(entry->second, Expr()));
    }
  }
  return entry->second;
}

Expr compare(const Model& model, Op op, const Term& left, const Term& right) {
  for (const Term* side : {&left, &right}) {
    if (side->name.ends_with('?')) {
      throw Error(code::sortMismatch, {},
                  inQuotes(side->name.substr(0, side->name.size() - 1)) +
                      " has no value of its own to compare; name a part or element of it");
    }
  }
  std::vector<Expr> values = {left.value, right.value};
  for (const std::size_t side : {0, 1}) {
    values[side] = values[side].isConstant() ? adapted(model, values[side], values[1 - side].sort()) : values[side];
  }
  Expr spellsNumber;
  const bool numeric = !isEquality(op) || values[0].sort().isNumeric() || values[1].sort().isNumeric();
  for (Expr& value : values) {
    if (numeric && value.sort().is(Sort::Kind::String) && !value.isConstant()) {
      spellsNumber = spellsNumber && Expr::apply(Op::IsNumber, {value});
      value = Expr::apply(Op::ToNumber, {value});
    }
  }
  const Expr holds = spellsNumber && Expr::apply(op == Op::NotEqual ? Op::Equal : op, values);
  return left.defined && right.defined && (op == Op::NotEqual ? !holds : holds);
}

} // namespace lowerc::props

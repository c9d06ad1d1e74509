#include "frontends/props/terms.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lowerc::props {

using namespace ir;

namespace {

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

Terms::Terms(Model& model) : model_(model), builder_(model), events_(model) {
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

Expr Terms::test(const WrittenEvent& written) {
  const std::string& subject = written.arguments.front().text;
  if (written.name != "present" && written.name != "at") {
    return happened(written);
  }
  for (const WrittenEvent::Argument* narrowing : {&written.agent, &written.exception}) {
    if (narrowing->kind == WrittenEvent::Argument::Kind::Constant) {
      throw Error(code::syntax, narrowing->place,
                  "only an event can be narrowed, and " + inQuotes(written.name) + " is none");
    }
  }
  return written.name == "at" ? at(subject) : data(subject).defined;
}

Expr Terms::at(const std::string& subject) const {
  std::vector<Id> activities = events_.elementsCalled(subject, events_.activities());
  if (!events_.namesSites() && !activities.empty()) {
    activities = {events_.elementCalled(subject, events_.activities())};
  }
  const auto isMeant = [&](Id element) {
    return llvm::any_of(activities, [&](Id activity) { return model_.isWithin(element, activity); });
  };
  std::vector<Expr> places;
  std::vector<std::string> known;
  for (Id object = 0; object < countOf(model_.objects); ++object) {
    const std::vector<Location>& locations = model_.classes[model_.objects[object].owner].locations;
    for (Id id = 0; id < countOf(locations); ++id) {
      const Id within = locations[id].element;
      const std::string name = model_.objects[object].name + "." + locations[id].name;
      if (activities.empty() ? name == subject : isMeant(within)) {
        places.push_back(Expr::at(model_.objectExpr(object), id));
      }
      known.push_back(within != none ? model_.outline[within].name : name);
    }
  }
  for (Id owner = 0; owner < countOf(model_.classes); ++owner) {
    const Class& frames = model_.classes[owner];
    // A frame that is wholly within the activity has a caller that waits within it.
    for (Id id = 0; id < countOf(frames.locations) && !isMeant(frames.origin.element); ++id) {
      if (isMeant(frames.locations[id].element) && model_.objectsOf(owner).empty()) {
        places.push_back(
            Expr::quantifier(Op::Exists, "frame", owner, Expr::at(Expr::variable("frame", Sort::ref(owner)), id)));
      }
    }
  }
  if (places.empty() && activities.empty()) {
    throw Error(code::unknownName, {}, unknownNameMessage(events_.namesSites() ? "step" : "activity", subject, known));
  }
  return anyOf(places);
}

/// A field that no agent observes, set by every rule with the event.
Expr Terms::happened(const WrittenEvent& written) {
  const Events::Selection selection = events_.select(written);
  std::string name = written.name + "(" + selection.written.arguments.front().text + ")";
  name += written.agent.text.empty() ? "" : " by " + written.agent.text;
  name += written.exception.text.empty() ? "" : " with " + written.exception.text;
  const auto [entry, isNew] = flags_.try_emplace(name);
  if (!isNew) {
    return entry->second;
  }
  if (history_ == none) {
    history_ = builder_.addSingleton("history", {written.place});
  }
  const Expr flag = entry->second = builder_.addField(history_, name, Sort::boolean(), {written.place});
  for (Rule& rule : model_.rules) {
    Expr happens = Expr::boolean(false);
    for (const Event& event : rule.events) {
      happens = happens || events_.isSelected(selection, rule, event);
    }
    if (!happens.isFalse() && rule.bound.empty()) {
      rule.effects.push_back(Effect::assign(flag, happens || flag));
    }
  }
  return flag;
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

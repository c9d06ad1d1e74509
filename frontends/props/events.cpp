#include "frontends/props/events.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

#include <unordered_map>

namespace lowerc::props {

using namespace ir;
using ArgumentKind = WrittenEvent::Argument::Kind;

namespace {

/// An activity is a fair subject of these even if it can never, say, complete.
bool isLifeCycle(const std::string& event, bool ofSteps) {
  static const std::set<std::string> steps = {"posted",    "starting",   "started",   "completing",
                                              "completed", "terminated", "retracted", "optedout"};
  static const std::set<std::string> activities = {"started", "completed", "skipped"};
  return (ofSteps ? steps : activities).contains(event);
}

/// The constants that a conditional can come to.
std::vector<Expr> outcomesOf(const Expr& argument) {
  if (!argument.is(Op::IfThenElse)) {
    return argument.isConstant() ? std::vector{argument} : std::vector<Expr>();
  }
  std::vector<Expr> outcomes = outcomesOf(argument[1]);
  llvm::append_range(outcomes, outcomesOf(argument[2]));
  return outcomes;
}

/// An exception goes by its class, with or without the package, whichever variant of it a front end has numbered.
bool isCalled(const std::string& member, const std::string& written) {
  const std::string name = member.substr(0, member.find('#'));
  return member == written || name == written || written.ends_with("." + name);
}

/// Only a conditional is worth keeping of what is computed.
Event shapeOf(Event event) {
  event.condition = {};
  for (Expr& argument : event.arguments) {
    const bool isChoice = argument.is(Op::IfThenElse) && argument[1].isConstant() && argument[2].isConstant();
    if (isChoice && argument.sort().is(Sort::Kind::Enum)) {
      argument = ifThenElse(Expr::variable("", Sort::boolean()), argument[1], argument[2]);
    } else if (!argument.isConstant()) {
      argument = Expr::variable("", argument.sort());
    }
  }
  return event;
}

std::optional<Sort> joinedSorts(const Sort& left, const Sort& right) {
  if (left.is(Sort::Kind::Range) && right.is(Sort::Kind::Range)) {
    return Sort::range(std::min(left.low, right.low), std::max(left.high, right.high));
  }
  if (left.isNumeric() && right.isNumeric()) {
    return left.isWhole() && right.isWhole() ? Sort::integer() : Sort::decimal();
  }
  return left == right ? std::optional(left) : std::nullopt;
}

Sort narrowSortOf(const Expr& argument) {
  const bool isNumber = argument.isConstant() && argument.value().isNumber();
  const std::optional<std::int64_t> number = isNumber ? argument.value().number().toInt64() : std::nullopt;
  return number && std::abs(*number) < INT32_MAX ? Sort::range(*number, *number) : argument.sort();
}

} // namespace

Events::Events(const Model& model) : model_(model), sites_(model), activities_(model.outline.size()) {
  std::unordered_multimap<std::size_t, std::size_t> known;
  for (const Rule& rule : model.rules) {
    for (const Event& event : rule.events) {
      Shape shape{shapeOf(event), agentOf(rule, event)};
      std::size_t hash = llvm::hash_combine(event.name, shape.agent);
      llvm::for_each(shape.event.arguments,
                     [&](const Expr& argument) { hash = llvm::hash_combine(hash, argument.hash()); });
      const auto isSame = [&](const auto& entry) {
        const Shape& other = shapes_[entry.second];
        return other.agent == shape.agent && other.event.name == event.name &&
               other.event.arguments == shape.event.arguments;
      };
      if (llvm::none_of(llvm::make_range(known.equal_range(hash)), isSame)) {
        known.emplace(hash, append(shapes_, std::move(shape)));
      }
    }
  }
  for (const Class& owner : model.classes) {
    for (const Location& location : owner.locations) {
      for (Id id = location.element; id != none && !activities_[id]; id = model.outline[id].parent) {
        activities_[id] = true;
      }
    }
  }
  for (Id element = 0; sites_.areNamed() && element < countOf(model.outline); ++element) {
    activities_[element] = !sites_.agentAt(element).empty();
  }
}

std::string Events::agentOf(const Rule& rule, const Event& event) const {
  if (const Id site = sites_.of(event); site != none) {
    return sites_.agentAt(site);
  }
  return rule.agentParameter == none ? model_.agents[rule.agent].name : "";
}

std::string Events::spelling(const Value& value) const {
  if (value.isMember()) {
    return model_.enumerations[value.member().enumeration].members[value.member().index];
  }
  return value.isString() ? value.string() : "";
}

std::optional<Expr> Events::constantOf(const std::string& text, const Sort& sort) const {
  if (sort.is(Sort::Kind::Enum)) {
    const std::vector<std::string>& members = model_.enumerations[sort.id].members;
    const int index = static_cast<int>(llvm::find(members, text) - members.begin());
    return index < countOf(members) ? std::optional(Expr::constant(EnumMember{sort.id, index})) : std::nullopt;
  }
  if (sort.is(Sort::Kind::Ref)) {
    const Id object = findNamed(model_.objects, text);
    return object != none && model_.objects[object].owner == sort.id ? std::optional(model_.objectExpr(object))
                                                                     : std::nullopt;
  }
  if (sort.is(Sort::Kind::Bool)) {
    return text == "true" || text == "false" ? std::optional(Expr::boolean(text == "true")) : std::nullopt;
  }
  const std::optional<Number> number = Number::parse(text);
  return !sort.isNumeric() ? Expr::string(text) : number ? std::optional(Expr::number(*number)) : std::nullopt;
}

std::vector<Id> Events::elementsCalled(const std::string& subject, const std::vector<bool>& eligible) const {
  std::vector<Id> matches;
  for (Id id = 0; id < countOf(model_.outline); ++id) {
    const Element& element = model_.outline[id];
    const bool mayEndPath = subject.ends_with(element.name) || element.name.ends_with(subject);
    if (eligible[id] && mayEndPath && ("/" + model_.pathOf(id)).ends_with("/" + subject)) {
      matches.push_back(id);
    } else if (eligible[id] && element.label == subject) {
      return {id};
    }
  }
  return matches;
}

Id Events::elementCalled(const std::string& subject, const std::vector<bool>& eligible) const {
  const std::vector<Id> matches = elementsCalled(subject, eligible);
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

std::set<std::string> Events::eventNames() const {
  std::set<std::string> names;
  llvm::for_each(shapes_, [&](const Shape& shape) { names.insert(shape.event.name); });
  return names;
}

/// Empty if the event's first argument is no name of anything.
std::vector<std::string> Events::subjectsOf(const std::string& event) const {
  std::set<std::string> subjects;
  for (const Shape& shape : shapes_) {
    if (shape.event.name != event || shape.event.arguments.empty()) {
      continue;
    }
    const Expr& first = shape.event.arguments.front();
    if (!first.isConstant() || !first.value().isString()) {
      return {};
    }
    subjects.insert(first.value().string());
  }
  for (Id id = 0; isLifeCycle(event, namesSites()) && id < countOf(model_.outline); ++id) {
    if (activities_[id]) {
      subjects.insert(namesSites() ? model_.outline[id].name : model_.outline[id].label);
    }
  }
  return {subjects.begin(), subjects.end()};
}

std::string Events::unknownSubject(const WrittenEvent& written) const {
  const std::string& subject = written.arguments.front().text;
  const auto isUnused = [&](const Element& each) { return each.kind == unusedKind && each.name == subject; };
  if (llvm::any_of(model_.outline, isUnused)) {
    return "the step " + inQuotes(subject) + " is not under the root " + inQuotes(model_.name) + "; see --root";
  }
  std::vector<std::string> known = subjectsOf(written.name);
  for (Id id = 0; subject.find('/') != std::string::npos && id < countOf(model_.outline); ++id) {
    const Element& element = model_.outline[id];
    if (activities_[id] && element.parent != none) {
      known.push_back(model_.outline[element.parent].name + "/" + element.name);
      known.push_back(model_.pathOf(id));
    }
  }
  const std::string kind = !isLifeCycle(written.name, namesSites()) ? "subject of " + inQuotes(written.name)
                           : namesSites()                           ? "step"
                                                                    : "activity";
  return unknownNameMessage(kind, subject, known);
}

void Events::resolveSubject(Selection& selection) const {
  WrittenEvent::Argument& subject = selection.written.arguments.front();
  const std::vector<std::string> subjects = subjectsOf(selection.written.name);
  const bool isKnown = subjects.empty() || llvm::is_contained(subjects, subject.text);
  if (namesSites() && !isKnown) {
    const std::vector<Id> sites = elementsCalled(subject.text, activities_);
    if (!sites.empty()) {
      selection.sites.emplace(sites.begin(), sites.end());
      subject.kind = ArgumentKind::Anything;
      return;
    }
  } else if (!namesSites()) {
    std::vector<bool> eligible = activities_;
    for (Id id = 0; id < countOf(model_.outline); ++id) {
      eligible[id] = eligible[id] && std::binary_search(subjects.begin(), subjects.end(), model_.outline[id].label);
    }
    if (const Id activity = elementCalled(subject.text, eligible); activity != none) {
      subject.text = model_.outline[activity].label;
      return;
    }
  }
  if (!isKnown) {
    throw Error(code::unknownName, {}, unknownSubject(selection.written));
  }
}

void Events::checkNarrowing(const WrittenEvent& written) const {
  if (written.agent.kind == ArgumentKind::Constant && findNamed(model_.agents, written.agent.text) == none) {
    throw Error(code::unknownName, written.agent.place,
                unknownNameMessage("agent", written.agent.text, namesOf(model_.agents)));
  }
  if (written.exception.kind != ArgumentKind::Constant) {
    return;
  }
  std::vector<std::string> known;
  for (const Shape& shape : shapes_) {
    for (std::size_t position = 1; shape.event.name == written.name && position < shape.event.arguments.size();
         ++position) {
      for (const Expr& outcome : outcomesOf(shape.event.arguments[position])) {
        if (sites_.of(outcome.value()) == none) {
          known.push_back(spelling(outcome.value()));
        }
      }
    }
  }
  if (llvm::none_of(known, [&](const std::string& each) { return isCalled(each, written.exception.text); })) {
    throw Error(code::unknownName, written.exception.place,
                "for " + inQuotes(written.name) + ", " +
                    unknownNameMessage("exception", written.exception.text, known));
  }
}

Events::Selection Events::select(WrittenEvent written) const {
  if (const std::set<std::string> names = eventNames();
      !names.contains(written.name) && !isLifeCycle(written.name, namesSites())) {
    throw Error(code::unknownName, written.place,
                unknownNameMessage("event", written.name, {names.begin(), names.end()}));
  }
  checkNarrowing(written);
  Selection selection{std::move(written)};
  if (const auto& arguments = selection.written.arguments;
      !arguments.empty() && arguments.front().kind == ArgumentKind::Constant) {
    locatedAt(arguments.front().place, [&] { resolveSubject(selection); });
  }
  return selection;
}

Events::Selection Events::selectLiterally(WrittenEvent written, Warnings& warnings) const {
  const std::set<std::string> names = eventNames();
  const std::vector<std::string> subjects = subjectsOf(written.name);
  if (!names.contains(written.name) && !isLifeCycle(written.name, namesSites())) {
    warnings.add(code::unknownName, written.place,
                 "this edge is never taken: " +
                     unknownNameMessage("event", written.name, {names.begin(), names.end()}));
  } else if (!subjects.empty() && !written.arguments.empty() &&
             written.arguments.front().kind == ArgumentKind::Constant &&
             !llvm::is_contained(subjects, written.arguments.front().text)) {
    warnings.add(code::unknownName, written.arguments.front().place,
                 "this edge is never taken: " + unknownSubject(written));
  }
  return {std::move(written)};
}

std::vector<EventPattern> Events::withException(const EventPattern& pattern, const Event& event,
                                                const std::string& exception) const {
  std::vector<EventPattern> patterns;
  for (std::size_t position = 1; position < event.arguments.size(); ++position) {
    for (const Expr& outcome : outcomesOf(event.arguments[position])) {
      if (sites_.of(outcome.value()) == none && isCalled(spelling(outcome.value()), exception)) {
        EventPattern& narrowed = patterns.emplace_back(pattern);
        narrowed.arguments.resize(std::max(pattern.arguments.size(), position + 1));
        narrowed.arguments[position] = outcome;
      }
    }
  }
  return patterns;
}

std::vector<EventPattern> Events::match(const Selection& selection, const Event& event,
                                        const std::vector<Parameter>& parameters) const {
  const WrittenEvent& written = selection.written;
  if (written.name != event.name || written.arguments.size() > event.arguments.size() ||
      (selection.sites && !selection.sites->contains(sites_.of(event)))) {
    return {};
  }
  EventPattern pattern{event.name};
  for (const auto& [wanted, actual] : llvm::zip(written.arguments, event.arguments)) {
    std::optional<Expr>& argument = pattern.arguments.emplace_back();
    if (wanted.kind == ArgumentKind::Constant) {
      argument = constantOf(wanted.text, actual.sort());
      if (!argument || (actual.isConstant() && actual.value() != argument->value())) {
        return {};
      }
    } else if (const Id parameter = findNamed(parameters, wanted.text);
               wanted.kind == ArgumentKind::Variable && parameter != none) {
      argument = parameters[parameter].expr();
    }
  }
  for (std::size_t position = 0; position < event.arguments.size(); ++position) {
    const Expr& actual = event.arguments[position];
    const bool needsSite = selection.sites || written.agent.kind == ArgumentKind::Constant;
    if (needsSite && actual.isConstant() && sites_.of(actual.value()) != none) {
      pattern.arguments.resize(std::max(pattern.arguments.size(), position + 1));
      pattern.arguments[position] = actual;
    }
  }
  return written.exception.kind == ArgumentKind::Constant ? withException(pattern, event, written.exception.text)
                                                          : std::vector{pattern};
}

std::optional<Sort> Events::sortOf(const std::string& variable, const std::vector<Selection>& uses) const {
  std::optional<Sort> sort;
  for (const Selection& use : uses) {
    for (std::size_t position = 0; position < use.written.arguments.size(); ++position) {
      const WrittenEvent::Argument& argument = use.written.arguments[position];
      if (argument.kind != ArgumentKind::Variable || argument.text != variable) {
        continue;
      }
      for (const Shape& shape : shapes_) {
        if (match(use, shape.event, {}).empty()) {
          continue;
        }
        const Sort here = narrowSortOf(shape.event.arguments[position]);
        if (sort = joinedSorts(sort.value_or(here), here); !sort) {
          throw Error(code::sortMismatch, argument.place,
                      inQuotes(variable) + " stands for two kinds of things, such as a step and an instance");
        }
      }
    }
  }
  return sort;
}

std::vector<EventPattern> Events::patternsOf(const Selection& selection,
                                             const std::vector<Parameter>& parameters) const {
  const WrittenEvent::Argument& agent = selection.written.agent;
  const auto isByAgent = [&](const Shape& shape) {
    return agent.kind != ArgumentKind::Constant || shape.agent == agent.text;
  };
  std::vector<EventPattern> patterns;
  for (const Shape& shape : llvm::make_filter_range(shapes_, isByAgent)) {
    for (EventPattern& pattern : match(selection, shape.event, parameters)) {
      if (agent.kind == ArgumentKind::Constant && !namesSites()) {
        // Any constant may be what tells one agent's event from another's.
        pattern.arguments.resize(shape.event.arguments.size());
        for (const auto& [wanted, actual] : llvm::zip(pattern.arguments, shape.event.arguments)) {
          wanted = !wanted && actual.isConstant() ? actual : wanted;
        }
      }
      if (!llvm::is_contained(patterns, pattern)) {
        patterns.push_back(std::move(pattern));
      }
    }
  }
  for (const Shape& shape : shapes_) {
    const auto matches = [&](const EventPattern& each) {
      return Monitor::Edge{0, 0, each.name, each.arguments}.mayMatch(shape.event);
    };
    if (!isByAgent(shape) &&
        (llvm::any_of(patterns, matches) || (shape.agent.empty() && !match(selection, shape.event, {}).empty()))) {
      throw Error(code::unsupported, agent.place,
                  "nothing in this event tells whether it is by " + inQuotes(agent.text) + " or by another agent");
    }
  }
  return patterns;
}

Expr Events::isSelected(const Selection& selection, const Rule& rule, const Event& event) const {
  const WrittenEvent::Argument& agent = selection.written.agent;
  std::vector<Expr> ways;
  for (const EventPattern& pattern : match(selection, event, {})) {
    Expr matches = Expr::boolean(agent.kind != ArgumentKind::Constant || agentOf(rule, event) == agent.text);
    if (agent.kind == ArgumentKind::Constant && rule.agentParameter != none) {
      const Expr mover = rule.parameters[rule.agentParameter].expr();
      const std::optional<Expr> named = constantOf(agent.text, mover.sort());
      matches = named ? equal(mover, *named) : Expr::boolean(false);
    }
    for (const auto& [wanted, actual] : llvm::zip(pattern.arguments, event.arguments)) {
      matches = wanted ? matches && equal(*wanted, actual) : matches;
    }
    ways.push_back(matches);
  }
  return event.condition && anyOf(ways);
}

} // namespace lowerc::props

#include "tools/lowerc/traces/source_trace.h"

#include "backends/emitters/dot/diagram.h"
#include "ir/analysis/population.h"
#include "ir/analysis/subterms.h"
#include "ir/core/ranges.h"
#include "ir/core/spelling.h"

#include <llvm/ADT/STLExtras.h>

#include <set>
#include <unordered_set>

namespace lowerc::driver {

using namespace ir;

namespace {

/// That a datum has come or gone goes without saying once it, or something in it, has changed.
void dropImpliedPresence(NamedValues& changes) {
  std::unordered_set<std::string> implied;
  for (const auto& [name, value] : changes) {
    implied.insert(name);
    for (std::size_t end = name.find_first_of("./"); end != std::string::npos;
         end = name.find_first_of("./", end + 1)) {
      implied.insert(name.substr(0, end));
    }
  }
  std::erase_if(changes, [&](const auto& change) {
    return !change.second.presenceOf.empty() && implied.contains(change.second.presenceOf);
  });
}

} // namespace

std::string Shown::text(bool quotesStrings) const {
  if (const auto* truth = std::get_if<bool>(&value)) {
    return *truth ? "true" : "false";
  }
  if (const auto* number = std::get_if<Number>(&value)) {
    return number->str();
  }
  const auto* string = std::get_if<std::string>(&value);
  return string == nullptr ? "(nothing)" : quotesStrings && !isName ? spellString(*string) : oneLine(*string);
}

bool Shown::isAbsence() const {
  return !presenceOf.empty() && std::holds_alternative<bool>(value) && !std::get<bool>(value);
}

TraceWriter::TraceWriter(const Model& model, const State& initial, Id monitor, std::vector<Value> arguments)
    : model_(model), sites_(model), monitor_(monitor), arguments_(std::move(arguments)),
      isPopulated_(hasConfigurations(model)) {
  const auto makesObjects = [](const Rule& rule) { return llvm::any_of(rule.effects, std::mem_fn(&Effect::creates)); };
  hidesMachinery_ = !model.outline.empty() && llvm::any_of(model.rules, makesObjects);
  for (const auto& [id, object] : initial.objects) {
    for (const auto& [field, value] : object.fields) {
      if (!model_.initialValue({id, field})) {
        trace_.start.push_back(named(id, field, value));
      }
    }
  }
  if (monitor != none && !model.monitors[monitor].listsViolations()) {
    path_.emplace(model, model.monitors[monitor], arguments_, initial);
  }
}

void TraceWriter::add(const State& before, const Outcome& outcome) {
  constexpr std::size_t longest = 10'000;
  constexpr std::size_t keptAtEachEnd = 1000;
  std::vector<SourceStep> added = describe(before, outcome);
  if (path_) {
    for (std::size_t index = 0; index <= outcome.events.size(); ++index) {
      path_->follow(index < outcome.events.size() ? &outcome.events[index] : nullptr, outcome.state,
                    length_ + std::min(index + 1, added.size()));
    }
  }
  length_ += added.size();
  std::move(added.begin(), added.end(), std::back_inserter(trace_.steps));
  // Only the runs of models that make objects can be that much longer than their text.
  if (hidesMachinery_ && trace_.steps.size() > longest) {
    trace_.steps.erase(trace_.steps.begin() + keptAtEachEnd, trace_.steps.end() - keptAtEachEnd);
    trace_.gap = {keptAtEachEnd, length_ - trace_.steps.size()};
  }
}

SourceTrace TraceWriter::finish(const State& end) {
  for (std::size_t index = 0; index < arguments_.size(); ++index) {
    trace_.start.emplace_back(model_.monitors[monitor_].parameters[index].name, show(arguments_[index]));
  }
  std::set<Id> framing;
  if (path_) {
    trace_.monitorPath = path_->toViolation();
    framing = idsWhere(model_.monitors[monitor_].condition, [](const Expr& node) { return node.is(Op::Exists); });
  }
  for (const Instance& object : llvm::make_second_range(end.objects)) {
    if (const Class& owner = model_.classes[object.owner]; framing.contains(object.owner) && object.caller != none) {
      trace_.framings.push_back(
          {owner.origin.element != none ? model_.outline[owner.origin.element].name : owner.name, owner.origin.place});
    }
  }
  trace_.configuration = isPopulated_ ? residents(end) : std::vector<Resident>();
  return std::move(trace_);
}

std::vector<SourceStep> TraceWriter::describe(const State& before, const Outcome& outcome) {
  nameNewObjects(before, outcome);
  SourceStep whole = step(before, outcome);
  std::vector<SourceStep> events;
  for (const Occurrence& event : outcome.events) {
    if (const Id site = sites_.of(model_.rules[outcome.step.rule].events[event.index]); site != none) {
      events.push_back(eventAt(site, event, whole));
    }
  }
  if (!events.empty()) {
    events.front().choices = std::move(whole.choices);
    events.front().changes = std::move(whole.changes);
  } else if (!hidesMachinery_ || !outcome.events.empty() || !whole.changes.empty()) {
    addAddressee(outcome, events.emplace_back(std::move(whole)));
  }
  if (!events.empty()) {
    addScene(outcome.state, events.back());
  }
  return events;
}

Shown TraceWriter::show(const Value& value) const {
  if (value.isBool()) {
    return {value.truth()};
  }
  if (value.isNumber()) {
    return {value.number()};
  }
  if (value.isString()) {
    return {value.string()};
  }
  if (value.isMember()) {
    return {model_.enumerations[value.member().enumeration].members[value.member().index], true};
  }
  return {value.object() == none ? "null" : nameOf(value.object()), true};
}

NamedValues TraceWriter::show(const State& state) const {
  NamedValues all;
  for (const auto& [id, object] : state.objects) {
    const Class& owner = model_.classes[object.owner];
    if ((model_.outline.empty() || isPopulated_) && !owner.locations.empty()) {
      all.emplace_back(nameOf(id), Shown{owner.locations[object.location].name, true});
    }
    for (const Id field : owner.fields) {
      if (const std::optional<Value> value = isShown(field) ? valueIn(state, id, field) : std::nullopt) {
        all.push_back(named(id, field, value));
      }
    }
  }
  dropImpliedPresence(all);
  return all;
}

/// Of a field or parameter, under its own name.
template <class Datum>
NamedValues::value_type TraceWriter::named(const Datum& datum, const Value& value) const {
  Shown own = show(value);
  own.presenceOf = datum.presenceOf;
  return {datum.name, own};
}

NamedValues::value_type TraceWriter::named(Id object, Id field, const std::optional<Value>& value) const {
  Shown own = value ? show(*value) : Shown();
  own.presenceOf = model_.sourceNameOfDatum(nameOf(object), field);
  return {model_.sourceName(nameOf(object), field), own};
}

void TraceWriter::addAddressee(const Outcome& outcome, SourceStep& step) const {
  const Occurrence* addressee = model_.findRole(outcome.events, EventRole::Addressee);
  const Id peer = model_.agents[Interpreter(model_).agentOf(outcome.step)].peer;
  if (addressee != nullptr && !addressee->arguments.empty()) {
    step.addressee = show(addressee->arguments.front()).text();
    step.isRelayed = findNamed(model_.agents, step.addressee) == none;
  } else if (!outcome.events.empty() && peer != none) {
    step.addressee = model_.agents[peer].name;
  }
}

void TraceWriter::addScene(const State& state, SourceStep& step) const {
  constexpr std::uint64_t mostDrawn = 200;
  std::set<std::pair<Id, Id>> occupied;
  for (const Instance& object : llvm::make_second_range(state.objects)) {
    if (!model_.classes[object.owner].locations.empty()) {
      occupied.emplace(object.owner, object.location);
    }
  }
  step.locations.assign(occupied.begin(), occupied.end());
  if (isPopulated_ && length_ < mostDrawn && state.objects.size() < mostDrawn) {
    step.configuration = residents(state);
  }
}

std::vector<Resident> TraceWriter::residents(const State& state) const {
  return mapToVector(state.objects, [&](const auto& entry) { return resident(entry.first, entry.second); });
}

Resident TraceWriter::resident(Id id, const Instance& object) const {
  const Class& owner = model_.classes[object.owner];
  Resident described{nameOf(id), owner.name, owner.locations.empty() ? "" : owner.locations[object.location].name};
  described.isPassive = backends::isDrawnRound(model_, object.owner);
  for (const auto& [field, value] : object.fields) {
    if (isShown(field) && value.isRef() && value.object() != none) {
      described.references.emplace_back(model_.fields[field].name, nameOf(value.object()));
    } else if (isShown(field) && value != Value::defaultOf(model_.fields[field].sort)) {
      described.values.push_back(named(model_.fields[field], value));
    }
  }
  return described;
}

/// After its `new`, with a count for each name.
void TraceWriter::nameNewObjects(const State& before, const Outcome& outcome) {
  Id object = before.nextObject;
  for (const Effect& effect : model_.rules[outcome.step.rule].effects) {
    if (effect.kind == Effect::Kind::New && hidesMachinery_) {
      const std::string name = sites_.areNamed() ? "" : effect.name;
      names_[object] = name + "#" + std::to_string(++counts_[name]);
    }
    object += effect.creates() ? 1 : 0;
  }
}

SourceStep TraceWriter::eventAt(Id site, const Occurrence& event, const SourceStep& whole) const {
  const bool isRulesOwn = model_.pathOf(site) == whole.path;
  SourceStep described{.event = event.name,
                       .agent = isRulesOwn ? whole.agent : model_.agents[environment].name,
                       .place = isRulesOwn ? whole.place : model_.outline[site].place,
                       .path = model_.pathOf(site),
                       .element = site,
                       .role = model_.roleOf(event.name)};
  if (described.agent == model_.agents[environment].name) {
    described.addressee = sites_.agentAt(site);
  }
  for (const Value& argument : event.arguments) {
    if (sites_.isShown(argument)) {
      described.arguments.push_back(show(argument));
    }
  }
  return described;
}

SourceStep TraceWriter::step(const State& before, const Outcome& outcome) const {
  const Rule& rule = model_.rules[outcome.step.rule];
  const Occurrence* event = outcome.events.empty() ? nullptr : &mainEvent(model_, outcome.events);
  SourceStep described{.event = event == nullptr ? rule.name : event->name,
                       .agent = model_.agents[Interpreter(model_).agentOf(outcome.step)].name,
                       .place = rule.origin.place,
                       .path = rule.origin.element == none ? rule.name : model_.pathOf(rule.origin.element),
                       .fired = outcome.step,
                       .element = rule.origin.element,
                       .role = event == nullptr ? EventRole::None : model_.roleOf(event->name)};
  for (const Value& argument : event == nullptr ? outcome.step.arguments : event->arguments) {
    described.arguments.push_back(show(argument));
  }
  for (std::size_t index = 0; index < rule.parameters.size(); ++index) {
    if (!hidesMachinery_ || !outcome.step.arguments[index].isRef()) {
      described.choices.push_back(named(rule.parameters[index], outcome.step.arguments[index]));
    }
  }
  if (rule.isJoint) {
    for (std::size_t index = 0; index < rule.parameters.size(); ++index) {
      const Id chooser = rule.parameters[index].chooser;
      described.actions.emplace_back(chooser == none ? described.agent : model_.agents[chooser].name,
                                     show(outcome.step.arguments[index]));
    }
  }
  for (const auto& [id, object] : outcome.state.objects) {
    addChanges(id, before, outcome.state, described.changes);
  }
  for (const Id id : llvm::make_first_range(before.objects)) {
    if (isPopulated_ && !model_.outline.empty() && !outcome.state.objects.contains(id)) {
      described.changes.emplace_back(nameOf(id), Shown{.isName = true});
    }
  }
  dropImpliedPresence(described.changes);
  return described;
}

std::string TraceWriter::nameOf(Id object) const {
  if (object < countOf(model_.objects)) {
    return model_.objects[object].name;
  }
  const auto known = names_.find(object);
  return known != names_.end() ? known->second : (hidesMachinery_ ? "(unmentioned) #" : "#") + std::to_string(object);
}

std::optional<Value> TraceWriter::valueIn(const State& state, Id object, Id field) const {
  const bool defined =
      state.objects.contains(object) && evaluate(model_, state, model_.fields[field].definedWhen).truth();
  return defined ? std::optional(state.objects.at(object).fields.at(field)) : std::nullopt;
}

/// In a model with an outline, what stands outside the outline is machinery, and is not shown.
void TraceWriter::addChanges(Id object, const State& before, const State& after, NamedValues& changes) const {
  const Instance& instance = after.objects.at(object);
  const Class& owner = model_.classes[instance.owner];
  const bool hasMoved = before.objects.contains(object) ? before.objects.at(object).location != instance.location
                                                        : model_.outline.empty();
  if ((model_.outline.empty() || isPopulated_) && !owner.locations.empty() && hasMoved) {
    changes.emplace_back(nameOf(object), Shown{owner.locations[instance.location].name, true});
  }
  for (const Id field : owner.fields) {
    const bool isPlainStart = isPopulated_ && !model_.outline.empty() && !before.objects.contains(object) &&
                              instance.fields.at(field) == model_.fields[field].initial;
    if (!isShown(field) || isPlainStart) {
      continue;
    }
    if (const std::optional<Value> now = valueIn(after, object, field); now != valueIn(before, object, field)) {
      changes.push_back(named(object, field, now));
    }
  }
}

SourceTrace describe(const Model& model, const Run& run, const Query& query) {
  TraceWriter writer(model, run.initial, query.monitor(), run.monitorArguments);
  std::optional<std::size_t> loopStart;
  for (std::size_t index = 0; index <= run.steps.size(); ++index) {
    if (run.loopStart == index) {
      loopStart = writer.length();
    }
    if (index < run.steps.size()) {
      writer.add(run.stateAfter(index), run.steps[index]);
    }
  }
  SourceTrace trace = writer.finish(run.stateAfter(run.steps.size()));
  trace.loopStart = loopStart;
  return trace;
}

std::vector<ControlLocation> controlLocationsIn(const Model& model, const State& state) {
  std::set<Id> elements;
  for (const auto& [id, object] : state.objects) {
    const std::vector<Location>& locations = model.classes[object.owner].locations;
    if (!locations.empty() && !locations[object.location].final && locations[object.location].element != none) {
      elements.insert(locations[object.location].element);
    }
  }
  std::vector<ControlLocation> controlLocations;
  for (const Id outer : elements) {
    // One that stands at a structured element only waits for those within it.
    const auto isWithin = [&](Id inner) { return inner != outer && model.isWithin(inner, outer); };
    if (llvm::none_of(elements, isWithin)) {
      controlLocations.push_back({model.pathOf(outer), model.outline[outer].place});
    }
  }
  return controlLocations;
}

} // namespace lowerc::driver

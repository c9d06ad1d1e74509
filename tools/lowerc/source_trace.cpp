#include "tools/lowerc/source_trace.h"

#include "ir/sites.h"

#include <algorithm>
#include <set>

namespace lowerc::driver {

using namespace ir;

namespace {

class Describer {
public:
  explicit Describer(const Model& model) : model_(model), sites_(model) {}

  SourceTrace run(const Run& run, const Query& query) const {
    SourceTrace trace{.loopStart = run.loopStart};
    for (const auto& [id, object] : run.initial.objects) {
      for (const auto& [field, value] : object.fields) {
        if (!model_.initialValue({id, field})) {
          trace.start.emplace_back(model_.sourceName(nameOf(id), field), shown(value));
        }
      }
    }
    for (std::size_t index = 0; index < run.monitorArguments.size(); ++index) {
      trace.start.emplace_back(model_.monitors[query.monitor].parameters[index].name,
                               shown(run.monitorArguments[index]));
    }
    for (std::size_t index = 0; index < run.steps.size(); ++index) {
      trace.loopStart = run.loopStart == index ? trace.steps.size() : trace.loopStart;
      for (SourceStep& each : steps(run.stateAfter(index), run.steps[index])) {
        trace.steps.push_back(std::move(each));
      }
    }
    trace.loopStart = run.loopStart == run.steps.size() ? trace.steps.size() : trace.loopStart;
    return trace;
  }

  std::vector<SourceStep> steps(const State& before, const Outcome& outcome) const {
    SourceStep whole = step(before, outcome);
    std::vector<SourceStep> events;
    for (const Occurrence& event : outcome.events) {
      if (const Id site = sites_.of(model_.rules[outcome.step.rule].events[event.index]); site != none) {
        events.push_back(eventAt(site, event, whole));
      }
    }
    if (events.empty()) {
      const bool isMachinery = sites_.areNamed() && outcome.events.empty() && whole.changes.empty();
      return isMachinery ? events : std::vector{whole};
    }
    events.front().choices = std::move(whole.choices);
    events.front().changes = std::move(whole.changes);
    return events;
  }

private:
  SourceStep eventAt(Id site, const Occurrence& event, const SourceStep& whole) const {
    const bool isRulesOwn = model_.pathOf(site) == whole.path;
    SourceStep described{.event = event.name,
                         .agent = isRulesOwn ? whole.agent : model_.agents[environment].name,
                         .place = isRulesOwn ? whole.place : model_.outline[site].place,
                         .path = model_.pathOf(site)};
    for (const Value& argument : event.arguments) {
      if (sites_.isShown(argument)) {
        described.arguments.push_back(shown(argument));
      }
    }
    return described;
  }

  SourceStep step(const State& before, const Outcome& outcome) const {
    const Rule& rule = model_.rules[outcome.step.rule];
    SourceStep described{.event = outcome.events.empty() ? rule.name : outcome.events.front().name,
                         .agent = model_.agents[Interpreter(model_).agentOf(outcome.step)].name,
                         .place = rule.origin.place,
                         .path = rule.origin.element == none ? rule.name : model_.pathOf(rule.origin.element)};
    for (const Value& argument : outcome.events.empty() ? outcome.step.arguments : outcome.events.front().arguments) {
      described.arguments.push_back(shown(argument));
    }
    for (std::size_t index = 0; index < rule.parameters.size(); ++index) {
      described.choices.emplace_back(rule.parameters[index].name, shown(outcome.step.arguments[index]));
    }
    for (const auto& [id, object] : outcome.state.objects) {
      addChanges(id, before, outcome.state, described.changes);
    }
    dropImpliedPresence(described.changes);
    return described;
  }

  std::string nameOf(Id object) const {
    const Id number = sites_.areNamed() ? object - countOf(model_.objects) + 1 : object;
    return object < countOf(model_.objects) ? model_.objects[object].name : "#" + std::to_string(number);
  }

  Shown shown(const Value& value) const {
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

  std::optional<Value> valueIn(const State& state, Id object, Id field) const {
    const bool defined =
        state.objects.contains(object) && evaluate(model_, state, model_.fields[field].definedWhen).truth();
    return defined ? std::optional(state.objects.at(object).fields.at(field)) : std::nullopt;
  }

  /// In a model with an outline, what stands outside the outline is machinery, and is not shown.
  void addChanges(Id object, const State& before, const State& after, NamedValues& changes) const {
    const Instance& instance = after.objects.at(object);
    const Class& owner = model_.classes[instance.owner];
    if (model_.outline.empty() && !owner.locations.empty() &&
        (!before.objects.contains(object) || before.objects.at(object).location != instance.location)) {
      changes.emplace_back(nameOf(object), Shown{owner.locations[instance.location].name, true});
    }
    for (const Id field : owner.fields) {
      if (!model_.outline.empty() && model_.fields[field].origin.element == none) {
        continue;
      }
      if (const std::optional<Value> now = valueIn(after, object, field); now != valueIn(before, object, field)) {
        changes.emplace_back(model_.sourceName(nameOf(object), field), now ? shown(*now) : Shown());
      }
    }
  }

  /// That `x?` has changed goes without saying once `x`, or something in it, has.
  static void dropImpliedPresence(NamedValues& changes) {
    const NamedValues all = changes;
    std::erase_if(changes, [&](const auto& change) {
      const std::string stem = change.first.substr(0, change.first.size() - 1);
      const auto isWithin = [&](const auto& other) {
        return other.first == stem || other.first.starts_with(stem + ".") || other.first.starts_with(stem + "/");
      };
      return change.first.ends_with('?') && std::any_of(all.begin(), all.end(), isWithin);
    });
  }

  const Model& model_;
  Sites sites_;
};

} // namespace

SourceTrace describe(const Model& model, const Run& run, const Query& query) {
  return Describer(model).run(run, query);
}

std::vector<SourceStep> describe(const Model& model, const State& before, const Outcome& outcome) {
  return Describer(model).steps(before, outcome);
}

std::vector<Standing> standingIn(const Model& model, const State& state) {
  std::set<Id> elements;
  for (const auto& [id, object] : state.objects) {
    const std::vector<Location>& locations = model.classes[object.owner].locations;
    if (!locations.empty() && !locations[object.location].final && locations[object.location].element != none) {
      elements.insert(locations[object.location].element);
    }
  }
  std::vector<Standing> standing;
  for (const Id outer : elements) {
    // One that stands at a structured element only waits for those within it.
    const auto isWithin = [&](Id inner) { return inner != outer && model.isWithin(inner, outer); };
    if (std::none_of(elements.begin(), elements.end(), isWithin)) {
      standing.push_back({model.pathOf(outer), model.outline[outer].place});
    }
  }
  return standing;
}

} // namespace lowerc::driver

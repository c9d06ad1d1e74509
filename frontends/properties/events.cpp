#include "frontends/properties/events.h"

#include "frontends/properties/processes.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

#include <unordered_map>

namespace lowerc::props {

using namespace ir;

namespace {

/// In a shape, the variable for an object that the step itself makes, and which therefore has no name.
constexpr const char* newObject = "new";
/// The same for a reference to an object that an earlier step has made, or to none.
constexpr const char* madeObject = "made";

/// A conditional over constants, without its conditions. The name of an object is null once the object is deleted.
Expr choiceOf(const Expr& argument, const Lifetimes& lifetimes) {
  const Expr either = Expr::variable("", Sort::boolean());
  if (argument.is(Op::IfThenElse)) {
    return ifThenElse(either, choiceOf(argument[1], lifetimes), choiceOf(argument[2], lifetimes));
  }
  return lifetimes.isLive(argument).isTrue() ? argument
                                             : ifThenElse(either, argument, Expr::object(none, argument.sort().id));
}

std::optional<Sort> joinedSorts(const Sort& left, const Sort& right) {
  if (left.is(Sort::Kind::Range) && right.is(Sort::Kind::Range)) {
    return Sort::range(std::min(left.low, right.low), std::max(left.high, right.high));
  }
  if (left.isNumeric() && right.isNumeric()) {
    return left.isWhole() && right.isWhole() ? Sort::integer() : Sort::decimal();
  }
  if (left == Sort::ref(none) || right == Sort::ref(none)) {
    return left.comparableWith(right) ? std::optional(left.id == none ? right : left) : std::nullopt;
  }
  return left == right ? std::optional(left) : std::nullopt;
}

/// The pairs of positions at which the arguments must be equal.
std::vector<std::pair<std::size_t, std::size_t>> tiesOf(const WrittenEvent& written) {
  std::vector<std::pair<std::size_t, std::size_t>> ties;
  std::map<std::string, std::size_t> firsts;
  for (std::size_t position = 0; position < written.arguments.size(); ++position) {
    const WrittenEvent::Argument& argument = written.arguments[position];
    if (argument.kind == WrittenEvent::Argument::Kind::Anything && !argument.text.empty()) {
      if (const auto [first, isNew] = firsts.try_emplace(argument.text, position); !isNew) {
        ties.emplace_back(first->second, position);
      }
    }
  }
  return ties;
}

/// Makes the pattern ask for the constants of the shape that `counts`, where it leaves them open.
void addConstants(const EventShape& shape, const std::function<bool(const Value&)>& counts, EventPattern& pattern) {
  for (std::size_t position = 0; position < shape.event.arguments.size(); ++position) {
    const Expr& actual = shape.event.arguments[position];
    if (actual.isConstant() && counts(actual.value())) {
      pattern.arguments.resize(std::max(pattern.arguments.size(), position + 1));
      std::optional<Expr>& wanted = pattern.arguments[position];
      if (wanted && !wanted->isConstant()) {
        pattern.guard = pattern.guard && equal(*wanted, actual);
      }
      wanted = actual;
    }
  }
}

/// Adds the activities that have no rules, since nothing can lead to them. An element that never starts although
/// something within it does, such as a process or a handler, has no life cycle.
void addIdleActivities(const Model& model, const Activities& activities, std::vector<EventShape>& starts) {
  std::set<std::string> labels;
  for (const EventShape& start : starts) {
    labels.insert(start.event.arguments.front().value().string());
  }
  std::vector<bool> holdsStart(model.outline.size());
  for (Id id = countOf(model.outline) - 1; id >= 0; --id) {
    const Element& element = model.outline[id];
    if (holdsStart[id] || labels.contains(element.label)) {
      if (element.parent != none) {
        holdsStart[element.parent] = true;
      }
    } else if (activities.contains(id)) {
      EventShape idle = starts.front();
      idle.event.arguments.front() = Expr::string(element.label);
      starts.push_back(std::move(idle));
    }
  }
}

std::vector<EventShape> lifeCyclesOf(const Model& model, const Activities& activities,
                                     const std::vector<EventShape>& shapes) {
  std::vector<EventShape> starts = filterToVector(shapes, [&](const EventShape& shape) {
    const std::vector<Expr>& arguments = shape.event.arguments;
    return model.roleOf(shape.event.name) == EventRole::Start && !arguments.empty() && arguments.front().isConstant() &&
           arguments.front().value().isString();
  });
  if (starts.empty()) {
    return starts;
  }
  if (!activities.sites().areNamed()) {
    addIdleActivities(model, activities, starts);
    return starts;
  }
  // A step that nothing can post has no rules.
  Event start = starts.front().event;
  for (Expr& argument : start.arguments) {
    argument = Expr::variable("", argument.sort());
  }
  starts.clear();
  for (Id site = 0; site < countOf(model.outline); ++site) {
    if (activities.contains(site)) {
      start.arguments.front() = Expr::string(model.outline[site].name);
      starts.push_back({start, activities.sites().agentAt(site), site});
    }
  }
  return starts;
}

} // namespace

Events::Events(const Model& model) : model_(model), activities_(model) {
  std::unordered_multimap<std::size_t, std::size_t> known;
  const auto add = [&](const EventShape& shape) {
    std::size_t hash = llvm::hash_combine(shape.event.name, shape.agent);
    for (const Expr& argument : shape.event.arguments) {
      hash = llvm::hash_combine(hash, argument.hash());
    }
    const auto isSame = [&](const auto& entry) {
      const EventShape& other = shapes_[entry.second];
      return other.agent == shape.agent && other.partnerLink == shape.partnerLink &&
             other.event.name == shape.event.name && other.event.arguments == shape.event.arguments;
    };
    if (llvm::none_of(llvm::make_range(known.equal_range(hash)), isSame)) {
      known.emplace(hash, append(shapes_, shape));
    }
  };
  for (const Rule& rule : model.rules) {
    for (const Event& event : rule.events) {
      EventShape shape = shapeOf(rule, event);
      for (const auto& [agent, condition] : agentsOf(rule, event)) {
        shape.agent = agent;
        add(shape);
      }
    }
  }
  lifeCycles_ = lifeCyclesOf(model, activities_, shapes_);
}

EventShape Events::shapeOf(const Rule& rule, const Event& event) const {
  EventShape shape{
      .event = {event.name}, .site = activities_.sites().of(event), .partnerLink = partnerLinkOf(model_, rule, event)};
  for (const Expr& argument : event.arguments) {
    const auto makesIt = [&](const Effect& effect) { return effect.creates() && effect.name == argument.name(); };
    const bool isNew = argument.is(Op::Variable) && llvm::any_of(rule.effects, makesIt);
    const bool isMade = argument.sort().is(Sort::Kind::Ref) && lifetimes().isMade(argument.sort().id) &&
                        !lifetimes().mayBeNamed(argument, rule);
    const char* name = isNew ? newObject : isMade ? madeObject : "";
    shape.event.arguments.push_back(outcomesOf(argument).empty() ? Expr::variable(name, argument.sort())
                                                                 : choiceOf(argument, lifetimes()));
  }
  return shape;
}

std::map<std::string, Expr> Events::agentsOf(const Rule& rule, const Event& event) const {
  const Sites& sites = activities_.sites();
  if (const Id site = sites.of(event); site != none && !sites.agentAt(site).empty()) {
    return {{sites.agentAt(site), Expr()}};
  }
  if (rule.agentParameter == none) {
    return {{model_.agents[emitterOf(model_, rule, event)].name, Expr()}};
  }
  const Expr mover = rule.parameters[rule.agentParameter].expr();
  std::map<std::string, Expr> agents;
  Expr isNoAgent;
  bool mayBeNoAgent = lifetimes().isMade(mover.sort().id);
  for (const Id object : model_.objectsOf(mover.sort().id)) {
    if (model_.agentOf(object) == environment) {
      mayBeNoAgent = true;
    } else {
      const Expr isMover = agents[model_.agents[model_.agentOf(object)].name] = equal(mover, model_.objectExpr(object));
      isNoAgent = isNoAgent && !isMover;
    }
  }
  if (mayBeNoAgent || agents.empty()) {
    agents[model_.agents[environment].name] = isNoAgent;
  }
  return agents;
}

bool Events::isLifeCycle(const std::string& name) const {
  return !lifeCycles_.empty() && ir::isLifeCycle(model_.roleOf(name));
}

std::vector<std::string> Events::names() const {
  std::set<std::string> all;
  for (const EventShape& shape : shapes_) {
    all.insert(shape.event.name);
  }
  for (const std::string& name : llvm::make_first_range(model_.eventRoles)) {
    if (isLifeCycle(name)) {
      all.insert(name);
    }
  }
  return {all.begin(), all.end()};
}

bool Events::has(const std::string& name) const {
  return isLifeCycle(name) || llvm::any_of(shapes_, [&](const EventShape& shape) { return shape.event.name == name; });
}

std::vector<EventShape> Events::declared(const std::string& name) const {
  std::vector<EventShape> found =
      filterToVector(shapes_, [&](const EventShape& shape) { return shape.event.name == name; });
  if (isLifeCycle(name)) {
    for (const EventShape& shape : lifeCycles_) {
      found.emplace_back(shape).event.name = name;
    }
  }
  return found;
}

std::optional<Expr> Events::valueFor(const std::string& text, const Expr& argument) const {
  if (argument.is(Op::Variable) &&
      (argument.name() == newObject || (argument.name() == madeObject && text != noneWord))) {
    return std::nullopt;
  }
  std::optional<Expr> value = constantOf(model_, text, argument.sort());
  const std::vector<Expr> outcomes = outcomesOf(argument);
  const auto isValue = [&](const Expr& outcome) { return value && outcome.value() == value->value(); };
  return outcomes.empty() || llvm::any_of(outcomes, isValue) ? value : std::nullopt;
}

std::vector<std::pair<std::size_t, Expr>> Events::exceptionsOf(const EventShape& shape) const {
  std::vector<std::pair<std::size_t, Expr>> exceptions;
  for (std::size_t position = 1; position < shape.event.arguments.size(); ++position) {
    const Expr& argument = shape.event.arguments[position];
    std::vector<Expr> outcomes = outcomesOf(argument);
    if (outcomes.empty() && argument.sort().is(Sort::Kind::Enum)) {
      outcomes = mapToVector(model_.valuesOf(argument.sort()), [](const Value& each) { return Expr::constant(each); });
    }
    for (const Expr& outcome : outcomes) {
      const Value& value = outcome.value();
      if (value.isString() || (value.isMember() && activities_.sites().of(value) == none)) {
        exceptions.emplace_back(position, outcome);
      }
    }
  }
  return exceptions;
}

/// An exception goes by its class, with or without the package, whichever variant of it a front end has numbered.
bool Events::isCalled(const Expr& exception, const std::string& written) const {
  const std::string member = wordFor(model_, exception.value());
  const std::string name = member.substr(0, member.find('#'));
  return member == written || name == written || written.ends_with("." + name);
}

std::vector<EventPattern> Events::withException(const EventPattern& pattern, const EventShape& shape,
                                                const std::string& exception) const {
  std::vector<std::pair<std::size_t, Expr>> ways = exceptionsOf(shape);
  for (std::size_t position = 1; position < shape.event.arguments.size(); ++position) {
    if (shape.event.arguments[position] == Expr::variable("", Sort::string())) {
      ways.emplace_back(position, Expr::string(exception));
    }
  }
  std::vector<EventPattern> patterns;
  for (const auto& [position, thrown] : ways) {
    if (!isCalled(thrown, exception)) {
      continue;
    }
    EventPattern narrowed = pattern;
    narrowed.arguments.resize(std::max(pattern.arguments.size(), position + 1));
    const Expr wanted = std::exchange(narrowed.arguments[position], thrown).value_or(thrown);
    narrowed.guard = narrowed.guard && equal(wanted, thrown);
    if (!narrowed.guard.isFalse()) {
      patterns.push_back(std::move(narrowed));
    }
  }
  return patterns;
}

std::vector<EventPattern> Events::match(const Selection& selection, const EventShape& shape,
                                        const std::vector<Parameter>& parameters) const {
  const WrittenEvent& written = selection.written;
  if (written.name != shape.event.name || written.arguments.size() > shape.event.arguments.size() ||
      (selection.sites && !selection.sites->contains(shape.site))) {
    return {};
  }
  EventPattern pattern{written.name};
  for (const auto& [wanted, actual] : llvm::zip(written.arguments, shape.event.arguments)) {
    std::optional<Expr>& argument = pattern.arguments.emplace_back();
    if (wanted.isConstant()) {
      argument = valueFor(wanted.text, actual);
      if (!argument) {
        return {};
      }
    } else if (const Id parameter = findNamed(parameters, wanted.text);
               wanted.kind == WrittenEvent::Argument::Kind::Variable && parameter != none) {
      argument = parameters[parameter].expr();
    }
  }
  if (selection.sites || written.agent.isConstant()) {
    // Where there are no sites, any constant may be what tells one agent's event from another's.
    const auto tells = [&](const Value& value) { return !namesSites() || activities_.sites().of(value) != none; };
    addConstants(shape, tells, pattern);
  }
  return written.exception.isConstant() ? withException(pattern, shape, written.exception.text) : std::vector{pattern};
}

bool Events::isOnPartnerLink(const WrittenEvent& written, Id partnerLink) const {
  return !written.partnerLink.isConstant() || isPartnerLinkCalled(model_, partnerLink, written.partnerLink.text);
}

std::set<std::string> Events::emittersOf(const Selection& selection) const {
  const WrittenEvent& written = selection.written;
  std::set<std::string> agents;
  for (const EventShape& shape : shapes_) {
    if (isOnPartnerLink(written, shape.partnerLink) && !match(selection, shape).empty()) {
      agents.insert(shape.agent);
    }
  }
  // A parameter would take all who have no agent of their own for the same one.
  if (agents.contains(model_.agents[environment].name)) {
    throw Error(code::unsupported, written.agent.place,
                inQuotes(written.agent.text) + " ranges over the model's agents, but this " + inQuotes(written.name) +
                    " can happen without one");
  }
  return agents;
}

Expr Events::isAmong(const Parameter& variable, const std::set<std::string>& agents, const Place& place) const {
  std::vector<Expr> ways;
  for (const std::string& agent : agents) {
    const std::optional<Expr> value = constantOf(model_, agent, variable.sort);
    if (!value) {
      throw Error(code::sortMismatch, place,
                  inQuotes(variable.name) + " stands for an agent, and also for an argument that cannot be " +
                      inQuotes(agent));
    }
    ways.push_back(equal(variable.expr(), *value));
  }
  return anyOf(ways);
}

std::optional<Sort> Events::sortOf(const std::string& variable, const std::vector<Selection>& uses) const {
  std::optional<Sort> sort;
  for (const Selection& use : uses) {
    for (std::size_t position = 0; position < use.written.arguments.size(); ++position) {
      const WrittenEvent::Argument& argument = use.written.arguments[position];
      if (!argument.isVariable(variable)) {
        continue;
      }
      for (const EventShape& shape : shapes_) {
        if (match(use, shape).empty()) {
          continue;
        }
        const Sort here = shape.event.arguments[position].sort();
        if (sort = joinedSorts(sort.value_or(here), here); !sort) {
          throw Error(code::sortMismatch, argument.place,
                      inQuotes(variable) + " stands for two kinds of things, such as a step and an instance");
        }
      }
    }
  }
  const auto isByIt = [&](const Selection& use) { return use.written.agent.isVariable(variable); };
  return !sort && llvm::any_of(uses, isByIt) ? Sort::string() : sort;
}

std::vector<Expr> Events::argumentsAt(const std::string& variable, const std::vector<Selection>& uses) const {
  std::vector<Expr> arguments;
  for (const Selection& use : uses) {
    for (const EventShape& shape : declared(use.written.name)) {
      for (const auto& [wanted, actual] : llvm::zip(use.written.arguments, shape.event.arguments)) {
        if (wanted.isVariable(variable)) {
          arguments.push_back(actual);
        }
      }
    }
  }
  return arguments;
}

Expr Events::sideCondition(const WrittenEvent& written, const Rule& rule, const Event& event) const {
  Expr holds = Expr::boolean(written.arguments.size() <= event.arguments.size() &&
                             isOnPartnerLink(written, partnerLinkOf(model_, rule, event)));
  for (const auto& [first, second] : tiesOf(written)) {
    if (holds.isFalse() || !event.arguments[first].sort().comparableWith(event.arguments[second].sort())) {
      return Expr::boolean(false);
    }
    holds = holds && equal(event.arguments[first], event.arguments[second]);
  }
  if (written.agent.isConstant()) {
    holds = holds && lookupOr(agentsOf(rule, event), written.agent.text, Expr::boolean(false));
  }
  return holds;
}

/// An edge cannot match an agent, so there are patterns for each agent, which ask that the variable is that one.
std::vector<EventPattern> Events::patternsByAnyAgent(const Selection& selection,
                                                     const std::vector<Parameter>& parameters, History& history) const {
  const WrittenEvent::Argument& variable = selection.written.agent;
  std::vector<EventPattern> patterns;
  for (const std::string& agent : emittersOf(selection)) {
    Selection own = selection;
    own.written.agent = {WrittenEvent::Argument::Kind::Constant, agent, variable.place};
    const Expr isIt = isAmong(parameters[findNamed(parameters, variable.text)], {agent}, variable.place);
    for (EventPattern& pattern : patternsOf(own, parameters, history)) {
      pattern.guard = isIt && pattern.guard;
      patterns.push_back(std::move(pattern));
    }
  }
  return patterns;
}

std::vector<EventPattern> Events::patternsOf(const Selection& selection, const std::vector<Parameter>& parameters,
                                             History& history) const {
  const WrittenEvent& written = selection.written;
  if (written.agent.isVariable()) {
    return patternsByAnyAgent(selection, parameters, history);
  }
  const auto isMeant = [&](const EventShape& shape) {
    return (!written.agent.isConstant() || shape.agent == written.agent.text) &&
           isOnPartnerLink(written, shape.partnerLink);
  };
  std::vector<EventPattern> patterns;
  for (const EventShape& shape : llvm::make_filter_range(shapes_, isMeant)) {
    for (const EventPattern& pattern : match(selection, shape, parameters)) {
      addOnce(patterns, pattern);
    }
  }
  const EventTest test = [&](const Rule& rule, const Event& event) { return sideCondition(written, rule, event); };
  for (EventPattern& pattern : patterns) {
    const auto isLookalike = [&](const EventShape& shape) { return !isMeant(shape) && pattern.mayMatch(shape.event); };
    if (!tiesOf(written).empty() || llvm::any_of(shapes_, isLookalike)) {
      pattern.guard = pattern.guard && history.isLatest(written.name, "is like " + written.str(), written.place, test);
    }
  }
  return patterns;
}

Expr Events::isArgument(const Expr& argument, const Expr& constant) const {
  if (!argument.sort().comparableWith(constant.sort())) {
    return Expr::boolean(false);
  }
  const Expr same = equal(argument, constant);
  if (constant.value() == Value(ObjectRef{}) && !outcomesOf(argument).empty()) {
    return same || !lifetimes().isLive(argument);
  }
  return same.isFalse() ? same : same && lifetimes().isLive(constant);
}

Expr Events::isSelected(const Selection& selection, const Rule& rule, const Event& event) const {
  if (event.name != selection.written.name) {
    return Expr::boolean(false);
  }
  std::vector<Expr> ways;
  for (const EventPattern& pattern : match(selection, shapeOf(rule, event))) {
    Expr matches = sideCondition(selection.written, rule, event);
    for (const auto& [wanted, actual] : llvm::zip(pattern.arguments, event.arguments)) {
      if (wanted) {
        matches = matches && isArgument(actual, *wanted);
      }
    }
    ways.push_back(matches);
  }
  return anyOf(ways);
}

} // namespace lowerc::props

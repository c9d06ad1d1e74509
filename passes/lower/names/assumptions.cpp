// An assumption must hold for every value of its parameters at once, so they cannot be guessed. Named values get a copy
// of it each. A fresh name is followed by the field that holds it: the copy guesses, as the name is made, whether it
// is the one, and a monitor follows all its guesses. This is Kaminski and Francez's register automaton, read as a set.
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/semantics/replay.h"
#include "passes/lower/names/monitor_parameters.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

constexpr std::size_t mostAssumedStates = 4000;
/// Stands for the first fresh name that an assumption is about.
constexpr Id firstPlaceholder = 1 << 30;

[[noreturn]] void refuseAssumption(const Monitor& monitor, const std::string& why) {
  throw Error(code::unsupported, monitor.origin.place,
              "the parameters of the assumption " + inQuotes(monitor.name) + " cannot be followed, since " + why);
}

/// The fields that hold the names which an assumption watches, and the events of its own that speak of those fields.
class Holders {
public:
  Holders(Model& model, const FreshNames& fresh, const Monitor& monitor) : fresh_(fresh), monitor_(monitor) {
    for (const Parameter& parameter : monitor.parameters) {
      if (fresh.isFresh(parameter.sort)) {
        forEachWatchedArgument(model, monitor, parameter.sort,
                               [&](const Expr& argument, Id rule) { addHolder(model, argument, rule); });
      }
    }
    for (Id rule = 0; rule < countOf(model.rules); ++rule) {
      addEvents(model.rules[rule], rule);
    }
  }

  const std::vector<Id>& fields() const { return fields_; }
  std::string own(const std::string& event) const { return monitor_.name + " sees " + event; }
  std::string filling() const { return monitor_.name + " fills"; }
  std::string emptying() const { return monitor_.name + " empties"; }

private:
  void addHolder(const Model& model, const Expr& argument, Id rule) {
    const std::set<Id> families = fresh_.familiesOf(argument, rule);
    if (argument.isConstant() || (!argument.is(Op::IfThenElse) && holderOf_.contains(*families.begin()))) {
      return;
    }
    const std::vector<Id> fields = argument.is(Op::IfThenElse) ? std::vector<Id>() : fresh_.fieldsOf(*families.begin());
    if (fields.size() != 1 || fresh_.mayBeStatic(*families.begin()) ||
        model.objectsOf(model.fields[fields.front()].owner).size() != 1) {
      refuseAssumption(monitor_, "what it watches at " + model.rules[rule].origin.place.str() +
                                     " is handed on, as the instance of a recursive step is");
    }
    holderOf_[*families.begin()] = append(fields_, fields.front());
  }

  Expr asHolder(const Expr& argument, Id rule) const {
    const bool isName = fresh_.isFresh(argument.sort()) && !argument.isConstant();
    const auto holder = isName ? holderOf_.find(*fresh_.familiesOf(argument, rule).begin()) : holderOf_.end();
    return holder != holderOf_.end() ? Expr::number(holder->second) : argument;
  }

  /// Events about what a field held come before it is refilled, and those about its new name after.
  void addEvents(Rule& rule, Id id) const {
    std::map<Id, Event> changes;
    forEachEffect(rule.effects, [&](const Effect& effect) {
      const auto holder = llvm::find(fields_, effect.field);
      if (holder == fields_.end()) {
        return;
      }
      if (llvm::none_of(rule.effects, [&](const Effect& top) { return &top == &effect; }) ||
          (!effect.value.isConstant() && !effect.value.is(Op::Variable))) {
        refuseAssumption(monitor_, "rule " + inQuotes(rule.name) + " replaces a name only in some cases");
      }
      const Id number = static_cast<Id>(holder - fields_.begin());
      changes[number] = {effect.value.isConstant() ? emptying() : filling(), {Expr::number(number)}};
    });
    std::set<Id> filled;
    for (std::size_t index = 0, count = rule.events.size(); index < count; ++index) {
      Event copy = rule.events[index];
      if (llvm::none_of(monitor_.edges, [&](const Monitor::Edge& edge) { return edge.mayMatch(copy); })) {
        continue;
      }
      for (Expr& argument : copy.arguments) {
        const Expr name = std::exchange(argument, asHolder(argument, id));
        const Id holder = name == argument ? none : static_cast<Id>(argument.value().number().toInt64().value_or(0));
        if (holder != none && name.is(Op::Variable) && filled.insert(holder).second) {
          rule.events.push_back(changes.extract(holder).mapped());
        } else if (holder != none && !name.is(Op::Variable) && filled.contains(holder)) {
          refuseAssumption(monitor_, "rule " + inQuotes(rule.name) + " speaks of a name after its successor");
        }
      }
      copy.name = own(copy.name);
      rule.events.push_back(std::move(copy));
    }
    llvm::append_range(rule.events, llvm::make_second_range(changes));
  }

  const FreshNames& fresh_;
  const Monitor& monitor_;
  std::vector<Id> fields_;
  std::map<Id, Id> holderOf_;
};

/// Turns a monitor whose patterns have placeholders into one whose states also say which field holds each.
class Follower {
public:
  Follower(const Monitor& instance, const Holders& holders) : instance_(instance), holders_(holders) {
    forEachMonitorExpr(instance, [&](const Expr& expr) {
      if (isPlaceholder(expr)) {
        addOnce(names_, expr);
      }
    });
  }

  Monitor run() {
    made_ = {
        .name = instance_.name, .kind = instance_.kind, .condition = instance_.condition, .origin = instance_.origin};
    stateFor({0, std::vector(names_.size(), unmade)});
    for (Id from = 0; from < countOf(states_); ++from) {
      const Situation here = states_[from];
      for (const Monitor::Edge& edge : instance_.edges) {
        if (edge.from == here.first) {
          follow(from, here, edge);
        }
      }
      for (Id holder = 0; holder < countOf(holders_.fields()) && !names_.empty(); ++holder) {
        refill(from, here, holder);
      }
    }
    return std::move(made_);
  }

private:
  static constexpr Id unmade = -1;
  static constexpr Id gone = -2;
  /// A state of the instance, and where each name is.
  using Situation = std::pair<Id, std::vector<Id>>;

  static bool isPlaceholder(const Expr& expr) {
    return expr.isConstant() && expr.value().isRef() && expr.value().object() >= firstPlaceholder;
  }

  Id stateFor(const Situation& situation) {
    const auto [entry, isNew] = ids_.try_emplace(situation, countOf(states_));
    if (isNew) {
      states_.push_back(situation);
      made_.states.push_back(instance_.states[situation.first] + " " + std::to_string(entry->second));
      if (instance_.isMarked(situation.first)) {
        made_.marked.push_back(entry->second);
      }
    }
    if (states_.size() > mostAssumedStates) {
      refuseAssumption(instance_, "they would need more than " + std::to_string(mostAssumedStates) + " states");
    }
    return entry->second;
  }

  void follow(Id from, const Situation& here, Monitor::Edge edge) {
    for (std::optional<Expr>& pattern : edge.arguments) {
      if (pattern && isPlaceholder(*pattern)) {
        const Id holder = here.second[llvm::find(names_, *pattern) - names_.begin()];
        if (holder < 0) {
          return;
        }
        pattern = Expr::number(holder);
      }
    }
    edge.from = from;
    edge.to = stateFor({edge.to, here.second});
    edge.event = edge.event.empty() ? "" : holders_.own(edge.event);
    made_.edges.push_back(std::move(edge));
  }

  void refill(Id from, const Situation& here, Id holder) {
    const auto add = [&](const std::string& event, const Situation& to) {
      made_.edges.push_back({from, stateFor(to), event, {Expr::number(holder)}});
    };
    Situation emptied = here;
    std::replace(emptied.second.begin(), emptied.second.end(), holder, gone);
    add(holders_.filling(), emptied);
    if (emptied != here) {
      add(holders_.emptying(), emptied);
    }
    for (std::size_t name = 0; name < names_.size(); ++name) {
      if (Situation taken = emptied; std::exchange(taken.second[name], holder) == unmade) {
        add(holders_.filling(), taken);
      }
    }
  }

  const Monitor& instance_;
  const Holders& holders_;
  std::vector<Expr> names_;
  Monitor made_;
  std::vector<Situation> states_;
  std::map<Situation, Id> ids_;
};

std::vector<Value> valuesToAssume(const Model& model, const FreshNames& fresh, const Monitor& monitor,
                                  const Parameter& parameter) {
  std::optional<Candidates> candidates = candidatesFor(model, fresh, monitor, parameter);
  if (!candidates && (parameter.sort.isUnbounded() || fresh.isFresh(parameter.sort))) {
    refuseAssumption(monitor, "the values of " + inQuotes(parameter.name) + " cannot be listed");
  }
  for (int other = 0; candidates && other < candidates->rank; ++other) {
    candidates->named.push_back(unmentioned(parameter.sort, firstPlaceholder + other));
  }
  return candidates ? candidates->named : model.valuesOf(parameter.sort);
}

} // namespace

void expandAssumptions(Model& model, const FreshNames& fresh) {
  UniqueNames names;
  for (const Monitor& monitor : model.monitors) {
    names.reserve(monitor.name);
  }
  for (Id id = 0, count = countOf(model.monitors); id < count; ++id) {
    const Monitor general = model.monitors[id];
    if (general.kind != Monitor::Kind::Assume || general.parameters.empty()) {
      continue;
    }
    const std::vector<std::vector<Value>> domains = mapToVector(general.parameters, [&](const Parameter& parameter) {
      return valuesToAssume(model, fresh, general, parameter);
    });
    const Holders holders(model, fresh, general);
    // It keeps its position, so that queries still find their monitors.
    model.monitors[id] = {.name = general.name, .kind = general.kind, .states = {"kept", "broken"}, .marked = {1}};
    std::size_t states = 0;
    forEachCombination(domains, [&](const std::vector<Value>& values) {
      Monitor instance = general;
      for (const auto& each : llvm::zip(general.parameters, values)) {
        const Parameter& parameter = std::get<0>(each);
        const Expr value = Expr::constant(std::get<1>(each), parameter.sort);
        forEachMonitorExpr(instance, [&](Expr& expr) { expr = withVariable(expr, parameter.name, value); });
      }
      std::erase_if(instance.edges, [](const Monitor::Edge& edge) { return edge.guard.isFalse(); });
      Monitor followed = Follower(instance, holders).run();
      states += followed.states.size();
      if (states > mostAssumedStates) {
        refuseAssumption(general, "they would need more than " + std::to_string(mostAssumedStates) + " states");
      }
      if (!followed.marked.empty()) {
        followed.name = names.take(general.name);
        model.monitors.push_back(std::move(followed));
      }
      return true;
    });
  }
}

} // namespace lowerc::passes

#include "backends/emitters/alloy/normaliser.h"
#include "backends/emitters/alloy/runs.h"
#include "backends/emitters/common/infix.h"
#include "backends/emitters/common/limitations.h"
#include "backends/registry.h"
#include "ir/core/ranges.h"
#include "ir/core/spelling.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;

namespace alloy {
namespace {

class Emitter {
public:
  Emitter(const Model& model, int length, Warnings& warnings)
      : model_(model), warnings_(warnings), machine_(machineOf(model, length, warnings)), data_(machine_),
        names_(machine_, data_), domains_(machine_, data_, names_), runs_(machine_, data_, domains_, names_),
        expressions_(machine_, data_, domains_, names_) {}

  std::string run() {
    header();
    domains_.write(text_, warnings_);
    runs_.writeSignatures(modeFields(), text_);
    runs_.writeSteps(text_);
    if (machine_.asksForStuck()) {
      runs_.writeStuck(text_);
    }
    if (!machine_.watchers.empty()) {
      text_.blankLine();
      text_.comment("A monitor follows every edge that matches, and stays where none does.");
      text_.line("abstract sig Mode {}");
      text_.line("fun follow[now: set Mode, edges: Mode -> Mode]: set Mode { now.edges + (now - edges.Mode) }");
    }
    for (Id id = 0; id < countOf(machine_.watchers); ++id) {
      watcher(id);
    }
    const std::string scope = scopes();
    for (const Command& each : machine_.commands) {
      command(each, scope);
    }
    return text_.str();
  }

private:
  void header() {
    text_.comment("The model " + model_.name + ", translated by lowerc for Alloy 6.");
    text_.comment("An instance is a run of at most " + std::to_string(machine_.length) +
                  " steps. Each command expects what it finds where its property holds.");
    for (const std::string& note : model_.notes) {
      text_.comment("Note: " + note);
    }
    for (const auto& [place, why] : differencesFromSource(model_)) {
      approximate(place, why, text_, warnings_);
    }
    text_.blankLine();
    text_.line("open util/ordering[State] as trace");
    for (const Id owner : machine_.histories) {
      const std::string name = names_.signature(owner);
      text_.line("open util/ordering[" + name + "] as " + names_.partOf(name, "order"));
    }
    text_.blankLine();
  }

  std::string scopes() const {
    std::vector<std::string> sizes = {"exactly " + std::to_string(machine_.length + 1) + " State"};
    for (const Id owner : machine_.histories) {
      // A monitor's parameters can also be objects that are never made.
      int unmade = 0;
      for (const Watcher& each : machine_.watchers) {
        const auto isObject = [&](const Expr& parameter) { return parameter.sort() == Sort::ref(owner); };
        unmade = std::max(unmade, static_cast<int>(llvm::count_if(each.parameters, isObject)));
      }
      sizes.push_back("exactly " + std::to_string(std::max(1, machine_.population(owner) + unmade)) + " " +
                      domains_.type(Sort::ref(owner), none));
    }
    llvm::append_range(sizes, domains_.scopes());
    return " for 0 but " + join(sizes, ", ");
  }

  /// An assumption binds all its instances, so the state holds the modes of each.
  std::vector<std::string> modeFields() {
    constexpr std::size_t mostColumns = 2;
    std::vector<std::string> fields;
    for (Id id = 0; id < countOf(machine_.watchers); ++id) {
      const Watcher& each = machine_.watchers[id];
      std::string columns;
      if (each.isAssumption()) {
        for (const Expr& parameter : each.parameters) {
          columns += domains_.type(parameter.sort(), domains_.familyOf(parameter)) + " -> ";
        }
        if (each.parameters.size() > mostColumns) {
          locatedAt(each.monitor->origin.place, [] { refuse("an assumption with more than two parameters"); });
        }
      }
      fields.push_back(names_.partOf(names_.watcher(id), "modes") + ": " + (columns.empty() ? "set " : columns) +
                       names_.partOf(names_.watcher(id), "Mode"));
    }
    return fields;
  }

  std::string arguments(const Watcher& watcher) const {
    const std::vector<std::string> names =
        mapToVector(watcher.parameters, [&](const Expr& parameter) { return expressions_.term(parameter); });
    return names.empty() ? "" : "[" + join(names, ", ") + "]";
  }

  using SetOf = std::string (Domains::*)(const Sort&, Id) const;

  std::string declarations(const Watcher& watcher, SetOf setOf) const {
    return infix(watcher.parameters, ", ", [&](const Expr& parameter) {
      return expressions_.term(parameter) + ": " + (domains_.*setOf)(parameter.sort(), domains_.familyOf(parameter));
    });
  }

  /// `quantifier` over the instances of the watcher, ready for a formula about one.
  std::string overInstances(const std::string& quantifier, const Watcher& watcher, SetOf setOf) const {
    std::string text = watcher.parameters.empty() ? "" : quantifier + " " + declarations(watcher, setOf) + " | ";
    if (!watcher.domain.isTrue()) {
      text += expressions_.operand(watcher.domain) + (quantifier == "all" ? " implies " : " and ");
    }
    return text;
  }

  std::string modes(Id id, const std::string& state) {
    const Watcher& watcher = machine_.watchers[id];
    return state + "." + names_.partOf(names_.watcher(id), "modes") +
           (watcher.isAssumption() ? arguments(watcher) : "");
  }

  std::string isInOneOf(Id id, const std::vector<Id>& states) {
    const std::vector<std::string> listed = mapToVector(states, [&](const Id state) { return names_.mode(id, state); });
    return listed.empty() ? "some none" : "some " + modes(id, "s") + " & (" + unionOf(listed) + ")";
  }

  std::string isMarked(Id id) {
    const Watcher& watcher = machine_.watchers[id];
    const std::string counts = watcher.condition.isTrue() ? "" : " and " + expressions_.operand(watcher.condition);
    return "(" + isInOneOf(id, watcher.monitor->marked) + counts + ")";
  }

  /// A function that gives the edges which match in the step from `s` to `t`, or in the state `t`.
  std::string edgeFunction(Id id, const std::string& role, const std::vector<Watcher::Edge>& edges) {
    const Watcher& watcher = machine_.watchers[id];
    const std::string name = names_.partOf(names_.watcher(id), role);
    const std::string parameters = watcher.parameters.empty() ? "" : ", " + declarations(watcher, &Domains::type);
    text_.open("fun " + name + "[s, t: State" + parameters + "]: Mode -> Mode");
    for (const Watcher::Edge& edge : edges) {
      std::vector<std::string> conditions;
      if (edge.action != none) {
        conditions.push_back("s.step = " + names_.step(edge.action));
      }
      if (!edge.before.isTrue()) {
        conditions.push_back(runs_.during(machine_.actions[edge.action]).operand(edge.before));
      }
      if (!edge.after.isTrue() || conditions.empty()) {
        conditions.push_back(expressions_.in("t").operand(edge.after));
      }
      text_.line((&edge == &edges.front() ? "(" : "+ (") + join(conditions, " and ") + " implies " +
                 names_.mode(id, edge.from) + " -> " + names_.mode(id, edge.to) + " else none -> none)");
    }
    text_.close();
    return name + "[s, t" + (watcher.parameters.empty() ? "]" : ", " + arguments(watcher).substr(1));
  }

  void watcher(Id id) {
    const Watcher& watcher = machine_.watchers[id];
    const std::string name = names_.watcher(id);
    const std::vector<std::string> states =
        mapToVector(idsOf(watcher.monitor->states), [&](Id state) { return names_.mode(id, state); });
    text_.blankLine();
    text_.comment("The monitor " + watcher.monitor->name + "  (" + watcher.monitor->origin.place.str() + ")");
    text_.enumeration(names_.partOf(name, "Mode"), states, " extends Mode");
    std::string atStart = states.front();
    std::string afterStep = modes(id, "s");
    for (const auto& [position, edges] : watcher.onEvents) {
      afterStep = "follow[" + afterStep + ", " + edgeFunction(id, "event" + std::to_string(position + 1), edges) + "]";
    }
    if (!watcher.onStates.empty()) {
      const std::string edges = edgeFunction(id, "state", watcher.onStates);
      atStart = "follow[" + atStart + ", " + edges + "]";
      afterStep = "(some s.step implies follow[" + afterStep + ", " + edges + "] else " + modes(id, "s") + ")";
    }
    text_.open("pred " + name + (watcher.parameters.empty() ? "" : "[" + declarations(watcher, &Domains::type) + "]"));
    text_.line("let s = trace/first, t = s | " + modes(id, "t") + " = " + atStart);
    text_.line("all s: State - trace/last | let t = s.(trace/next) | " + modes(id, "t") + " = " + afterStep);
    text_.close();
    if (watcher.isAssumption()) {
      text_.line("fact { " + overInstances("all", watcher, &Domains::everything) + "(" + name + arguments(watcher) +
                 " and (no s: State | " + isMarked(id) + ")) }");
    }
  }

  std::string monitorClaim(Id id) {
    const Watcher& watcher = machine_.watchers[id];
    const std::string watches = names_.watcher(id) + arguments(watcher);
    if (watcher.monitor->kind == Monitor::Kind::Goal) {
      return overInstances("some", watcher, &Domains::choices) + watches + " and " + isMarked(id);
    }
    std::string claim = "not " + isMarked(id);
    if (watcher.monitor->kind == Monitor::Kind::Accept) {
      claim = "(stuck[s] implies " + isMarked(id) + ")";
      if (!watcher.monitor->offending.empty()) {
        claim += " and not " + isInOneOf(id, watcher.monitor->offending);
      }
    }
    return overInstances("all", watcher, &Domains::choices) + "(" + watches + " implies " + claim + ")";
  }

  void command(const Command& command, const std::string& scope) {
    std::string claim;
    bool isGoal = command.kind == Command::Kind::Goal;
    if (command.kind == Command::Kind::DeadlockFree) {
      claim = "stuck[s] implies " + expressions_.operand(model_.allFinal());
    } else if (command.kind == Command::Kind::Monitor) {
      claim = monitorClaim(command.watcher);
      isGoal = machine_.watchers[command.watcher].monitor->kind == Monitor::Kind::Goal;
    } else {
      claim = expressions_.formula(command.condition);
    }
    text_.blankLine();
    for (const std::string& property : command.properties) {
      text_.comment("property: " + visibleName(property));
    }
    text_.open((isGoal ? "run " : "check ") + names_.declare(command.name));
    text_.line((command.kind == Command::Kind::AtStart ? "let s = trace/first | " : "let s = trace/last | ") + claim);
    text_.close(scope + (isGoal ? " expect 1" : " expect 0"));
  }

  const Model& model_;
  Warnings& warnings_;
  Machine machine_;
  Data data_;
  Names names_;
  Domains domains_;
  Runs runs_;
  Expressions expressions_;
  Text text_;
};

} // namespace
} // namespace alloy

std::string emitAlloy(const Model& model, int length, Warnings& warnings) {
  return alloy::Emitter(model, length, warnings).run();
}

} // namespace lowerc::backends

// LocUsT's conversion to Basic Process Algebra: a process for each point, each value of the frame's live fields and
// each exit. BPA has no shared state, so what a rule reads of that may have any value here, as the paper's BPA may make
// a witness twice.
#include "backends/emitters/common/infix.h"
#include "backends/emitters/common/limitations.h"
#include "backends/engines/bpa/stores.h"
#include "backends/registry.h"
#include "ir/analysis/sites.h"
#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"
#include "ir/core/ranges.h"
#include "ir/core/spelling.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;
using namespace bpa;

namespace {

class EquationWriter {
public:
  explicit EquationWriter(const Pushdown& pushdown)
      : pushdown_(pushdown), model_(pushdown.model()), sites_(model_), machine_(pushdown, none, true),
        ways_(pushdown.points().size()) {
    for (Id point = 0; point < countOf(ways_); ++point) {
      for (const Id next : pushdown.successorsOf(point)) {
        ++ways_[next];
      }
    }
  }

  std::string run() {
    std::string text = "# " + oneLine(model_.name) +
                       " in Basic Process Algebra. The first process is the whole; 0 ends, and stop is stuck.\n";
    nameOf(at(pushdown_.start(), {}, none));
    // Writing an equation may name more processes.
    for (std::size_t next = 0; next < processes_.size();) {
      const Process process = processes_[next++];
      std::vector<std::string> alternatives;
      for (const Summand& summand : summandsOf(process)) {
        addOnce(alternatives, write(summand));
      }
      text += nameOf(process) + " = " + (alternatives.empty() ? "stop" : join(alternatives, "\n  + ")) + "\n";
    }
    return text;
  }

private:
  using Values = std::map<Id, Expr>;
  struct Process {
    Id point;
    /// The frame's live slots, by their variables.
    std::vector<std::pair<Id, Value>> fields;
    Id exit;

    auto operator<=>(const Process& other) const = default;
  };
  struct Summand {
    std::vector<std::string> factors;
    std::optional<Process> next;

    bool operator==(const Summand& other) const = default;
  };

  Process at(Id point, const Values& values, Id exit) const {
    constexpr std::size_t followed = 64;
    Process process{point, {}, exit};
    for (std::size_t slot = 0; slot < machine_.own.size(); ++slot) {
      const auto value = values.find(machine_.own[slot]);
      if (value != values.end() && (slot >= followed || (machine_.live[point] >> slot & 1U) != 0)) {
        process.fields.emplace_back(value->first, value->second.value());
      }
    }
    return process;
  }

  static std::string spelled(const std::string& name) {
    const bool isSyntax = name == "0" || name == "stop" || (" " + name + " ").find(" . ") != std::string::npos;
    return isSyntax ? spellString(name, '`') : listedName(name, "@/[]<>=+");
  }

  std::string nameOf(const Process& process) {
    if (known_.insert(process).second) {
      processes_.push_back(process);
    }
    if (processes_.size() > limits::groundRules) {
      throw Error(code::limit, {}, "there are more than " + std::to_string(limits::groundRules) + " equations");
    }
    const Point& point = pushdown_.points()[process.point];
    std::string name = spelled(point.owner == none ? model_.name : model_.classes[point.owner].name);
    name += point.location == 0 ? "" : "@" + std::to_string(point.location);
    name += pushdown_.exits().size() > 1 && process.exit != none ? "/" + spelled(pushdown_.exits()[process.exit]) : "";
    const std::vector<std::string> arguments =
        mapToVector(process.fields, [&](const auto& field) { return machine_.flat.grounding.listed(field.second); });
    return "<" + withArguments(name, arguments) + ">";
  }

  /// A process that only one other leads to, and that has no choice, is written in place.
  std::string write(Summand summand) {
    while (summand.next && (ways_[summand.next->point] == 1 || isOnlyReturn(*summand.next)) &&
           !pushdown_.points()[summand.next->point].headsLoop) {
      std::vector<Summand> rest = summandsOf(*summand.next);
      if (rest.size() != 1) {
        break;
      }
      llvm::append_range(summand.factors, rest.front().factors);
      summand.next = rest.front().next;
    }
    if (summand.next) {
      summand.factors.push_back(nameOf(*summand.next));
    }
    return summand.factors.empty() ? "0" : join(summand.factors, " . ");
  }

  bool isOnlyReturn(const Process& process) const {
    return llvm::all_of(pushdown_.points()[process.point].moves,
                        [&](Id move) { return pushdown_.moves()[move].exit != none; });
  }

  std::vector<Summand> summandsOf(const Process& process) {
    const Point& point = pushdown_.points()[process.point];
    std::vector<Summand> summands;
    if (!pushdown_.isInFrame(process.point) &&
        (point.owner == none || model_.classes[point.owner].locations[point.location].final)) {
      summands.emplace_back();
    }
    for (const Id move : point.moves) {
      for (const Id transition : machine_.transitions[pushdown_.moves()[move].shape]) {
        forEachValuation(process, transition, [&](const Values& values) {
          addSummands(process, pushdown_.moves()[move], machine_.flat.transitions[transition], values, summands);
        });
      }
    }
    return summands;
  }

  void forEachValuation(const Process& process, Id transition, const std::function<void(const Values&)>& see) const {
    constexpr std::size_t mostValuations = 4096;
    Values values;
    for (const auto& field : process.fields) {
      values[field.first] = Expr::constant(field.second);
    }
    std::vector<Id> shared;
    std::vector<std::vector<Value>> domains;
    std::size_t count = 1;
    for (const Id variable : machine_.reads[transition]) {
      if (!values.contains(variable)) {
        count *= domains.emplace_back(machine_.flat.grounding.valuesOf(shared.emplace_back(variable))).size();
      }
      if (count > mostValuations) {
        throw Error(code::unsupported,
                    machine_.flat.model().rules[machine_.flat.transitions[transition].step.rule].origin.place,
                    "this reads too much shared state to be written in BPA");
      }
    }
    forEachCombination(domains, [&](const std::vector<Value>& chosen) {
      for (const auto& [variable, value] : llvm::zip(shared, chosen)) {
        values[variable] = Expr::constant(value);
      }
      see(values);
      return true;
    });
  }

  std::vector<std::string> actionsOf(const Transition& transition, const Values& values) const {
    std::vector<std::string> actions;
    for (const Event& event : transition.events) {
      std::vector<std::string> arguments;
      for (const Expr& argument : event.arguments) {
        if (const Value value = substitute(argument, values).value(); sites_.isShown(value)) {
          arguments.push_back(machine_.flat.grounding.listed(value));
        }
      }
      if (substitute(event.condition, values).isTrue()) {
        actions.push_back(withArguments(spelled(event.name), arguments));
      }
    }
    return actions;
  }

  void addSummands(const Process& process, const bpa::Move& move, const Transition& transition, const Values& values,
                   std::vector<Summand>& summands) {
    if (!substitute(transition.isPossible(), values).isTrue() || (move.exit != none && move.exit != process.exit)) {
      return;
    }
    Values after = values;
    for (const auto& each : transition.assignments) {
      after[each.first] = substitute(each.second, values);
    }
    const std::vector<std::string> actions = actionsOf(transition, values);
    if (!move.calls) {
      addOnce(summands, {actions, move.exit != none ? std::nullopt : std::optional(at(move.to, after, process.exit))});
      return;
    }
    Values given;
    for (const auto& [own, passed] : llvm::zip(machine_.own, machine_.passed)) {
      if (transition.assignments.contains(passed)) {
        given[own] = after.at(passed);
      }
    }
    const std::string& policy = model_.classes[pushdown_.points()[move.to].owner].framing;
    for (const auto& [exit, point] : move.resumptions) {
      Summand summand{actions, at(point, after, process.exit)};
      const std::string callee = nameOf(at(move.to, given, exit));
      summand.factors.push_back(policy.empty() ? callee : spelled(policy) + "[" + callee + "]");
      addOnce(summands, summand);
    }
  }

  const Pushdown& pushdown_;
  const Model& model_;
  Sites sites_;
  Machine machine_;
  /// For each point, how many moves lead to it.
  std::vector<int> ways_;
  std::set<Process> known_;
  std::vector<Process> processes_;
};

} // namespace

std::string emitBpa(const Translation& task) {
  const Model model = task.lowerOrWarn(idsOf(task.source.queries), "the equations have no witnesses for ");
  const Features features(model);
  if (const Features::Use* use =
          features.firstOf({Feature::DynamicObjects, Feature::UnboundedData, Feature::AssumptionParameters})) {
    throw Error(code::unsupported, {}, "this model has no equations in BPA: " + use->explain());
  }
  if (!isSingleThreaded(model)) {
    throw Error(code::unsupported, {},
                "this model has no equations in BPA, since more than one of its objects has locations");
  }
  if (!model.fairness.empty()) {
    throw Error(code::unsupported, {}, "this model has no equations in BPA, since it has fairness conditions");
  }
  for (const auto& [place, why] : differencesFromSource(model)) {
    task.warnings.add(code::approximation, place, "the equations differ from the source: " + why);
  }
  return EquationWriter(Pushdown(model)).run();
}

} // namespace lowerc::backends

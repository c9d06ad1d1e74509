// A monitor has an instance for each value of its parameters, and one that offends is enough. So its parameters are
// guessed: named values at the start, and a fresh name as it is made, which a static witness then stands in for. This
// is the instantiation of Bartoletti, Degano, Ferrari and Zunino's LocUsT. An object with state gets a tag instead.
#include "ir/analysis/population.h"
#include "ir/build/builder.h"
#include "ir/core/walk.h"
#include "ir/semantics/replay.h"
#include "passes/lower/lower.h"
#include "passes/lower/names/monitor_parameters.h"
#include "passes/lower/names/object_ids.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// A rule's added parameter, which says which of its new objects a witness stands in for: 0 for none.
struct WitnessGuess {
  Id witness;
  /// The position of each among all that the rule makes.
  std::vector<Id> options;
};

/// What is needed to translate traces back.
struct BindingRecord {
  Id statics = 0;
  std::vector<std::vector<WitnessGuess>> guesses;
  /// By monitor and parameter, the value that each number stands for.
  std::map<std::pair<Id, Id>, std::vector<Value>> values;

  Trace lift(Trace trace, ObjectIds ids) const {
    std::map<Id, Id> standsFor;
    for (Step& step : trace.steps) {
      const Id firstMade = ids.next();
      const std::vector<Value> picks = ids.follow(step);
      std::set<Id> taken;
      for (const auto& [guess, pick] : llvm::zip(guesses[step.rule], picks)) {
        const auto option = pick.number().toInt64().value_or(0);
        if (option > 0 && !standsFor.contains(guess.witness)) {
          const Id object = firstMade + guess.options[option - 1];
          standsFor[guess.witness] = taken.insert(object).second ? object : none;
        }
      }
    }
    for (Id index = 0; index < countOf(trace.monitorArguments); ++index) {
      Value& argument = trace.monitorArguments[index];
      if (const auto listed = values.find({trace.monitor, index}); listed != values.end()) {
        argument = listed->second[argument.number().toInt64().value_or(0)];
      }
      if (argument.isRef() && argument.object() >= statics) {
        const Id object = standsFor.try_emplace(argument.object(), none).first->second;
        argument = ObjectRef{object != none ? object : ids.next() + argument.object() - statics};
      }
    }
    return trace;
  }
};

class MonitorBinder {
public:
  explicit MonitorBinder(const Model& model) : before_(model), after_(model), fresh_(model) {}

  Transformed run() {
    record_ = {countOf(before_.objects)};
    expandAssumptions(after_, fresh_);
    for (Id id = 0; id < countOf(before_.monitors); ++id) {
      if (before_.monitors[id].kind != Monitor::Kind::Assume) {
        bind(id);
      }
    }
    for (Id rule = 0; rule < countOf(after_.rules); ++rule) {
      record_.guesses.push_back(guessIn(rule));
    }
    Lift lift = [record = std::move(record_), ids = ObjectIds(before_, after_)](const Trace& trace) {
      return record.lift(trace, ids);
    };
    return {std::move(after_), std::move(lift)};
  }

private:
  struct Witness {
    Id object;
    Expr isTaken;
  };

  Value other(const Sort& sort, int index) {
    if (!fresh_.isFresh(sort)) {
      return unmentioned(sort, index + 1);
    }
    std::vector<Witness>& witnesses = witnesses_[sort.id];
    if (index == countOf(witnesses)) {
      if (guessed_ == none) {
        guessed_ = builder_.addSingleton("witnesses", {});
      }
      const Id object = builder_.addObject("witness" + std::to_string(index + 1), sort.id, {});
      witnesses.push_back({object, builder_.addField(guessed_, after_.objects[object].name, Sort::boolean(), {})});
    }
    return ObjectRef{witnesses[index].object};
  }

  void bind(Id id) {
    const Monitor& original = before_.monitors[id];
    Monitor& monitor = after_.monitors[id];
    std::map<std::string, const std::vector<Value>*> listed;
    for (Id index = 0; index < countOf(original.parameters); ++index) {
      const Parameter& parameter = original.parameters[index];
      const std::optional<Candidates> candidates = candidatesFor(before_, fresh_, original, parameter);
      if (!candidates) {
        continue;
      }
      std::vector<Value>& values = record_.values[{id, index}] = candidates->named;
      for (int each = 0; each < candidates->rank; ++each) {
        values.push_back(other(parameter.sort, each));
      }
      listed[parameter.name] = &values;
      monitor.parameters[index].sort = Sort::range(0, countOf(values) - 1);
      if (fresh_.isFresh(parameter.sort)) {
        forEachWatchedArgument(before_, original, parameter.sort, [&](const Expr& argument, Id rule) {
          watched_.merge(fresh_.familiesOf(argument, rule));
        });
      }
    }
    monitor.condition = numbered(monitor.condition, listed);
    for (Monitor::Edge& edge : std::exchange(monitor.edges, {})) {
      edge.guard = numbered(edge.guard, listed);
      addEdges(std::move(edge), listed, monitor.edges);
    }
  }

  using Listed = std::map<std::string, const std::vector<Value>*>;

  static Expr numberOf(const Expr& parameter, const Listed& listed) {
    return Expr::variable(parameter.name(), Sort::range(0, countOf(*listed.at(parameter.name())) - 1));
  }

  /// Parameters of one sort list the same values in the same order, so their numbers are equal when they are.
  static Expr numbered(const Expr& expr, const Listed& listed) {
    if (!isEquality(expr.op()) || !expr[0].is(Op::Variable) || !listed.contains(expr[0].name())) {
      return expr.mapOperands([&](const Expr& operand) { return numbered(operand, listed); });
    }
    const std::vector<Value>& values = *listed.at(expr[0].name());
    const Expr right = expr[1].isConstant() ? Expr::number(llvm::find(values, expr[1].value()) - values.begin())
                                            : numberOf(expr[1], listed);
    return Expr::apply(expr.op(), {numberOf(expr[0], listed), right});
  }

  /// One edge for each way to fill the pattern.
  static void addEdges(Monitor::Edge edge, const Listed& listed, std::vector<Monitor::Edge>& edges) {
    const auto open = llvm::find_if(edge.arguments, [&](const std::optional<Expr>& pattern) {
      return pattern && pattern->is(Op::Variable) && listed.contains(pattern->name());
    });
    if (open == edge.arguments.end()) {
      edges.push_back(std::move(edge));
      return;
    }
    const Expr parameter = open->value_or(Expr());
    const std::vector<Value>& values = *listed.at(parameter.name());
    for (Id number = 0; number < countOf(values); ++number) {
      Monitor::Edge filled = edge;
      std::replace(filled.arguments.begin(), filled.arguments.end(), std::optional(parameter),
                   std::optional(Expr::constant(values[number], parameter.sort())));
      filled.guard = equal(numberOf(parameter, listed), Expr::number(number)) && edge.guard;
      addEdges(std::move(filled), listed, edges);
    }
  }

  std::vector<WitnessGuess> guessIn(Id id) {
    std::vector<WitnessGuess> guesses;
    Rule& rule = after_.rules[id];
    const std::vector<std::string> made = creationsOf(rule);
    for (const auto& [owner, witnesses] : witnesses_) {
      std::vector<Id> options;
      for (const Effect& effect : before_.rules[id].effects) {
        if (effect.kind == Effect::Kind::New && effect.owner == owner &&
            watched_.contains(*fresh_.familiesOf(Expr::variable(effect.name, Sort::ref(owner)), id).begin())) {
          options.push_back(static_cast<Id>(llvm::find(made, effect.name) - made.begin()));
        }
      }
      if (!options.empty()) {
        for (const Witness& witness : witnesses) {
          const Expr pick =
              addParameter(rule, {after_.objects[witness.object].name + " is", Sort::range(0, countOf(options))});
          for (Id option = 0; option < countOf(options); ++option) {
            const std::string& name = made[options[option]];
            const Expr standIn = ifThenElse(equal(pick, Expr::number(option + 1)) && !witness.isTaken,
                                            after_.objectExpr(witness.object), Expr::variable(name, Sort::ref(owner)));
            forEachRuleExpr(rule, [&](Expr& expr) { expr = withVariable(expr, name, standIn); });
          }
          assign(rule, witness.isTaken, witness.isTaken || !equal(pick, Expr::number(0)));
          guesses.push_back({witness.object, options});
        }
      }
    }
    return guesses;
  }

  const Model& before_;
  Model after_;
  Builder builder_{after_};
  FreshNames fresh_;
  BindingRecord record_;
  Id guessed_ = none;
  std::map<Id, std::vector<Witness>> witnesses_;
  /// The families whose names a parameter can match.
  std::set<Id> watched_;
};

} // namespace

Transformed bindMonitors(const Model& model) {
  if (Population(model).classes.empty()) {
    return MonitorBinder(model).run();
  }
  Transformed tagged = tagObjects(model);
  tagged.then(MonitorBinder(tagged.model).run());
  return tagged;
}

} // namespace lowerc::passes

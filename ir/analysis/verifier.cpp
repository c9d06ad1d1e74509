#include "ir/analysis/verifier.h"

#include "ir/analysis/features.h"
#include "ir/core/diagnostics.h"
#include "ir/core/expr_printer.h"
#include "ir/core/limits.h"
#include "ir/core/walk.h"
#include "ir/semantics/views.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <set>
#include <unordered_set>

namespace lowerc::ir {
namespace {

class Verifier {
public:
  explicit Verifier(const Model& model) : model_(model) {}

  void run() {
    names();
    outline();
    enumerations();
    ports();
    for (const Field& each : model_.fields) {
      field(each);
    }
    for (const Object& each : model_.objects) {
      object(each);
    }
    predicates();
    agents();
    enter("the initial condition", {});
    stateCondition(model_.initially);
    for (const Formula& condition : model_.fairness) {
      enter("a fairness condition", {});
      formula(condition);
    }
    for (const Rule& each : model_.rules) {
      rule(each);
    }
    for (const Monitor& each : model_.monitors) {
      monitor(each);
    }
    for (const Query& each : model_.queries) {
      query(each);
    }
  }

private:
  void enter(std::string entity, const Origin& origin) {
    entity_ = std::move(entity);
    place_ = origin.place;
    scope_.clear();
    require(origin.element == none || has(model_.outline, origin.element), "its outline element does not exist");
  }

  void require(bool condition, std::string_view problem) const {
    if (!condition) {
      throw Error(code::invalidModel, place_, entity_ + ": " + std::string(problem));
    }
  }

  template <class List>
  static bool has(const List& list, Id id) {
    return id >= 0 && id < countOf(list);
  }

  static void distinct(const std::vector<std::string>& names, const std::string& kind, const Place& place) {
    llvm::DenseSet<llvm::StringRef> seen;
    for (const std::string& name : names) {
      if (!seen.insert(name).second) {
        throw Error(code::duplicateName, place, "there are two of the " + kind + " " + inQuotes(name));
      }
    }
  }

  template <class Entity>
  static void distinct(const std::vector<Entity>& list, const std::string& kind,
                       llvm::DenseSet<llvm::StringRef>& seen) {
    seen.reserve(seen.size() + list.size());
    for (const Entity& entity : list) {
      if (!seen.insert(entity.name).second) {
        throw Error(code::duplicateName, entity.origin.place,
                    "the name of " + kind + " " + inQuotes(entity.name) + " is taken");
      }
    }
  }

  template <class Entity>
  static void distinct(const std::vector<Entity>& list, const std::string& kind) {
    llvm::DenseSet<llvm::StringRef> seen;
    distinct(list, kind, seen);
  }

  void names() {
    distinct(namesOf(model_.enumerations), "enumeration", {});
    llvm::DenseSet<llvm::StringRef> sorts;
    for (const Enumeration& enumeration : model_.enumerations) {
      enter("enumeration " + inQuotes(enumeration.name), {});
      require(!enumeration.members.empty(), "it has no member");
      distinct(enumeration.members, "member", {});
      sorts.insert(enumeration.name);
    }
    distinct(model_.classes, "class", sorts);
    for (const Class& owner : model_.classes) {
      distinct(namesOf(owner.locations), "location", owner.origin.place);
      distinct(mapToVector(owner.fields, [&](Id id) { return model_.fields[id].name; }), "field", owner.origin.place);
    }
    llvm::DenseSet<llvm::StringRef> terms;
    distinct(model_.objects, "object", terms);
    distinct(model_.predicates, "predicate", terms);
    distinct(model_.agents, "agent");
    distinct(namesOf(model_.groups), "group", {});
    distinct(model_.rules, "rule");
    distinct(model_.monitors, "monitor");
    distinct(model_.queries, "query");
  }

  void outline() {
    llvm::DenseSet<llvm::StringRef> labels;
    for (Id id = 0; id < countOf(model_.outline); ++id) {
      const Element& element = model_.outline[id];
      enter("outline element " + inQuotes(element.label), {element.place});
      require(element.parent < id, "its parent must come before it");
      require(labels.insert(element.label).second, "its label is taken");
    }
  }

  void enumerations() {
    bool hasSites = false;
    for (const Enumeration& each : model_.enumerations) {
      enter("enumeration " + inQuotes(each.name), {});
      require(each.absent == none || has(each.members, each.absent), "its absent member does not exist");
      require(!each.namesSites || !std::exchange(hasSites, true), "another one names the sites already");
    }
  }

  void ports() {
    std::set<std::tuple<Id, std::string, bool>> seen;
    for (const Port& port : model_.ports) {
      enter("port " + inQuotes(port.operation), {});
      require(has(model_.objects, port.partner), "its partner does not exist");
      require(seen.emplace(port.partner, port.operation, port.isInbound).second, "it is declared twice");
    }
  }

  void sort(const Sort& sort) const {
    require(!sort.is(Sort::Kind::Range) || sort.low <= sort.high, "a range is empty");
    require(!sort.is(Sort::Kind::Enum) || has(model_.enumerations, sort.id), "an enumeration does not exist");
    require(!sort.is(Sort::Kind::Ref) || has(model_.classes, sort.id), "a class does not exist");
  }

  void startingValue(const Value& value, const Sort& sort) const {
    const bool rightClass = !value.isRef() || value.object() == none || model_.objects[value.object()].owner == sort.id;
    require(value.fits(sort) && rightClass, "a starting value does not fit its field");
  }

  void field(const Field& field) {
    enter("field " + inQuotes(field.name), field.origin);
    sort(field.sort);
    startingValue(field.initial, field.sort);
    stateCondition(field.definedWhen);
    require(field.presenceOf.empty() || field.sort.is(Sort::Kind::Bool), "a presence bit is a bool");
  }

  void object(const Object& object) {
    enter("object " + inQuotes(object.name), object.origin);
    require(has(model_.classes, object.owner), "its class does not exist");
    require(object.location == 0 || has(model_.classes[object.owner].locations, object.location),
            "its location does not exist");
    require(object.agent == none || has(model_.agents, object.agent), "its agent does not exist");
    require(object.agent == none || &model_.objects[model_.objectOf(object.agent)] == &object,
            "its agent has another object");
    std::set<Id> given;
    for (const auto& [id, value] : object.values) {
      require(has(model_.fields, id) && model_.fields[id].owner == object.owner, "a field is not of its class");
      require(given.insert(id).second, "a field is given twice");
      startingValue(value, model_.fields[id].sort);
    }
  }

  void predicates() {
    std::vector<int> depths;
    for (const Predicate& predicate : model_.predicates) {
      enter("predicate " + inQuotes(predicate.name), predicate.origin);
      stateCondition(predicate.body);
      int depth = 0;
      predicate.body.visit([&](const Expr& node) {
        if (node.is(Op::Predicate)) {
          require(has(depths, node.id()), "it may use only earlier predicates");
          depth = std::max(depth, depths[node.id()]);
        }
      });
      depths.push_back(depth + 1);
      require(depth < limits::nesting, "predicates are nested too deeply");
    }
  }

  void agents() {
    for (const Agent& agent : model_.agents) {
      enter("agent " + inQuotes(agent.name), agent.origin);
      require(agent.peer == none || has(model_.agents, agent.peer), "its peer does not exist");
      for (const Cell& cell : agent.observes) {
        require(has(model_.objects, cell.object), "an observed object does not exist");
        const Id owner = model_.objects[cell.object].owner;
        require(cell.field == none ? !model_.classes[owner].locations.empty()
                                   : model_.fields[cell.field].owner == owner,
                "it observes something that the object does not have");
      }
      for (const ClassView& view : agent.observesClasses) {
        require(has(model_.classes, view.owner), "an observed class does not exist");
        for (const Id field : view.fields) {
          require(has(model_.fields, field) && model_.fields[field].owner == view.owner,
                  "it observes something that the class does not have");
        }
      }
    }
  }

  Id classOf(const Expr& object) {
    expr(object);
    require(object.sort().is(Sort::Kind::Ref) && has(model_.classes, object.sort().id), "an object is needed");
    return object.sort().id;
  }

  void fieldOf(const Expr& object, Id id) {
    const Id owner = classOf(object);
    require(has(model_.fields, id) && model_.fields[id].owner == owner, "a field is not of its object's class");
  }

  void expr(const Expr& node) {
    if (node.is(Op::Variable)) {
      const auto bound =
          std::find_if(scope_.rbegin(), scope_.rend(), [&](const Expr& each) { return each.name() == node.name(); });
      if (bound == scope_.rend() || *bound != node) {
        require(false, "the variable " + inQuotes(node.name()) + " is not bound");
      }
    } else if (node.is(Op::Predicate)) {
      require(has(model_.predicates, node.id()), "a predicate does not exist");
    } else if (node.is(Op::Field)) {
      fieldOf(node[0], node.id());
      require(model_.fields[node.id()].sort == node.sort(), "a field is read at another sort");
    } else if (node.is(Op::At)) {
      require(has(model_.classes[classOf(node[0])].locations, node.id()), "a location does not exist");
    } else if (isQuantifier(node.op())) {
      require(has(model_.classes, node.id()), "a class does not exist");
      scope_.push_back(Expr::variable(node.name(), Sort::ref(node.id())));
      expr(node[0]);
      scope_.pop_back();
    } else {
      for (const Expr& operand : node.operands()) {
        expr(operand);
      }
    }
  }

  void stateCondition(const Expr& condition) {
    require(condition.sort().is(Sort::Kind::Bool), "a condition is needed");
    expr(condition);
  }

  void formula(const Formula& node, bool isAboutRun = false) {
    const auto group = [&](bool mayBeEmpty) {
      require(has(model_.groups, node.subject()), "an agent or group does not exist");
      require(mayBeEmpty || !model_.groups[node.subject()].agents.empty(),
              "only DK can speak of a group that has no agent");
    };
    match(
        node.op(), [&](Atom) { stateCondition(node.condition()); }, [](Connective) {}, [](Ctl) {}, [](Quantifier) {},
        [&](Temporal) { require(isAboutRun, "X, F, G and U need A[...] or E[...] around them"); },
        [&](Epistemic epistemic) {
          if (epistemic == Epistemic::Knows) {
            require(has(model_.agents, node.subject()), "an agent or group does not exist");
          } else {
            group(epistemic == Epistemic::DistributedKnowledge);
          }
        },
        [&](Strategic) { group(false); });
    for (const Formula& operand : node.operands()) {
      formula(operand, node.is<Quantifier>() || node.is<Temporal>() || (isAboutRun && node.is<Connective>()));
    }
  }

  void bind(const std::string& name, const Sort& boundSort) {
    sort(boundSort);
    const bool taken = llvm::any_of(scope_, [&](const Expr& each) { return each.name() == name; });
    require(!taken, "the name " + inQuotes(name) + " is bound twice");
    scope_.push_back(Expr::variable(name, boundSort));
  }

  void rule(const Rule& rule) {
    enter("rule " + inQuotes(rule.name), rule.origin);
    for (const Parameter& parameter : rule.parameters) {
      bind(parameter.name, parameter.sort);
      require(parameter.presenceOf.empty() || parameter.sort.is(Sort::Kind::Bool), "a presence bit is a bool");
      require(!parameter.isLength || parameter.sort.isWhole(), "a length is a whole number");
    }
    require(has(model_.agents, rule.agent), "its agent does not exist");
    require(rule.agentParameter == none || rule.parameters[rule.agentParameter].sort.is(Sort::Kind::Ref),
            "only a parameter that is an object can be its agent");
    const bool onlyWaits =
        llvm::all_of(rule.events, [&](const Event& event) { return model_.roleOf(event.name) == EventRole::Timeout; });
    require(!rule.marksBound() || (rule.moves.empty() && rule.effects.empty() && onlyWaits),
            "a rule that marks a bound has only a guard, and no event but a timeout");
    const auto isObject = [](const Parameter& parameter) { return parameter.sort.is(Sort::Kind::Ref); };
    require(!rule.mayHalt || (model_.haltsWhenStuck && !rule.marksBound() && hasSeparateChoices(rule) &&
                              llvm::none_of(rule.parameters, isObject)),
            "a rule that halts needs a model that halts, no object as a parameter, and choices that share no field");
    std::unordered_set<Expr, ExprHash> moved;
    for (const Move& move : rule.moves) {
      const std::vector<Location>& locations = model_.classes[classOf(move.object)].locations;
      require((move.from == none || has(locations, move.from)) && has(locations, move.to), "a location does not exist");
      require(moved.insert(move.object).second, "an object moves twice");
    }
    stateCondition(rule.guard);
    effects(rule.effects, rule, Context::Rule);
    for (const Event& event : rule.events) {
      for (const Expr& argument : event.arguments) {
        expr(argument);
      }
      stateCondition(event.condition);
      require(!model_.expandPredicates(event.condition).contains(needsUnboundedData),
              "the condition of an event can read only finite data");
    }
  }

  enum class Context { Rule, Case, ForAll };

  void effects(const std::vector<Effect>& list, const Rule& rule, Context context) {
    std::unordered_set<Expr, ExprHash> assigned;
    for (const Effect& each : list) {
      if (each.kind == Effect::Kind::Assign) {
        assignment(each);
        require(assigned.insert(Expr::field(each.object, each.field, model_.fields[each.field].sort)).second,
                "the field " + inQuotes(model_.fields[each.field].name) + " is assigned twice");
      } else {
        structure(each, rule, context);
      }
    }
  }

  void assignment(const Effect& effect) {
    fieldOf(effect.object, effect.field);
    expr(effect.value);
    const Field& field = model_.fields[effect.field];
    if (!field.sort.accepts(effect.value.sort())) {
      const ExprPrinter print(model_);
      throw Error(code::sortMismatch, place_,
                  entity_ + ": the field " + inQuotes(field.name) + " is of sort " + print.sort(field.sort) +
                      " and cannot take a value of sort " + print.sort(effect.value.sort()));
    }
  }

  void structure(const Effect& effect, const Rule& rule, Context context) {
    const auto moves = [&](const Move& move) { return move.object == effect.object; };
    if (effect.kind == Effect::Kind::Delete) {
      classOf(effect.object);
    } else if (effect.kind == Effect::Kind::ForAll) {
      bind(effect.name, Sort::ref(effect.owner));
      stateCondition(effect.value);
      effects(effect.body, rule, Context::ForAll);
      scope_.pop_back();
    } else if (effect.kind == Effect::Kind::Choose) {
      require(context == Context::Rule, "a choice cannot stand within another effect");
      for (const Effect& option : effect.body) {
        require(option.kind == Effect::Kind::Case, "a choice holds only cases");
        stateCondition(option.value);
        effects(option.body, rule, Context::Case);
      }
    } else {
      require(context == Context::Rule && effect.kind != Effect::Kind::Case,
              "only assignments and deletions can stand within another effect");
      require(effect.kind == Effect::Kind::New || llvm::any_of(rule.moves, moves),
              "an object that calls or returns must move in the rule");
    }
    if (effect.creates()) {
      bind(effect.name, Sort::ref(effect.owner));
      effects(effect.body, rule, Context::ForAll);
    }
  }

  void monitor(const Monitor& monitor) {
    enter("monitor " + inQuotes(monitor.name), monitor.origin);
    for (const Parameter& parameter : monitor.parameters) {
      bind(parameter.name, parameter.sort);
      require(parameter.chooser == none && parameter.approximate.empty(),
              "its parameters are neither chosen nor approximate");
    }
    require(!monitor.states.empty() && !monitor.marked.empty(), "it needs a state, and a marked one");
    require(monitor.offending.empty() || monitor.kind == Monitor::Kind::Accept,
            "only accepting states can be followed by offending ones");
    distinct(monitor.states, "state", place_);
    stateCondition(monitor.condition);
    for (const Monitor::Edge& edge : monitor.edges) {
      require(has(monitor.states, edge.from) && has(monitor.states, edge.to), "a state does not exist");
      stateCondition(edge.guard);
      for (const std::optional<Expr>& argument : edge.arguments) {
        if (argument) {
          require(argument->isConstant() || argument->is(Op::Variable),
                  "an event pattern holds only parameters, constants and _");
          expr(*argument);
        }
      }
    }
  }

  void query(const Query& query) {
    enter("query " + inQuotes(query.name), query.origin);
    forEachFormula(query, [&](const Formula& each) { formula(each); });
    if (std::holds_alternative<MonitorClaim>(query.claim)) {
      require(has(model_.monitors, query.monitor()), "its monitor does not exist");
      require(model_.monitors[query.monitor()].kind != Monitor::Kind::Assume, "an assumption is not a property");
    }
  }

  const Model& model_;
  std::string entity_;
  Place place_;
  std::vector<Expr> scope_;
};

} // namespace

void verify(const Model& model) {
  Verifier(model).run();
  if (asksAboutAgents(model)) {
    verifyObservations(model);
  }
}

} // namespace lowerc::ir

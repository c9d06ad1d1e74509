#include "backends/flat/flat_model.h"

#include "ir/analysis/fragment.h"
#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

namespace lowerc::backends {

using namespace ir;

namespace {

/// Makes the transitions of one rule.
class RuleExpansion {
public:
  RuleExpansion(FlatModel& flat, Id rule, bool isOpen)
      : flat_(flat), grounding_(flat.grounding), id_(rule), rule_(flat.model().rules[rule]), isOpen_(isOpen) {}

  void run() {
    std::vector<std::vector<Value>> domains;
    const std::vector<std::vector<Id>> cases = isOpen_ ? std::vector<std::vector<Id>>() : choicesOf(rule_);
    for (const Parameter& parameter : rule_.parameters) {
      domains.push_back(isLeftOpen(parameter) ? std::vector<Value>(1) : flat_.model().valuesOf(parameter.sort));
      countInstances(domains.back().size());
    }
    for (const std::vector<Id>& options : cases) {
      countInstances(options.size());
    }
    forEachCombination(domains, [&](const std::vector<Value>& arguments) {
      forEachCombination(cases, [&](const std::vector<Id>& choices) {
        instantiate({id_, arguments, choices});
        return true;
      });
      return true;
    });
  }

private:
  bool isLeftOpen(const Parameter& parameter) const { return isOpen_ && !parameter.sort.is(Sort::Kind::Ref); }

  void countInstances(std::size_t factor) {
    instances_ *= factor;
    if (flat_.transitions.size() + instances_ > limits::groundRules) {
      throw Error(code::limit, rule_.origin.place,
                  "with the choices of rule " + inQuotes(rule_.name) + " the model has more than " +
                      std::to_string(limits::groundRules) + " transitions");
    }
  }

  Expr ground(const Expr& expr) const { return grounding_.ground(expr, bound_); }

  void instantiate(const Step& step) {
    made_ = {.step = step, .agent = rule_.agent, .isOpen = isOpen_};
    for (Id index = 0; index < countOf(step.arguments); ++index) {
      const Parameter& parameter = rule_.parameters[index];
      if (isLeftOpen(parameter)) {
        made_.inputs.push_back({index, flat_.grounding.addInput(parameter.sort)});
      }
      bound_[parameter.name] =
          isLeftOpen(parameter) ? made_.inputs.back().variable : Expr::constant(step.arguments[index], parameter.sort);
    }
    made_.guard = ground(rule_.guard);
    if (made_.guard.isFalse()) {
      return;
    }
    if (rule_.agentParameter != none) {
      made_.agent = flat_.model().agentOf(step.arguments[rule_.agentParameter].object());
    }
    moves();
    nextChoice_ = 0;
    effects(rule_.effects, Expr());
    for (const Event& event : rule_.events) {
      made_.events.push_back({event.name, {}, ground(event.condition)});
      made_.events.back().arguments = mapToVector(event.arguments, [&](const Expr& each) { return ground(each); });
    }
    std::erase_if(made_.assignments,
                  [&](const auto& entry) { return entry.second == grounding_.variableExpr(entry.first); });
    if (!made_.guard.isFalse() && rule_.marksBound()) {
      flat_.bounds.emplace_back(id_, made_.guard);
    } else if (!made_.guard.isFalse()) {
      flat_.transitions.push_back(std::move(made_));
    }
  }

  void moves() {
    std::vector<Expr> conditions;
    std::vector<Expr> movers;
    for (const Move& move : rule_.moves) {
      const Expr object = ground(move.object);
      conditions.push_back(move.from == none ? !equal(object, Expr::object(none, none))
                                             : ground(Expr::at(move.object, move.from)));
      for (const Expr& other : movers) {
        if (other.sort() == object.sort()) {
          conditions.push_back(!equal(other, object));
        }
      }
      movers.push_back(object);
      write(object, none, Expr(), grounding_.locationConstant(move.object.sort().id, move.to));
    }
    conditions.push_back(made_.guard);
    made_.guard = allOf(conditions);
  }

  void write(const Expr& reference, Id field, const Expr& when, const Expr& value) {
    for (const auto& [object, condition] : grounding_.denotations(reference)) {
      const Id variable = grounding_.variableOf({object, field});
      std::map<Id, Expr>& assignments = case_ != nullptr ? case_->assignments : made_.assignments;
      const auto entry = assignments.try_emplace(variable, grounding_.variableExpr(variable)).first;
      entry->second = ifThenElse(when && condition, value, entry->second);
      if (const Sort& sort = flat_.variables()[variable].sort; sort.is(Sort::Kind::Range)) {
        Expr& inRange = case_ != nullptr ? case_->fits[variable] : made_.inRange;
        inRange = inRange && (!(when && condition) || fits(value, sort));
      }
    }
  }

  static Expr fits(const Expr& value, const Sort& sort) {
    const Interval bounds = intervalOf(value);
    return (bounds.low >= sort.low ? Expr() : Expr::apply(Op::GreaterEqual, {value, Expr::number(sort.low)})) &&
           (bounds.high <= sort.high ? Expr() : Expr::apply(Op::LessEqual, {value, Expr::number(sort.high)}));
  }

  void effects(const std::vector<Effect>& list, const Expr& when) {
    for (const Effect& effect : list) {
      if (effect.kind == Effect::Kind::Assign) {
        write(ground(effect.object), effect.field, when, ground(effect.value));
      } else if (effect.kind == Effect::Kind::Choose && isOpen_) {
        leaveOpen(effect);
      } else if (effect.kind == Effect::Kind::Choose) {
        choose(effect);
      } else {
        for (const Id object : flat_.model().objectsOf(effect.owner)) {
          bound_[effect.name] = flat_.model().objectExpr(object);
          effects(effect.body, when && ground(effect.value));
        }
      }
    }
  }

  void leaveOpen(const Effect& choice) {
    std::vector<Case>& cases = made_.choices.emplace_back();
    for (const Effect& option : choice.body) {
      case_ = &cases.emplace_back(Case{ground(option.value)});
      effects(option.body, Expr());
      std::erase_if(case_->fits, [](const auto& entry) { return entry.second.isTrue(); });
      for (const auto& [variable, value] : case_->assignments) {
        made_.assignments.emplace(variable, grounding_.afterStep(variable));
      }
    }
    case_ = nullptr;
  }

  void choose(const Effect& effect) {
    const Id choice = made_.step.choices[nextChoice_++];
    if (choice != none) {
      made_.guard = made_.guard && ground(effect.body[choice].value);
      effects(effect.body[choice].body, Expr());
      return;
    }
    for (const Effect& option : effect.body) {
      made_.guard = made_.guard && !ground(option.value);
    }
  }

  FlatModel& flat_;
  const Grounding& grounding_;
  Id id_;
  const Rule& rule_;
  bool isOpen_;
  /// The one whose effects are being read, if any.
  Case* case_ = nullptr;
  std::size_t instances_ = 1;
  Substitution bound_;
  Transition made_;
  std::size_t nextChoice_ = 0;
};

/// A reference counts once, since even an open rule has a transition for each object.
double countOfValues(const Model& model, const Sort& sort) {
  if (sort.is(Sort::Kind::Enum)) {
    return countOf(model.enumerations[sort.id].members);
  }
  return sort.is(Sort::Kind::Bool) ? 2 : static_cast<double>(sort.high) - static_cast<double>(sort.low) + 1;
}

bool takesWideInput(const Model& model, const Rule& rule) {
  constexpr double manyCombinations = 1000;
  constexpr double manyBesidesLargest = 100;
  double combinations = 1;
  double largest = 1;
  for (const Parameter& parameter : rule.parameters) {
    if (parameter.chooser != none) {
      return false;
    }
    combinations *= countOfValues(model, parameter.sort);
    largest = std::max(largest, countOfValues(model, parameter.sort));
  }
  return combinations > std::max(manyCombinations, manyBesidesLargest * largest) && !rule.marksBound() &&
         !rule.mayHalt && choicesOf(rule).empty();
}

} // namespace

Expr FlatModel::isAtBound() const {
  const auto conditions = llvm::make_second_range(bounds);
  return anyOf({conditions.begin(), conditions.end()});
}

std::string obstacleToFlattening(const Features& features) {
  const FeatureSet beyond = features.all() - finiteFeatures;
  return beyond.empty() ? "" : features.use(beyond.first())->explain();
}

bool staysOpen(const Model& model, const Rule& rule, Opening opening) {
  constexpr double fewCombinations = 64;
  if (opening == Opening::Input) {
    return takesWideInput(model, rule);
  }
  if (opening == Opening::Never || rule.marksBound() || rule.mayHalt) {
    return opening != Opening::Never && rule.mayHalt;
  }
  double combinations = 1;
  bool isShared = false;
  for (const Parameter& parameter : rule.parameters) {
    combinations *= countOfValues(model, parameter.sort);
    isShared = isShared || parameter.chooser != none;
  }
  const std::vector<std::vector<Id>> choices = choicesOf(rule);
  for (const std::vector<Id>& cases : choices) {
    combinations *= countOf(cases);
  }
  const bool areMany = combinations > fewCombinations;
  return (opening == Opening::Wide ? areMany || isShared : areMany && (isShared || !choices.empty())) &&
         hasSeparateChoices(rule);
}

bool hasJointRules(const Model& model) {
  return llvm::any_of(model.rules, [&](const Rule& rule) { return staysOpen(model, rule, Opening::Joint); });
}

bool hasWideInput(const Model& model) {
  return llvm::any_of(model.rules, [&](const Rule& rule) { return takesWideInput(model, rule); });
}

FlatModel flattenRules(const Model& model, Opening opening) {
  FlatModel flat{Grounding(model)};
  flat.initially = flat.grounding.ground(model.initially);
  flat.final = flat.grounding.ground(model.allFinal());
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    locatedAt(model.rules[rule].origin.place,
              [&] { RuleExpansion(flat, rule, staysOpen(model, model.rules[rule], opening)).run(); });
  }
  return flat;
}

void attachAssumptions(FlatModel& flat) {
  for (const Monitor& monitor : flat.model().monitors) {
    if (monitor.kind == Monitor::Kind::Assume) {
      flat.excluded = flat.excluded || attachMonitor(flat, monitor).marked;
    }
  }
}

FlatModel flatten(const Model& model, const std::vector<Id>& queries, Opening opening) {
  FlatModel flat = flattenRules(model, opening);
  for (const Id query : queries) {
    if (const Id monitor = model.queries[query].monitor(); monitor != none && !flat.monitors.contains(monitor)) {
      flat.monitors[monitor] = attachMonitor(flat, model.monitors[monitor]);
    }
  }
  attachAssumptions(flat);
  if (!flat.excluded.isFalse()) {
    for (Transition& transition : flat.transitions) {
      transition.guard = transition.guard && !flat.excluded;
    }
  }
  return flat;
}

} // namespace lowerc::backends

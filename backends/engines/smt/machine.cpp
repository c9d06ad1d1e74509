#include "backends/engines/smt/machine.h"

#include "backends/engines/smt/arithmetic.h"
#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

Sort locationsOf(const Model& model, Id owner) {
  return {Sort::Kind::Enum, none, 0, countOf(model.classes[owner].locations) - 1};
}

/// Adds one rule to a step. Rules exclude one another, so each can write over what the others have.
class FiringEncoder {
public:
  FiringEncoder(Solver& solver, const SymbolicState& before, SymbolicState& after, Firing& firing, z3::expr writes)
      : solver_(solver), model_(solver.model()), rule_(model_.rules[firing.rule]), before_(before), after_(after),
        firing_(firing), writes_(std::move(writes)), needs_(solver.context()) {}

  /// Returns what the rule needs in order to fire.
  z3::expr run(Scope& scope) {
    scope.matters = firing_.isTaken;
    for (const Parameter& parameter : llvm::drop_begin(rule_.parameters, firing_.arguments.size())) {
      firing_.arguments.push_back(solver_.fresh(parameter.sort));
    }
    for (const auto& [parameter, argument] : llvm::zip(rule_.parameters, firing_.arguments)) {
      scope.values.emplace(parameter.name, argument);
      if (parameter.sort.is(Sort::Kind::Ref)) {
        needs_.push_back(argument != none);
      }
    }
    needs_.push_back(solver_.translate(rule_.guard, before_, scope));
    z3::expr_vector movers(solver_.context());
    for (const Move& move : rule_.moves) {
      movers.push_back(solver_.translate(move.object, before_, scope));
      needs_.push_back(move.from == none ? movers.back() != none
                                         : solver_.translate(Expr::at(move.object, move.from), before_, scope));
      write(move.object, none, solver_.constant(EnumMember{none, move.to}, locationsOf(model_, move.object.sort().id)),
            writes_, scope);
    }
    if (movers.size() > 1) {
      needs_.push_back(z3::distinct(movers));
    }
    perform(rule_.effects, writes_, scope);
    return z3::mk_and(needs_);
  }

private:
  static z3::expr chosen(const z3::expr& when, const z3::expr& value, const z3::expr& otherwise) {
    return when.is_true() || z3::eq(value, otherwise) ? value : z3::ite(when, value, otherwise);
  }

  void write(const Expr& reference, Id field, const z3::expr& value, const z3::expr& when, const Scope& scope) {
    const bool isKnown = namedObject(reference) != none;
    for (const Id object : isKnown ? std::vector{reference.value().object()} : model_.objectsOf(reference.sort().id)) {
      const z3::expr isHit = isKnown ? when : when && solver_.translate(reference, before_, scope) == object;
      z3::expr& cell = after_.cells.at({object, field});
      cell = chosen(isHit, value, cell);
      if (field != none && model_.fields[field].sort.is(Sort::Kind::Range)) {
        needs_.push_back(z3::implies(isHit, solver_.fits(value, model_.fields[field].sort)));
      }
    }
  }

  void perform(const std::vector<Effect>& effects, const z3::expr& when, Scope& scope) {
    for (const Effect& effect : effects) {
      if (effect.kind == Effect::Kind::Assign) {
        write(effect.object, effect.field,
              solver_.translateAs(model_.fields[effect.field].sort, effect.value, before_, scope), when, scope);
      } else if (effect.kind == Effect::Kind::Choose) {
        choose(effect, scope);
      } else if (effect.kind == Effect::Kind::New && solver_.isHistory(effect.owner)) {
        record(effect, scope);
      } else if (effect.kind == Effect::Kind::ForAll && !solver_.isHistory(effect.owner)) {
        for (const Id object : model_.objectsOf(effect.owner)) {
          Scope inner = scope;
          inner.values.insert_or_assign(effect.name, solver_.context().int_val(object));
          perform(effect.body, when && solver_.translate(effect.value, before_, inner), inner);
        }
      } else {
        throw Error(code::unsupported, rule_.origin.place,
                    "smt takes only static objects, and histories that only grow");
      }
    }
  }

  void choose(const Effect& choice, Scope& scope) {
    const z3::expr taken = firing_.choices.emplace_back(solver_.fresh(Sort::range(none, countOf(choice.body) - 1)));
    for (Id index = 0; index < countOf(choice.body); ++index) {
      const z3::expr holds = solver_.translate(choice.body[index].value, before_, scope);
      needs_.push_back(z3::implies(taken == index, holds) && z3::implies(holds, taken != none));
      perform(choice.body[index].body, writes_ && taken == index, scope);
    }
  }

  /// The rules of a step share its records, so that a quantifier has few to look at.
  void record(const Effect& effect, Scope& scope) {
    scope.records[effect.name] = nullptr;
    Record own{effect.owner, firing_.isTaken};
    for (const Id field : model_.classes[effect.owner].fields) {
      own.fields.emplace(field, solver_.constant(model_.fields[field].initial, model_.fields[field].sort));
    }
    for (const Effect& assignment : effect.body) {
      const Sort& sort = model_.fields[assignment.field].sort;
      own.fields.at(assignment.field) = solver_.translateAs(sort, assignment.value, before_, scope);
      needs_.push_back(solver_.fits(own.fields.at(assignment.field), sort));
    }
    std::size_t index = before_.records.size();
    while (index < after_.records.size() &&
           (after_.records[index].owner != effect.owner || !used_.insert(index).second)) {
      ++index;
    }
    if (index == after_.records.size()) {
      used_.insert(index);
      after_.records.push_back(std::move(own));
      return;
    }
    Record& shared = after_.records[index];
    shared.isThere = shared.isThere || own.isThere;
    for (auto& [field, value] : shared.fields) {
      value = chosen(own.isThere, own.fields.at(field), value);
    }
  }

  Solver& solver_;
  const Model& model_;
  const Rule& rule_;
  const SymbolicState& before_;
  SymbolicState& after_;
  Firing& firing_;
  /// The condition under which the rule changes the state.
  z3::expr writes_;
  z3::expr_vector needs_;
  std::set<std::size_t> used_;
};

} // namespace

Sort sortOf(const Model& model, const Cell& cell) {
  return cell.field != none ? model.fields[cell.field].sort : locationsOf(model, model.objects[cell.object].owner);
}

Machine::Machine(Solver& solver) : solver_(solver), model_(solver.model()) {
  for (const Monitor& monitor : model_.monitors) {
    Scope& scope = parameters_.emplace_back();
    for (const Parameter& parameter : monitor.parameters) {
      const bool isObject = parameter.sort.is(Sort::Kind::Ref);
      if (monitor.kind == Monitor::Kind::Assume || (isObject && solver.isHistory(parameter.sort.id))) {
        throw Error(code::unsupported, monitor.origin.place,
                    "smt cannot follow the parameter " + inQuotes(parameter.name));
      }
      scope.values.emplace(parameter.name, solver.fresh(parameter.sort));
    }
  }
}

SymbolicState Machine::withCells(const std::function<z3::expr(const Cell&, const Sort&)>& valueOf) {
  SymbolicState state;
  for (Id object = 0; object < countOf(model_.objects); ++object) {
    for (const Cell& cell : model_.cellsOf(object)) {
      state.cells.emplace(cell, valueOf(cell, sortOf(model_, cell)));
    }
  }
  return state;
}

SymbolicState Machine::start() {
  SymbolicState state = withCells([&](const Cell& cell, const Sort& sort) {
    const std::optional<Value> value =
        cell.field == none ? EnumMember{none, model_.objects[cell.object].location} : model_.initialValue(cell);
    return value ? solver_.constant(*value, sort) : solver_.fresh(sort);
  });
  startMonitors(state);
  return state;
}

SymbolicState Machine::any() {
  SymbolicState state = withCells([&](const Cell& /*cell*/, const Sort& sort) { return solver_.fresh(sort); });
  state.hasNoPast = solver_.fresh(Sort::boolean());
  for (const Monitor& monitor : model_.monitors) {
    state.monitors.emplace_back();
    std::generate_n(std::back_inserter(state.monitors.back()), monitor.states.size(),
                    [&] { return solver_.fresh(Sort::boolean()); });
  }
  return state;
}

SymbolicState Machine::of(const State& concrete) {
  SymbolicState state = withCells([&](const Cell& cell, const Sort& sort) {
    const Instance& object = concrete.objects.at(cell.object);
    return solver_.constant(cell.field == none ? EnumMember{none, object.location} : object.fields.at(cell.field),
                            sort);
  });
  for (const Instance& object : llvm::drop_begin(llvm::make_second_range(concrete.objects), model_.objects.size())) {
    state.records.push_back({object.owner, solver_.truth(true)});
    for (const auto& [field, value] : object.fields) {
      state.records.back().fields.emplace(field, solver_.constant(value, model_.fields[field].sort));
    }
  }
  startMonitors(state);
  return state;
}

z3::expr Machine::isInitial(const SymbolicState& state) {
  const SymbolicState first = start();
  z3::expr_vector conditions(solver_.context());
  conditions.push_back(state.hasNoPast.value_or(solver_.truth(true)) && solver_.translate(model_.initially, first));
  for (const auto& [cell, value] : first.cells) {
    conditions.push_back(state.cells.at(cell) == value);
  }
  for (const auto& [own, firsts] : llvm::zip(state.monitors, first.monitors)) {
    for (const auto& [isIn, startsIn] : llvm::zip(own, firsts)) {
      conditions.push_back(isIn == startsIn);
    }
  }
  return z3::mk_and(conditions);
}

z3::expr Machine::isInOneOf(const SymbolicState& state, Id monitor, const std::vector<Id>& states) {
  return z3::mk_or(termsFor(solver_.context(), states, [&](Id each) { return state.monitors[monitor][each]; }));
}

z3::expr Machine::isMarked(const SymbolicState& state, Id monitor) {
  return isInOneOf(state, monitor, model_.monitors[monitor].marked) &&
         solver_.translate(model_.monitors[monitor].condition, state, parameters_[monitor]);
}

z3::expr Machine::isAllowed(const SymbolicState& state) {
  z3::expr allowed = solver_.truth(true);
  for (Id monitor = 0; monitor < countOf(model_.monitors); ++monitor) {
    if (model_.monitors[monitor].kind == Monitor::Kind::Assume) {
      allowed = allowed && !isMarked(state, monitor);
    }
  }
  return allowed;
}

Machine::States Machine::follow(Id monitor, const States& current,
                                const std::function<z3::expr(const Monitor::Edge&)>& matches) {
  States stays = current;
  States entered(current.size(), solver_.truth(false));
  bool mayMove = false;
  for (const Monitor::Edge& edge : model_.monitors[monitor].edges) {
    if (const z3::expr isTaken = matches(edge); !isTaken.is_false()) {
      stays[edge.from] = stays[edge.from] && !isTaken;
      entered[edge.to] = entered[edge.to] || (current[edge.from] && isTaken);
      mayMove = true;
    }
  }
  for (std::size_t state = 0; mayMove && state < stays.size(); ++state) {
    stays[state] = stays[state] || entered[state];
  }
  return stays;
}

Machine::States Machine::readState(Id monitor, const States& current, const SymbolicState& state) {
  return follow(monitor, current, [&](const Monitor::Edge& edge) {
    return edge.event.empty() ? solver_.translate(edge.guard, state, parameters_[monitor]) : solver_.truth(false);
  });
}

void Machine::startMonitors(SymbolicState& state) {
  for (Id monitor = 0; monitor < countOf(model_.monitors); ++monitor) {
    States states(model_.monitors[monitor].states.size(), solver_.truth(false));
    states.front() = solver_.truth(true);
    state.monitors.push_back(readState(monitor, states, state));
  }
}

z3::expr Machine::matches(const Monitor::Edge& edge, const Scope& instance, const Event& event,
                          const SymbolicState& before, const SymbolicState& after, const Scope& scope) {
  if (edge.event.empty() || !edge.mayMatch(event)) {
    return solver_.truth(false);
  }
  z3::expr match = solver_.translate(event.condition, before, scope) && solver_.translate(edge.guard, after, instance);
  for (const auto& [pattern, argument] : llvm::zip(edge.arguments, event.arguments)) {
    if (pattern && !pattern->sort().comparableWith(argument.sort())) {
      return solver_.truth(false);
    }
    if (pattern) {
      const Sort common = pattern->sort().is(Sort::Kind::Decimal) ? pattern->sort() : argument.sort();
      match = match && solver_.translateAs(common, argument, before, scope) ==
                           solver_.translateAs(common, *pattern, after, instance);
    }
  }
  return match;
}

Machine::States Machine::readEvents(Id monitor, const SymbolicState& before, const SymbolicState& after,
                                    const Firing& firing, const Scope& scope) {
  States states = before.monitors[monitor];
  for (const Event& event : model_.rules[firing.rule].events) {
    states = follow(monitor, states, [&](const Monitor::Edge& edge) {
      return matches(edge, parameters_[monitor], event, before, after, scope);
    });
  }
  return states;
}

z3::expr Machine::offends(const Monitor::Edge& edge, const SymbolicState& before, const SymbolicState& after,
                          const Firing& firing) {
  const Rule& rule = model_.rules[firing.rule];
  Scope scope{.matters = firing.isTaken};
  for (const auto& [parameter, argument] : llvm::zip(rule.parameters, firing.arguments)) {
    scope.values.emplace(parameter.name, argument);
  }
  return z3::mk_or(termsFor(solver_.context(), rule.events, [&](const Event& event) {
    return matches(edge, {.matters = firing.isTaken}, event, before, after, scope);
  }));
}

Successor Machine::step(const SymbolicState& before, Firing firing) {
  Successor next{before, {}, solver_.truth(true)};
  std::vector<Scope> scopes(1);
  next.canFire = FiringEncoder(solver_, before, next.state, firing, solver_.truth(true)).run(scopes.front());
  next.firings.push_back({firing.rule, solver_.truth(true), firing.arguments, firing.choices});
  finish(before, next, scopes);
  return next;
}

Successor Machine::step(const SymbolicState& before, const std::vector<Id>& rules) {
  Successor next{before, {}, solver_.truth(!rules.empty())};
  const z3::expr taken = solver_.fresh({Sort::Kind::Enum, none, 0, std::max(countOf(rules) - 1, 0)});
  std::vector<Scope> scopes(rules.size());
  z3::expr_vector needs(solver_.context());
  for (Id index = 0; index < countOf(rules); ++index) {
    next.firings.push_back({rules[index], rules.size() == 1 ? solver_.truth(true) : solver_.named(taken == index)});
    Firing& firing = next.firings.back();
    FiringEncoder encoder(solver_, before, next.state, firing, firing.isTaken);
    needs.push_back(z3::implies(firing.isTaken, encoder.run(scopes[index])));
  }
  finish(before, next, scopes);
  next.canFire = next.canFire && z3::mk_and(needs);
  return next;
}

/// Names the new values, and moves the monitors.
void Machine::finish(const SymbolicState& before, Successor& next, const std::vector<Scope>& scopes) {
  for (z3::expr& value : llvm::make_second_range(next.state.cells)) {
    // What is known of a computed string is filed under its term.
    const bool isKept = value.is_const() || (!value.is_arith() && value.decl().decl_kind() == Z3_OP_UNINTERPRETED);
    if (!isKept) {
      value = solver_.named(value.simplify());
    }
  }
  for (Id monitor = 0; monitor < countOf(model_.monitors); ++monitor) {
    States states = before.monitors[monitor];
    for (const auto& [firing, scope] : llvm::zip(next.firings, scopes)) {
      const States own = readEvents(monitor, before, next.state, firing, scope);
      for (std::size_t state = 0; state < states.size(); ++state) {
        if (!z3::eq(own[state], before.monitors[monitor][state])) {
          states[state] = z3::ite(firing.isTaken, own[state], states[state]);
        }
      }
    }
    llvm::transform(readState(monitor, states, next.state), next.state.monitors[monitor].begin(),
                    [&](const z3::expr& isIn) { return isIn.is_const() ? isIn : solver_.named(isIn.simplify()); });
  }
}

Step Machine::stepOf(const Firing& firing) {
  Step step{firing.rule};
  for (const auto& [parameter, argument] : llvm::zip(model_.rules[firing.rule].parameters, firing.arguments)) {
    step.arguments.push_back(solver_.valueOf(argument, parameter.sort, parameter.name));
  }
  for (const z3::expr& choice : firing.choices) {
    step.choices.push_back(
        static_cast<Id>(solver_.valueOf(choice, Sort::integer(), "").number().toInt64().value_or(none)));
  }
  return step;
}

} // namespace lowerc::backends::smt

// Each case of a rule becomes a transition. A finite cell that a rule sets without reading it, or from its own value
// alone, is not split by: its token is transferred.
#include "backends/engines/cover/counters/cases.h"
#include "ir/core/diagnostics.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

/// The cells that the condition plainly keeps from being negative.
std::set<Cell> keptNatural(const Expr& condition) {
  std::set<Cell> kept;
  if (condition.is(Op::And)) {
    for (const Expr& part : condition.operands()) {
      kept.merge(keptNatural(part));
    }
  } else if (condition.is(Op::Or)) {
    kept = keptNatural(condition[0]);
    for (const Expr& part : llvm::drop_begin(condition.operands())) {
      const std::set<Cell> also = keptNatural(part);
      std::erase_if(kept, [&](const Cell& cell) { return !also.contains(cell); });
    }
  } else if (condition.is(Op::Equal) || condition.is(Op::Greater) || condition.is(Op::GreaterEqual)) {
    const bool readsCell = condition[0].is(Op::Field) && condition[0][0].isConstant();
    const bool hasNumber = condition[1].isConstant() && condition[1].value().isNumber();
    if (readsCell && hasNumber && condition[1].value().number() >= (condition.is(Op::Greater) ? -1 : 0)) {
      kept.insert({condition[0][0].value().object(), condition[0].id()});
    }
  }
  return kept;
}

void record(Case& into, Write write) {
  std::erase_if(into.writes, [&](const Write& earlier) { return earlier.cell == write.cell; });
  into.writes.push_back(std::move(write));
}

void addFiniteWrite(const Write& write, Id before, Transition& transition) {
  const CellPlaces& cell = *write.cell;
  const auto after = [&](Id value) { return write.table[write.table.size() == 1 ? 0 : value]; };
  if (before != none) {
    if (after(before) != before) {
      setCount(transition.shifts, cell.first + before, -1);
      setCount(transition.shifts, cell.first + after(before), 1);
    }
    return;
  }
  std::vector<Vector> sources(cell.values.size());
  for (Id value = 0; value < countOf(cell.values); ++value) {
    sources[after(value)].push_back({cell.first + value, 1});
  }
  for (Id value = 0; value < countOf(cell.values); ++value) {
    if (sources[value] != Vector{{cell.first + value, 1}}) {
      transition.transfers.push_back({cell.first + value, std::move(sources[value])});
    }
  }
}

class NetTranslation {
public:
  NetTranslation(const Model& model, const Resources& resources)
      : model_(model), cells_(model, net_.places), splitter_(model, cells_, resources) {}

  Net run(const Expr& target) {
    net_.transitions.reserve(model_.rules.size());
    for (Id rule = 0; rule < countOf(model_.rules); ++rule) {
      locatedAt(model_.rules[rule].origin.place, [&] { addRule(rule); });
    }
    addStarts();
    for (Case& each : splitter_.where(Cases(1), target, true)) {
      net_.targets.push_back(std::move(each.box));
    }
    return std::move(net_);
  }

private:
  void addRule(Id id) {
    const Rule& rule = model_.rules[id];
    // It changes nothing. Whether it can be reached is a question of its own.
    if (rule.marksBound()) {
      return;
    }
    std::vector<std::vector<Value>> domains;
    for (const Parameter& parameter : rule.parameters) {
      if (parameter.sort.isUnbounded()) {
        refuse({}, "the parameter " + inQuotes(parameter.name) + " of " + inQuotes(rule.name) + " is not finite");
      }
      domains.push_back(model_.valuesOf(parameter.sort));
    }
    forEachCombination(domains, [&](const std::vector<Value>& arguments) {
      splitter_.bindings() = bindAll(rule.parameters, arguments);
      Cases cases(1);
      for (const Move& move : rule.moves) {
        cases = moved(std::move(cases), move);
      }
      for (Case& each : performed(splitter_.where(std::move(cases), rule.guard, true), rule.effects)) {
        addTransition(std::move(each), {id, arguments});
      }
      return true;
    });
  }

  Cases moved(Cases cases, const Move& move) {
    Cases after;
    for (Case& each : cases) {
      splitter_.forEachValue(std::move(each), move.object, [&](Case part, const Term& object) {
        if (object.value.object() == none) {
          return;
        }
        const CellPlaces& cell = cells_.at({object.value.object(), none});
        const bool hasMoved = llvm::any_of(part.writes, [&](const Write& write) { return write.cell == &cell; });
        if (!hasMoved) {
          part.writes.push_back({&cell, {}, {move.to}});
          if (move.from == none || part.valueOf(cell) == move.from) {
            after.push_back(std::move(part));
          } else if (part.valueOf(cell) == none) {
            after.push_back(part.with(cell, move.from));
          }
        }
      });
    }
    return after;
  }

  Cases performed(Cases cases, const std::vector<Effect>& effects) {
    for (const Effect& effect : effects) {
      Cases after;
      for (Case& each : cases) {
        perform(std::move(each), effect, after);
        splitter_.checkSize(after.size());
      }
      cases = std::move(after);
    }
    return cases;
  }

  void perform(Case whole, const Effect& effect, Cases& after) {
    if (effect.kind == Effect::Kind::Assign) {
      splitter_.forEachValue(std::move(whole), effect.object, [&](Case part, const Term& object) {
        if (object.value.object() == none) {
          after.push_back(std::move(part));
        } else {
          assign(std::move(part), cells_.at({object.value.object(), effect.field}), effect.value, after);
        }
      });
    } else if (effect.kind == Effect::Kind::Choose) {
      choose(whole, effect, after);
    } else if (effect.kind == Effect::Kind::ForAll) {
      llvm::append_range(after, performedForAll({std::move(whole)}, effect));
    } else {
      refuse({}, "objects are made or deleted, and counters need a fixed set of them");
    }
  }

  void choose(const Case& whole, const Effect& effect, Cases& after) {
    const auto choosing = [&](Id option) {
      Cases cases{whole};
      cases.front().choices.push_back(option);
      return cases;
    };
    Cases idle = choosing(none);
    for (Id option = 0; option < countOf(effect.body); ++option) {
      const Effect& branch = effect.body[option];
      llvm::append_range(after, performed(splitter_.where(choosing(option), branch.value, true), branch.body));
      idle = splitter_.where(std::move(idle), branch.value, false);
    }
    llvm::append_range(after, idle);
  }

  Cases performedForAll(Cases cases, const Effect& effect) {
    for (const Id object : model_.objectsOf(effect.owner)) {
      splitter_.bindings().emplace_back(effect.name, ObjectRef{object});
      Cases after = splitter_.where(cases, effect.value, false);
      llvm::append_range(after, performed(splitter_.where(std::move(cases), effect.value, true), effect.body));
      cases = std::move(after);
      splitter_.bindings().pop_back();
    }
    return cases;
  }

  /// The new value for each old one; empty unless each is in range and depends on nothing else that is open.
  std::vector<Id> tableOf(const Case& within, const CellPlaces& cell, const Expr& value) {
    std::vector<Id> table;
    for (Id before = 0; before < countOf(cell.values); ++before) {
      const std::optional<Term> term = splitter_.evaluate(within.with(cell, before), value);
      if (!term || !term->counters.empty() || cell.indexOf(term->value) == none) {
        return {};
      }
      table.push_back(cell.indexOf(term->value));
    }
    return table;
  }

  void assign(Case whole, const CellPlaces& cell, const Expr& value, Cases& after) {
    if (cell.kind == CellPlaces::Kind::Finite && whole.valueOf(cell) == none) {
      // A token that has yet to pick its value must do so before it is overwritten.
      if (!cell.initial) {
        for (Id before = 0; before < countOf(cell.values); ++before) {
          assign(whole.with(cell, before), cell, value, after);
        }
        return;
      }
      if (std::vector<Id> table = tableOf(whole, cell, value); !table.empty()) {
        record(after.emplace_back(std::move(whole)), {&cell, {}, std::move(table)});
        return;
      }
    }
    splitter_.forEachValue(std::move(whole), value, [&](Case part, const Term& term) {
      if (cell.kind == CellPlaces::Kind::Counter) {
        record(after.emplace_back(std::move(part)), {&cell, term});
      } else if (!term.counters.empty()) {
        refuse({}, "a counter is copied into the finite " + inQuotes(model_.fields[cell.cell.field].name));
      } else if (const Id index = cell.indexOf(term.value); index != none) {
        record(after.emplace_back(std::move(part)), {&cell, {}, {index}});
      }
      splitter_.checkSize(after.size());
    });
  }

  void addCounterWrite(Write& write, const Box& guard, Transition& transition) const {
    const Id place = write.cell->first;
    Vector& sources = write.sum.counters;
    const Count constant = toCount(write.sum.value);
    if (llvm::any_of(sources, [](const Tokens& source) { return source.count < 0; })) {
      refuse({}, "a counter is subtracted in the new value of " + inQuotes(net_.places[place].name));
    }
    if (plus(weightedSum(sources, guard.low), constant) < 0) {
      refuse({}, "the guard does not keep " + inQuotes(net_.places[place].name) + " from becoming negative");
    }
    if (sources.size() != 1 || sources.front() != Tokens{place, 1}) {
      transition.transfers.push_back({place, std::move(sources), constant});
    } else if (constant != 0) {
      setCount(transition.shifts, place, constant);
    }
  }

  void addTransition(Case made, Step step) {
    Transition transition{.origin = model_.rules[step.rule].origin.place};
    for (Write& write : made.writes) {
      if (write.cell->kind == CellPlaces::Kind::Counter) {
        addCounterWrite(write, made.box, transition);
      } else {
        addFiniteWrite(write, made.valueOf(*write.cell), transition);
      }
    }
    llvm::sort(transition.transfers,
               [](const Transfer& left, const Transfer& right) { return left.place < right.place; });
    transition.guard = std::move(made.box);
    transition.step = std::move(step);
    transition.step.choices = std::move(made.choices);
    net_.transitions.push_back(std::move(transition));
    splitter_.checkSize(net_.transitions.size());
  }

  /// The case in which every cell that has an initial value has it.
  Case knownStart(const Expr& initially) const {
    const std::set<Cell> natural = keptNatural(initially);
    Case known;
    for (const CellPlaces& cell : cells_.all()) {
      if (cell.kind == CellPlaces::Kind::Finite && cell.initial) {
        known.box.low.push_back({cell.first + cell.indexOf(*cell.initial), 1});
      }
      if (cell.kind != CellPlaces::Kind::Counter) {
        continue;
      }
      if (cell.initial ? cell.initial->number() < 0 : !natural.contains(cell.cell)) {
        refuse(model_.fields[cell.cell.field].origin.place,
               "nothing keeps " + inQuotes(net_.places[cell.first].name) + " from starting negative");
      }
      if (cell.initial) {
        known.box.high.push_back({cell.first, toCount(*cell.initial)});
        if (known.box.high.back().count > 0) {
          known.box.low.push_back(known.box.high.back());
        }
      }
    }
    return known;
  }

  Start startOf(const Case& allowed) const {
    Start start{allowed.box.low};
    for (const CellPlaces& cell : cells_.all()) {
      if (cell.kind == CellPlaces::Kind::Counter) {
        const Tokens* high = entryOf(allowed.box.high, cell.first);
        if (high == nullptr || high->count > 0) {
          start.most.push_back({cell.first, high != nullptr ? high->count : omega});
        }
      } else if (cell.kind == CellPlaces::Kind::Finite) {
        const Id value = allowed.valueOf(cell);
        start.most.push_back({value == none ? cell.unpicked() : cell.first + value, 1});
        setCount(start.least, start.most.back().place, 1);
      }
    }
    return start;
  }

  /// A finite cell that may start with any value picks one when it is first needed, so that starts do not multiply.
  void addStarts() {
    const Expr initially = model_.expandPredicates(model_.initially);
    for (const Case& allowed : splitter_.where({knownStart(initially)}, initially, true)) {
      net_.starts.push_back(startOf(allowed));
    }
    for (const CellPlaces& cell : cells_.all()) {
      for (Id value = 0; !cell.initial && value < countOf(cell.values); ++value) {
        net_.transitions.push_back({{{{cell.unpicked(), 1}}}, {{cell.first + value, 1}, {cell.unpicked(), -1}}});
      }
    }
  }

  const Model& model_;
  Net net_;
  Cells cells_;
  CaseSplitter splitter_;
};

} // namespace

Net translateToNet(const Model& model, const Expr& target, const Resources& resources) {
  return NetTranslation(model, resources).run(target);
}

} // namespace lowerc::backends::counters

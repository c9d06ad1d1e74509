// The monitor's parameters never change, so they are left open, and each result says for which of their values it
// holds. That follows all instances in one analysis, as Bodden et al.'s SPL-LIFT follows the variants of a product
// line.
#include "backends/engines/bpa/stores.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::bpa {

using namespace ir;

Stores::Stores(const Machine& machine, std::vector<std::vector<Value>> instances)
    : machine_(machine), instances_(std::move(instances)), transfers_(machine.transitions.size()) {
  for (std::size_t instance = 0; instance < instances_.size(); ++instance) {
    all_.set(instance);
  }
  for (const Variable& variable : machine.flat.variables()) {
    const bool isParameter = llvm::is_contained(machine.property.parameters, countOf(blank_));
    blank_.push_back(isParameter ? none : numberOf(Expr::constant(Value::defaultOf(variable.sort), variable.sort)));
  }
  std::map<std::tuple<std::uint64_t, int, bool>, Id> kinds;
  const std::vector<Point>& points = machine.pushdown.points();
  for (Id point = 0; point < countOf(points); ++point) {
    kinds_.push_back(
        kinds.try_emplace({machine.live[point], points[point].code, machine.pushdown.isInFrame(point)}, countOf(kinds))
            .first->second);
  }
  arrivals_.resize(kinds.size());
  const Monitor* monitor = machine.monitor != none ? &machine.flat.model().monitors[machine.monitor] : nullptr;
  if (monitor != nullptr && monitor->kind != Monitor::Kind::Accept && !machine.property.states.empty()) {
    mayOffend_.resize(monitor->states.size());
    for (const Id state : monitor->marked) {
      mayOffend_[state] = true;
    }
    for (std::vector<bool> known; std::exchange(known, mayOffend_) != mayOffend_;) {
      for (const Monitor::Edge& edge : monitor->edges) {
        mayOffend_[edge.from] = mayOffend_[edge.from] || mayOffend_[edge.to];
      }
    }
  }
}

std::size_t Stores::bytes() const {
  constexpr std::size_t overhead = 100;
  return tableBytes_ + (stores_.size() + writes_.size()) * (overhead + blank_.size() * sizeof(Id)) +
         known_.size() * overhead + remembered_.getMemorySize();
}

Id Stores::numberOf(const Expr& constant) {
  // Null is the same value whatever its class.
  const Expr plain = Expr::constant(constant.value());
  return getOrCreate(valueNumbers_, plain, [&] { return append(values_, plain); });
}

Id Stores::numberOf(Store store) {
  const auto [entry, isNew] = numbers_.try_emplace(std::move(store), countOf(stores_));
  if (isNew) {
    stores_.push_back(&entry->first);
  }
  return entry->second;
}

Expr Stores::reduce(const Expr& expr, const Store& store) const {
  if (expr.is(Op::Variable)) {
    return store[expr.id()] == none ? expr : values_[store[expr.id()]];
  }
  return expr.mapOperands([&](const Expr& operand) { return reduce(operand, store); });
}

Instances Stores::satisfying(const Expr& onParameters) {
  if (onParameters.isConstant()) {
    return onParameters.isTrue() ? all_ : Instances();
  }
  if (onParameters.is(Op::Not)) {
    return all_ & ~satisfying(onParameters[0]);
  }
  if (onParameters.is(Op::And) || onParameters.is(Op::Or)) {
    Instances instances = onParameters.is(Op::And) ? all_ : Instances();
    for (const Expr& operand : onParameters.operands()) {
      instances = onParameters.is(Op::And) ? instances & satisfying(operand) : instances | satisfying(operand);
    }
    return instances;
  }
  return getOrCreate(satisfying_, onParameters, [&] {
    Instances instances;
    Store store = blank_;
    for (std::size_t instance = 0; instance < instances_.size(); ++instance) {
      for (const auto& [variable, value] : llvm::zip(machine_.property.parameters, instances_[instance])) {
        store[variable] = numberOf(Expr::constant(value));
      }
      instances[instance] = reduce(onParameters, store).isTrue();
    }
    return instances;
  });
}

const std::vector<Stores::Writes>& Stores::writesOf(Id transition, const Store& store) {
  Store key = {transition};
  for (const Id variable : machine_.reads[transition]) {
    key.push_back(store[variable]);
  }
  const auto [entry, isNew] = writes_.try_emplace(std::move(key));
  std::vector<Writes>& cases = entry->second;
  const Transition& flat = machine_.flat.transitions[transition];
  if (!isNew || !reduce(flat.isPossible(), store).isTrue()) {
    return cases;
  }
  cases.push_back({{}, all_});
  for (const auto& [variable, expr] : flat.assignments) {
    const Expr value = reduce(expr, store);
    // Only the monitor's own bits depend on its parameters.
    const Instances setting = value.isConstant() ? all_ : satisfying(value);
    for (Writes& writes : std::exchange(cases, {})) {
      if (const Instances rest = writes.instances & ~setting; rest.any()) {
        cases.emplace_back(Writes{writes.values, rest}).values.emplace_back(variable, numberOf(Expr::boolean(false)));
      }
      writes.instances &= setting;
      if (writes.instances.any()) {
        cases.emplace_back(std::move(writes))
            .values.emplace_back(variable, numberOf(value.isConstant() ? value : Expr()));
      }
    }
  }
  return cases;
}

void Stores::split(Store store, const std::function<void(Id)>& see) {
  if (mayOffend_.empty()) {
    see(numberOf(std::move(store)));
    return;
  }
  const std::vector<Id>& bits = machine_.property.states;
  const Store whole = store;
  for (const Id bit : bits) {
    store[bit] = blank_[bit];
  }
  for (std::size_t state = 0; state < bits.size(); ++state) {
    if (const Id bit = bits[state]; whole[bit] != blank_[bit] && mayOffend_[state]) {
      store[bit] = whole[bit];
      see(numberOf(store));
      store[bit] = blank_[bit];
    }
  }
}

std::vector<Share> Stores::initial() {
  Store store = blank_;
  const std::vector<Variable>& variables = machine_.flat.variables();
  for (Id id = 0; id < countOf(variables); ++id) {
    if (variables[id].cell.object != machine_.pushdown.top() && store[id] != none) {
      store[id] = variables[id].initial ? numberOf(Expr::constant(variables[id].initial.value_or(Value()))) : none;
    }
  }
  std::vector<Share> shares;
  addInitial(store, shares);
  return shares;
}

void Stores::addInitial(Store& store, std::vector<Share>& shares) {
  const Expr allowed = reduce(machine_.flat.initially, store);
  Id open = 0;
  while (open < countOf(store) && (store[open] != none || blank_[open] == none)) {
    ++open;
  }
  if (open == countOf(store)) {
    if (const Instances instances = satisfying(allowed); instances.any()) {
      split(store, [&](Id number) { shares.push_back({number, instances}); });
    }
  } else if (!allowed.isFalse()) {
    for (const Value& value : machine_.flat.grounding.valuesOf(open)) {
      store[open] = numberOf(Expr::constant(value));
      addInitial(store, shares);
    }
    store[open] = none;
  }
}

const Stores::Transfer& Stores::workOut(Id shape, Id store) {
  Transfer& transfer = known_.emplace_back();
  for (const Id transition : machine_.transitions[shape]) {
    for (const Writes& writes : writesOf(transition, *stores_[store])) {
      transfer.isEnabled = true;
      Store next = *stores_[store];
      for (const auto& written : writes.values) {
        next[written.first] = written.second;
      }
      split(std::move(next), [&](Id number) {
        const auto isSame = [&](const Outcome& each) {
          return each.share.store == number && each.share.instances == writes.instances;
        };
        if (llvm::none_of(transfer.outcomes, isSame)) {
          transfer.outcomes.push_back({{number, writes.instances}, transition});
        }
      });
    }
  }
  std::vector<const Transfer*>& row = transfers_[shape];
  if (row.size() <= static_cast<std::size_t>(store)) {
    tableBytes_ += (store + 1 - row.size()) * sizeof(void*);
    row.resize(store + 1);
  }
  return *(row[store] = &transfer);
}

Id Stores::settle(Id point, Id store) {
  Store next = *stores_[store];
  for (std::size_t slot = 0; slot < std::min(machine_.own.size(), Machine::followedSlots); ++slot) {
    if ((machine_.live[point] >> slot & 1U) == 0) {
      next[machine_.own[slot]] = blank_[machine_.own[slot]];
    }
  }
  next[machine_.where] = numberOf(Expr::number(machine_.pushdown.points()[point].code));
  if (!machine_.pushdown.isInFrame(point)) {
    next[machine_.bottom] = blank_[machine_.bottom];
  }
  std::vector<Id>& row = arrivals_[kinds_[point]];
  if (row.size() <= static_cast<std::size_t>(store)) {
    tableBytes_ += (store + 1 - row.size()) * sizeof(Id);
    row.resize(store + 1, unknown);
  }
  return row[store] = reduce(machine_.flat.excluded, next).isTrue() ? none : numberOf(std::move(next));
}

Id Stores::remembered(int kind, Id first, Id second, const std::function<void(Store&)>& change) {
  const auto [entry, isNew] = remembered_.try_emplace({kind, first, second});
  if (isNew) {
    Store store = *stores_[first];
    change(store);
    entry->second = numberOf(std::move(store));
  }
  return entry->second;
}

Id Stores::entered(Id store) {
  return remembered(0, store, none, [&](Store& next) {
    for (const auto& [own, passed] : llvm::zip(machine_.own, machine_.passed)) {
      next[own] = std::exchange(next[passed], blank_[passed]);
    }
  });
}

Id Stores::suspended(Id store) {
  return remembered(1, store, none, [&](Store& next) {
    const Store whole = std::exchange(next, blank_);
    for (const Id own : machine_.own) {
      next[own] = whole[own];
    }
  });
}

Id Stores::returned(Id store) {
  return remembered(2, store, none, [&](Store& next) {
    for (const Id own : machine_.own) {
      next[own] = blank_[own];
    }
    next[machine_.where] = blank_[machine_.where];
  });
}

std::optional<std::pair<Id, Share>> Stores::resume(const Move& call, const Share& suspended, Id exit,
                                                   const Share& returned) {
  const Instances instances = suspended.instances & returned.instances;
  const auto point = call.resumptions.find(exit);
  if (instances.none() || point == call.resumptions.end()) {
    return std::nullopt;
  }
  const Id store = remembered(3, returned.store, suspended.store, [&](Store& next) {
    for (const Id own : machine_.own) {
      next[own] = (*stores_[suspended.store])[own];
    }
  });
  return std::pair(point->second, Share{store, instances});
}

} // namespace lowerc::backends::bpa

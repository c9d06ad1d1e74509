#include "ir/analysis/pair_relation.h"

namespace lowerc::ir {

void PairRelation::start(const FactSet& initial, Id first, Id end) {
  for (Id fact = initial.find_first_in(first, end); fact != none; fact = initial.find_first_in(fact + 1, end)) {
    reachable_.set(fact);
    partners_[fact] = initial;
    partners_[fact].reset(first, end).set(fact);
  }
}

Id PairRelation::add(Id fact, FactSet others) {
  if (!others.reset(partners_[fact]).any() && reachable_.test(fact)) {
    return 0;
  }
  changedAt_[fact] = ++now_;
  reachable_.set(fact);
  partners_[fact] |= others;
  Id added = 0;
  for (const unsigned other : others.set_bits()) {
    partners_[other].set(fact);
    changedAt_[other] = now_;
    ++added;
  }
  return added;
}

Id PairRelation::addValue(Id fact, Id first, Id end, FactSet others) {
  others.reset(first, end).set(fact);
  return add(fact, std::move(others));
}

PairRelation PairRelation::withoutUnreachable() const {
  PairRelation rest(static_cast<Id>(reachable_.count()));
  rest.reachable_.set();
  auto row = rest.partners_.begin();
  for (const unsigned fact : reachable_.set_bits()) {
    row->clear();
    for (const unsigned other : reachable_.set_bits()) {
      row->push_back(partners_[fact].test(other));
    }
    ++row;
  }
  return rest;
}

} // namespace lowerc::ir

#include "backends/engines/symbolic/transitions.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::backends::symbolic {

using namespace ir;

namespace {

/// The conjunction of all, unless it grows large. Small constraints are gathered first, to touch the set less often.
std::optional<bdd> narrowed(bdd set, const std::vector<bdd>& constraints) {
  constexpr int smallConstraint = 3000;
  constexpr int mostNodes = 400'000;
  for (std::size_t index = 0; index < constraints.size();) {
    const std::optional<bdd> narrower = Package::within(2 * mostNodes, [&] {
      bdd gathered = constraints[index++];
      for (; index < constraints.size() && bdd_nodecount(gathered) < smallConstraint; ++index) {
        gathered &= constraints[index];
      }
      return set & gathered;
    });
    if (!narrower || bdd_nodecount(*narrower) > mostNodes) {
      return std::nullopt;
    }
    set = *narrower;
  }
  return set;
}

/// A small set that agrees with it within `care`, by the restriction of Coudert and Madre.
bdd simplest(const bdd& set, const bdd& care) {
  const bdd restricted = bdd_simplify(set, care);
  return bdd_nodecount(restricted) < bdd_nodecount(set) ? restricted : set;
}

} // namespace

Constraints::Constraints(const Encoding& encoding, Translator& translate, const Transition& transition)
    : encoding_(&encoding), transition_(&transition),
      all_(mapToVector(transition.guard.conjuncts(), std::ref(translate))) {
  for (const Transition::Input& input : transition.inputs) {
    all_.push_back(encoding.hasValidCode(input.variable));
  }
  guards_ = all_.size();
  llvm::transform(transition.inRange.conjuncts(), std::back_inserter(all_), std::ref(translate));
  for (const auto& [variable, value] : transition.assignments) {
    written_.push_back(variable);
    if (value != encoding.flat().grounding.afterStep(variable)) {
      all_.push_back(translate.assigned(variable, value));
    }
  }
  for (const std::vector<Case>& choice : transition.choices) {
    std::vector<Change>& cases = cases_.emplace_back();
    std::vector<bdd> conditions;
    for (const Case& each : choice) {
      std::vector<bdd> parts = {conditions.emplace_back(translate(each.when))};
      llvm::transform(llvm::make_second_range(each.fits), std::back_inserter(parts), std::ref(translate));
      cases.emplace_back();
      for (const auto& [variable, value] : each.assignments) {
        parts.push_back(translate.assigned(variable, value));
        cases.back().written.push_back(variable);
      }
      cases.back().steps = conjunction(std::move(parts));
    }
    std::vector<Change> all = cases;
    all.push_back({!disjunction(std::move(conditions))});
    all_.push_back(unionOf(encoding, std::move(all)).steps);
  }
  if (!transition.isOpen) {
    all_ = {conjunction(guards()), conjunction(all_)};
    guards_ = 1;
  }
}

Relation Constraints::relationOf(std::vector<std::vector<bdd>> stages, const std::vector<Id>& written,
                                 const std::vector<Expr>& kept, const bdd& extra) const {
  std::vector<int> hiddenBits;
  std::vector<int> keptBits;
  for (const Transition::Input& input : transition_->inputs) {
    llvm::append_range(llvm::is_contained(kept, input.variable) ? keptBits : hiddenBits,
                       encoding_->bits(input.variable));
  }
  stages.front().push_back(extra);
  return {*encoding_, stages, written, hiddenBits, keptBits};
}

Relation Constraints::relation(const std::vector<Expr>& kept, const bdd& extra) const {
  // The guard goes first, since it leaves few of the inputs' values.
  return relationOf({guards(), updates()}, written_, kept, extra);
}

bdd Constraints::allowed(const std::vector<Expr>& kept, const bdd& extra) const {
  return relationOf({guards()}, {}, kept, extra).preimage(bddtrue);
}

bool Constraints::confine(const bdd& states) {
  const std::optional<bdd> guard = narrowed(states, guards());
  const std::optional<bdd> steps = guard ? narrowed(*guard, updates()) : std::nullopt;
  if (!guard || !steps) {
    return false;
  }
  all_ = {simplest(*guard, states), simplest(*steps, states)};
  guards_ = 1;
  return true;
}

std::optional<Step> Constraints::stepAt(const Point& point, const bdd& extra) const {
  std::vector<bdd> open = {point.rest(extra)};
  for (const bdd& constraint : all_) {
    if (isEmpty(open.emplace_back(point.rest(constraint)))) {
      return std::nullopt;
    }
  }
  const bdd solutions = conjunction(std::move(open));
  if (isEmpty(solutions)) {
    return std::nullopt;
  }
  Point solution = point;
  solution.follow(solutions);
  Step step = transition_->step;
  for (const Transition::Input& input : transition_->inputs) {
    step.arguments[input.parameter] = encoding_->valueAt(solution, input.variable);
  }
  for (std::size_t choice = 0; choice < cases_.size(); ++choice) {
    step.choices.push_back(caseAt(solution, choice));
  }
  return step;
}

Id Constraints::caseAt(const Point& point, std::size_t choice) const {
  std::set<Id> changed;
  for (const Change& each : cases_[choice]) {
    changed.insert(each.written.begin(), each.written.end());
  }
  std::erase_if(changed, [&](Id variable) {
    return llvm::all_of(encoding_->bits(std::vector{variable}), [&](int bit) { return point[bit] == point[bit + 1]; });
  });
  const auto found = llvm::find_if(cases_[choice], [&](const Change& each) {
    return point.isIn(each.steps) &&
           std::includes(each.written.begin(), each.written.end(), changed.begin(), changed.end());
  });
  return found == cases_[choice].end() ? none : static_cast<Id>(found - cases_[choice].begin());
}

} // namespace lowerc::backends::symbolic

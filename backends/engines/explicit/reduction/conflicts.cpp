// Two actions accord, in Valmari's sense, if wherever both are enabled they can follow one another in either order,
// with the same result. That is decided from values rather than from which variables they touch, by trying all that
// matter.
#include "backends/engines/explicit/reduction/conflicts.h"

#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::reduction {

using namespace ir;

namespace {

Codes commonCodes(const Codes& left, const Codes& right) {
  Codes common;
  std::set_intersection(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(common));
  return common;
}

bool excludeOneAnother(const Action& left, const Action& right) {
  return llvm::any_of(left.needs, [&](const auto& need) {
    const auto other = right.needs.find(need.first);
    return other != right.needs.end() && commonCodes(need.second, other->second).empty();
  });
}

/// Two actions, in the states that enable both.
class Encounter {
public:
  Encounter(const System& system, const Action& left, const Action& right, WorkBudget& budget)
      : system_(system), left_(left), right_(right), budget_(budget), needs_(left.needs) {
    for (const auto& [variable, codes] : right.needs) {
      needs_[variable] = commonCodes(codes, system.domains.of(variable, needs_));
    }
    for (const Codes& codes : llvm::make_second_range(needs_)) {
      budget.spend(cost::make + codes.size());
    }
  }

  bool isInAccord() const try {
    return cannotHappen() || (keepsEnabled(left_, right_) && keepsEnabled(right_, left_) &&
                              ignoresOrder(left_, right_) && ignoresOrder(right_, left_));
  } catch (const OutOfWork&) {
    throw;
  } catch (const Error&) {
    return false; // The two in a row make too large an expression.
  }

private:
  /// Whether `test` holds of the values of two expressions. False if there are too many cases to tell.
  bool isAlways(const Expr& left, const Expr& right, llvm::function_ref<bool(std::int64_t, std::int64_t)> test) const {
    constexpr std::size_t mostCases = 1024;
    const std::vector<Id> variables = variablesOf({left, right}, budget_);
    return system_.domains.haveAtMost(mostCases, variables, needs_) &&
           system_.domains.all(variables, needs_, left.size() + right.size(), budget_,
                               [&](const std::vector<std::int64_t>& valuation) {
                                 return test(codeIn(left, valuation), codeIn(right, valuation));
                               });
  }

  Expr here(const Expr& expr) const { return system_.domains.specialise(expr, needs_, budget_); }

  Expr after(const Action& action, const Expr& expr) const {
    budget_.spendOn(expr, cost::make);
    return here(substitute(expr, action.assignments));
  }

  bool cannotHappen() const {
    const auto isFalse = [&](const Expr& condition) { return here(condition).isFalse(); };
    return llvm::any_of(left_.conditions, isFalse) || llvm::any_of(right_.conditions, isFalse);
  }

  bool keepsEnabled(const Action& first, const Action& second) const {
    const auto keepsNeed = [&](const auto& need) {
      const auto assigned = first.assignments.find(need.first);
      const auto fits = [&](std::int64_t code, std::int64_t) {
        return std::binary_search(need.second.begin(), need.second.end(), code);
      };
      return assigned == first.assignments.end() || isAlways(here(assigned->second), Expr(), fits);
    };
    const auto keepsCondition = [&](const Expr& condition) {
      const Expr before = here(condition);
      const Expr later = after(first, condition);
      return later.isTrue() || before == later || isAlways(before, later, std::less_equal<>());
    };
    return llvm::all_of(second.needs, keepsNeed) && llvm::all_of(second.conditions, keepsCondition);
  }

  /// For the variables that `one` assigns.
  bool ignoresOrder(const Action& one, const Action& other) const {
    return other.assignments.empty() || llvm::all_of(one.assignments, [&](const auto& assignment) {
             const auto rival = other.assignments.find(assignment.first);
             const Expr ifLast = after(other, assignment.second);
             const Expr ifFirst =
                 rival == other.assignments.end() ? here(assignment.second) : after(one, rival->second);
             return ifLast == ifFirst || isAlways(ifLast, ifFirst, std::equal_to<>());
           });
  }

  const System& system_;
  const Action& left_;
  const Action& right_;
  WorkBudget& budget_;
  Confinement needs_;
};

} // namespace

Conflicts::Conflicts(const System& system, Work perTransition, WorkBudget& budget)
    : system_(system), perTransition_(perTransition), readers_(system.domains.size()), writers_(system.domains.size()),
      entries_(system.transitions()) {
  for (Id id = 0; id < countOf(system.actions); ++id) {
    const Action& action = system.actions[id];
    std::vector<Expr> read = action.conditions;
    for (const auto& [variable, value] : action.assignments) {
      read.push_back(value);
      writers_[variable].push_back(id);
    }
    reads_.push_back(variablesOf(read, budget));
    llvm::append_range(reads_.back(), llvm::make_first_range(action.needs));
    for (const Id variable : reads_.back()) {
      readers_[variable].push_back(id);
    }
  }
}

const std::optional<std::vector<Id>>& Conflicts::of(Id transition, WorkBudget* payer) const {
  Entry& entry = entries_[transition];
  Work work = 0;
  std::call_once(entry.isKnown, [&] {
    WorkBudget own(perTransition_);
    entry.rivals = find(transition, own);
    work = own.used();
  });
  if (payer != nullptr) {
    payer->spend(work);
  }
  return entry.rivals;
}

/// The lists of the actions that write what the transition reads or writes, or read what it writes.
std::vector<llvm::ArrayRef<Id>> Conflicts::neighboursOf(Id transition) const {
  std::vector<llvm::ArrayRef<Id>> lists;
  for (const Id variable : reads_[transition]) {
    lists.emplace_back(writers_[variable]);
  }
  for (const Id variable : llvm::make_first_range(system_.actions[transition].assignments)) {
    lists.emplace_back(writers_[variable]);
    lists.emplace_back(readers_[variable]);
  }
  return lists;
}

std::optional<std::vector<Id>> Conflicts::find(Id transition, WorkBudget& budget) const try {
  const std::vector<llvm::ArrayRef<Id>> lists = neighboursOf(transition);
  Work toSort = 0;
  for (const llvm::ArrayRef<Id> list : lists) {
    toSort += list.size() * cost::insert;
  }
  // Of a rule with thousands of instances, each has all the others as neighbours. To give up must then cost nothing.
  if (toSort > budget.left()) {
    return std::nullopt;
  }
  budget.spend(toSort);
  std::vector<Id> neighbours;
  for (const llvm::ArrayRef<Id> list : lists) {
    llvm::append_range(neighbours, list);
  }
  llvm::sort(neighbours);
  neighbours.erase(std::unique(neighbours.begin(), neighbours.end()), neighbours.end());
  const Action& action = system_.actions[transition];
  std::vector<Id> rivals;
  llvm::copy_if(neighbours, std::back_inserter(rivals), [&](Id id) {
    const Action& other = system_.actions[id];
    budget.spend(action.needs.size() * cost::read);
    return id != transition && !excludeOneAnother(action, other) &&
           !Encounter(system_, action, other, budget).isInAccord();
  });
  return rivals;
} catch (const OutOfWork&) {
  return std::nullopt;
}

} // namespace lowerc::backends::reduction

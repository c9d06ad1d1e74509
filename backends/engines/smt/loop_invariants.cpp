// Flanagan and Leino's Houdini. Most candidates compare a state with the one in which the loop was entered: a number
// has only grown, two numbers have moved together, a condition that held still does. The others are what the model
// tests, and the bounds that those tests suggest.
#include "backends/engines/smt/arithmetic.h"
#include "backends/engines/smt/invariants.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

bool readsOneOf(const Expr& expr, const std::set<Cell>& cells) {
  return expr.contains([&](const Expr& node) {
    return node.is(Op::Field) && node[0].isConstant() && cells.contains({node[0].value().object(), node.id()});
  });
}

/// A loop that runs while a comparison holds leaves its sides at most one apart.
std::vector<Expr> boundsFrom(const Expr& test) {
  if (!isComparison(test.op()) || !test[0].sort().isNumeric()) {
    return {};
  }
  std::vector<Expr> bounds;
  for (const Op op : {Op::LessEqual, Op::GreaterEqual}) {
    const Expr beyond = Expr::apply(op == Op::LessEqual ? Op::Add : Op::Subtract, {test[1], Expr::number(1)});
    bounds.insert(bounds.end(), {Expr::apply(op, {test[0], test[1]}), Expr::apply(op, {test[0], beyond})});
  }
  return bounds;
}

} // namespace

LoopInvariants::LoopInvariants(Solver& solver, const std::vector<Target>& targets, Solve solve)
    : solver_(solver), solve_(std::move(solve)) {
  std::vector<Expr> sought;
  for (const Target& target : targets) {
    if (target.kind == Target::Kind::Condition) {
      sought.push_back(target.condition);
      addOnce(conditions_, !target.condition);
    }
  }
  const Target all{.condition = allOf(sought).isFalse() ? anyOf(sought) : allOf(sought)};
  for (const Expr& condition : vocabularyFor(solver.model(), all, {}).conditions) {
    addOnce(conditions_, condition);
    addOnce(conditions_, !condition);
    for (const Expr& bound : boundsFrom(condition)) {
      addOnce(conditions_, bound);
    }
  }
}

LoopInvariants::Claim LoopInvariants::claimOf(const Expr& expr) {
  return [this, expr](const SymbolicState& state, const Scope& scope) { return solver_.translate(expr, state, scope); };
}

void LoopInvariants::addForTruth(const Claim& truth, const SymbolicState& entry, const Scope& scope,
                                 std::vector<Claim>& claims) {
  const z3::expr first = truth(entry, scope).simplify();
  for (const z3::expr& value : {solver_.truth(true), solver_.truth(false)}) {
    if (!(first == value).simplify().is_false()) {
      claims.emplace_back(
          [=](const SymbolicState& state, const Scope& own) { return first != value || truth(state, own) == value; });
    }
  }
}

void LoopInvariants::addForCell(const Cell& cell, const SymbolicState& entry, const Scope& scope,
                                std::vector<Claim>& claims) {
  const Model& model = solver_.model();
  const Expr field = model.read(cell);
  if (field.sort().is(Sort::Kind::Bool)) {
    addForTruth(claimOf(field), entry, scope, claims);
  } else if (field.sort().is(Sort::Kind::Enum)) {
    for (const Value& value : model.valuesOf(field.sort())) {
      addForTruth(claimOf(equal(field, Expr::constant(value))), entry, scope, claims);
    }
  } else if (!field.sort().isNumeric()) {
    claims.emplace_back([cell, first = entry.cells.at(cell)](const SymbolicState& state, const Scope& /*scope*/) {
      return state.cells.at(cell) == first;
    });
  }
}

void LoopInvariants::addForNumbers(const std::vector<Expr>& numbers, const SymbolicState& entry, const Scope& scope,
                                   std::vector<Claim>& claims) {
  constexpr std::size_t mostPaired = 4;
  std::vector<Expr> sums = numbers;
  for (std::size_t one = 0; one < numbers.size(); ++one) {
    for (std::size_t other = 0; other < one && numbers.size() <= mostPaired; ++other) {
      sums.push_back(Expr::apply(Op::Add, {numbers[one], numbers[other]}));
      sums.push_back(Expr::apply(Op::Subtract, {numbers[one], numbers[other]}));
    }
    addForTruth(claimOf(atLeast(numbers[one], Expr::number(0))), entry, scope, claims);
    if (!numbers[one].sort().isWhole()) {
      const Claim value = claimOf(numbers[one]);
      addForTruth([this, value](const SymbolicState& state,
                                const Scope& own) { return solver_.wholeness().of(value(state, own)); },
                  entry, scope, claims);
    }
  }
  for (const Expr& term : sums) {
    for (const Op op : {Op::LessEqual, Op::GreaterEqual}) {
      claims.emplace_back(
          [op, value = claimOf(term), first = solver_.translate(term, entry, scope)](
              const SymbolicState& state, const Scope& own) { return applyOperator(op, value(state, own), first); });
    }
  }
}

Id LoopInvariants::assume(const SymbolicState& entry, const SymbolicState& head, const z3::expr& isReached,
                          const std::set<Cell>& changed, bool isElsewhere) {
  constexpr std::size_t mostClaims = 300;
  const Scope scope{.matters = isReached};
  std::vector<Claim> claims;
  std::vector<Expr> numbers;
  for (const Cell& cell : changed) {
    addForCell(cell, entry, scope, claims);
    if (const Expr field = solver_.model().read(cell); field.sort().isNumeric()) {
      numbers.push_back(field);
    }
  }
  std::vector<Expr> conditions =
      filterToVector(conditions_, [&](const Expr& each) { return readsOneOf(each, changed); });
  for (const Expr& condition : conditions) {
    condition.visit([&](const Expr& node) {
      if (node.is(Op::ToNumber) && node[0].is(Op::Field) && readsOneOf(node, changed)) {
        addOnce(numbers, node);
      }
    });
  }
  addForNumbers(numbers, entry, scope, claims);
  for (std::size_t monitor = 0; monitor < head.monitors.size(); ++monitor) {
    for (std::size_t index = 0; index < head.monitors[monitor].size(); ++index) {
      if (!z3::eq(head.monitors[monitor][index], entry.monitors[monitor][index])) {
        addForTruth([=](const SymbolicState& state, const Scope& /*scope*/) { return state.monitors[monitor][index]; },
                    entry, scope, claims);
      }
    }
  }
  for (std::size_t index = 0; index < conditions.size() && claims.size() < mostClaims; ++index) {
    const Claim holds = claimOf(conditions[index]);
    const z3::expr first = isElsewhere ? solver_.truth(true) : holds(entry, scope).simplify();
    if (!first.is_false()) {
      claims.emplace_back([=](const SymbolicState& state, const Scope& own) { return !first || holds(state, own); });
    }
  }
  std::vector<Candidate>& candidates = loops_.emplace_back();
  std::map<unsigned, z3::expr> known;
  for (const Claim& claim : claims) {
    if (const z3::expr holds = claim(head, scope).simplify();
        !holds.is_true() && known.emplace(holds.id(), holds).second) {
      candidates.push_back({claim, solver_.implying(z3::implies(isReached, holds)), solver_.truth(false)});
    }
  }
  return countOf(loops_) - 1;
}

void LoopInvariants::require(Id loop, const SymbolicState& state, const z3::expr& isReached) {
  for (Candidate& candidate : loops_[loop]) {
    candidate.isBroken = candidate.isBroken || (isReached && !candidate.claim(state, {.matters = isReached}));
  }
}

void LoopInvariants::settle() {
  std::vector<Candidate> left;
  for (std::vector<Candidate>& candidates : loops_) {
    llvm::move(std::exchange(candidates, {}), std::back_inserter(left));
  }
  for (Candidate& candidate : left) {
    candidate.isBroken = solver_.named(candidate.isBroken);
  }
  while (!left.empty()) {
    const z3::expr_vector broken = termsFor(solver_.context(), left, std::mem_fn(&Candidate::isBroken));
    std::vector<z3::expr> assumptions = mapToVector(left, &Candidate::isAssumed);
    assumptions.push_back(solver_.implying(z3::mk_or(broken)));
    if (!solve_(assumptions)) {
      break;
    }
    if (std::erase_if(left, [&](const Candidate& candidate) { return solver_.holds(candidate.isBroken); }) == 0) {
      throw Undecided();
    }
  }
  for (const Candidate& candidate : left) {
    solver_.add(candidate.isAssumed);
  }
}

} // namespace lowerc::backends::smt

#include "backends/engines/explicit/reduction/valuations.h"

#include "backends/engines/explicit/states/program.h"
#include "ir/analysis/integers.h"
#include "ir/core/ranges.h"

namespace lowerc::backends::reduction {

using namespace ir;

std::int64_t codeIn(const Expr& expr, const std::vector<std::int64_t>& valuation) {
  const auto holds = [&](const Expr& operand) { return codeIn(operand, valuation) != 0; };
  switch (expr.op()) {
  case Op::Constant:
    return codeOf(expr.value());
  case Op::Variable:
    return valuation[expr.id()];
  case Op::Not:
    return static_cast<std::int64_t>(!holds(expr[0]));
  case Op::Negate:
    return -codeIn(expr[0], valuation);
  case Op::And:
    return static_cast<std::int64_t>(llvm::all_of(expr.operands(), holds));
  case Op::Or:
    return static_cast<std::int64_t>(llvm::any_of(expr.operands(), holds));
  case Op::IfThenElse:
    return codeIn(expr[holds(expr[0]) ? 1 : 2], valuation);
  default:
    return applyToIntegers(expr.op(), codeIn(expr[0], valuation), codeIn(expr[1], valuation));
  }
}

std::vector<Id> variablesOf(const std::vector<Expr>& exprs, WorkBudget& budget) {
  std::vector<Id> variables;
  for (const Expr& expr : exprs) {
    expr.visit([&](const Expr& node) {
      if (node.is(Op::Variable)) {
        variables.push_back(node.id());
      }
    });
  }
  budget.spend(cost::make + variables.size() * cost::insert);
  llvm::sort(variables);
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
  return variables;
}

Domains::Domains(const FlatModel& flat, WorkBudget& budget) : codes_(flat.variables().size()) {
  constexpr std::uint64_t mostValues = 4096;
  for (Id id = 0; id < size(); ++id) {
    const Sort& sort = flat.variables()[id].sort;
    const std::uint64_t span = static_cast<std::uint64_t>(flat.grounding.highestCode(sort)) - sort.low;
    isWide_.push_back(span >= mostValues);
    if (!isWide_.back()) {
      budget.spend((span + 1) * cost::make);
      codes_[id] = mapToVector(flat.grounding.valuesOf(id), codeOf);
      llvm::sort(codes_[id]);
    }
  }
}

const Codes& Domains::of(Id variable, const Confinement& within) const {
  const auto found = within.find(variable);
  return found == within.end() ? codes_[variable] : found->second;
}

Codes Domains::satisfying(const Expr& condition, Id variable, const Confinement& within, WorkBudget& budget) const {
  if (const auto equality = asEquality(condition)) {
    const Codes& codes = of(variable, within);
    return std::binary_search(codes.begin(), codes.end(), equality->second) ? Codes{equality->second} : Codes();
  }
  Codes codes;
  all({variable}, within, condition.size(), budget, [&](const std::vector<std::int64_t>& valuation) {
    if (codeIn(condition, valuation) != 0) {
      codes.push_back(valuation[variable]);
    }
    return true;
  });
  return codes;
}

Expr Domains::specialise(const Expr& expr, const Confinement& within, WorkBudget& budget) const {
  const auto isFixed = [&](const Expr& node) {
    budget.spend(cost::read);
    return node.is(Op::Variable) && of(node.id(), within).size() == 1;
  };
  if (!expr.contains(isFixed)) {
    return expr;
  }
  return expr.rewrite([&](const Expr& node) {
    budget.spend(cost::make);
    return isFixed(node) ? Expr::constant(valueOfCode(of(node.id(), within).front(), node.sort()), node.sort()) : node;
  });
}

bool Domains::haveAtMost(std::size_t valuations, const std::vector<Id>& variables, const Confinement& within) const {
  std::size_t product = 1;
  return llvm::all_of(variables, [&](Id variable) {
    product *= of(variable, within).size();
    return !isWide(variable) && product <= valuations;
  });
}

bool Domains::all(const std::vector<Id>& variables, const Confinement& within, std::size_t parts, WorkBudget& budget,
                  llvm::function_ref<bool(const std::vector<std::int64_t>&)> test) const {
  std::vector<std::int64_t> valuation(variables.empty() ? 0 : variables.back() + 1);
  budget.spend(cost::make + valuation.size() / 8);
  const auto holdsFrom = [&](const auto& self, std::size_t index) -> bool {
    if (index == variables.size()) {
      budget.spend((parts + variables.size()) * cost::read);
      return test(valuation);
    }
    return llvm::all_of(of(variables[index], within), [&](std::int64_t code) {
      valuation[variables[index]] = code;
      return self(self, index + 1);
    });
  };
  return holdsFrom(holdsFrom, 0);
}

} // namespace lowerc::backends::reduction

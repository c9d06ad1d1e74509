// Flat expressions on plain numbers, for the analyses that try every value of a few variables.
#pragma once

#include "backends/flat/flat_model.h"
#include "ir/core/work_budget.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <map>
#include <vector>

namespace lowerc::backends::reduction {

/// The codes of some values, in ascending order.
using Codes = std::vector<std::int64_t>;
/// Some variables, each with the values that it is confined to.
using Confinement = std::map<ir::Id, Codes>;

/// The value of a flat expression, given a code for each variable.
std::int64_t codeIn(const ir::Expr& expr, const std::vector<std::int64_t>& valuation);
/// In ascending order.
std::vector<ir::Id> variablesOf(const std::vector<ir::Expr>& exprs, ir::WorkBudget& budget);

/// The values that each variable can have. One with too many to list is *wide*.
class Domains {
public:
  /// Those that the sorts allow.
  Domains(const FlatModel& flat, ir::WorkBudget& budget);

  ir::Id size() const { return ir::countOf(codes_); }
  bool isWide(ir::Id variable) const { return isWide_[variable]; }
  const Codes& of(ir::Id variable) const { return codes_[variable]; }
  const Codes& of(ir::Id variable, const Confinement& within) const;
  void narrow(ir::Id variable, Codes codes) { codes_[variable] = std::move(codes); }

  /// The values of `variable` for which a condition on it alone holds.
  Codes satisfying(const ir::Expr& condition, ir::Id variable, const Confinement& within, ir::WorkBudget& budget) const;
  /// Replaces the variables that have only one value.
  ir::Expr specialise(const ir::Expr& expr, const Confinement& within, ir::WorkBudget& budget) const;
  bool haveAtMost(std::size_t valuations, const std::vector<ir::Id>& variables, const Confinement& within) const;
  /// Whether `test` holds for every valuation of the variables, none of which is wide. It stops at the first that
  /// fails. The test evaluates expressions of so many `parts`.
  bool all(const std::vector<ir::Id>& variables, const Confinement& within, std::size_t parts, ir::WorkBudget& budget,
           llvm::function_ref<bool(const std::vector<std::int64_t>&)> test) const;

private:
  std::vector<Codes> codes_;
  std::vector<bool> isWide_;
};

} // namespace lowerc::backends::reduction

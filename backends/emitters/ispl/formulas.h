#pragma once

#include "backends/emitters/ispl/names.h"

#include <string>
#include <unordered_map>
#include <vector>

namespace lowerc::backends {

/// Turns queries into ISPL formulas, and gathers the atoms that they need.
class IsplFormulas {
public:
  struct Atom {
    std::string name;
    ir::Expr condition;
  };

  IsplFormulas(const FlatModel& flat, IsplNames& names);

  /// Why MCMAS would give the query another meaning; empty if it would not. `keepsKnowledge` is whether
  /// the agents see no more than they observe in the IR.
  std::string obstacle(const ir::Query& query, bool keepsKnowledge) const;
  std::string query(const ir::Query& query);
  /// Atoms without a name of their own are called after `context`.
  std::string formula(const ir::Formula& part, const std::string& context);
  const std::vector<Atom>& atoms() const { return atoms_; }
  /// What the block `Fairness` is to have.
  const std::vector<ir::Formula>& fairness() const { return fairness_; }

private:
  std::string atom(const std::string& wanted, const ir::Expr& condition);
  std::string operand(const ir::Formula& part, const std::string& context);
  std::string condition(const ir::Expr& expr, const std::string& context);
  std::string ofMonitor(const ir::Monitor& monitor, const FlatMonitor& flat);
  std::string stuck();
  /// The query's formula in one logic, and with the fairness that the file's block lacks.
  ir::Formula restated(const ir::Query& query) const;
  std::string obstacleInLogic(const ir::Query& query) const;

  const FlatModel& flat_;
  IsplNames& names_;
  ir::Features features_;
  std::vector<ir::Formula> fairness_;
  std::vector<Atom> atoms_;
  std::unordered_map<ir::Formula, std::string, ir::FormulaHash> known_;
  std::string stuck_;
};

} // namespace lowerc::backends

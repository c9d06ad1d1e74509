#pragma once

#include "frontends/ispl/lower/system.h"

namespace lowerc::ispl {

/// Gives formulas the precedence that they have in MCMAS, which differs between CTL, LTL and CTL*.
class Formulas {
public:
  Formulas(System& system, std::map<std::string, ir::Expr> atoms) : system_(system), atoms_(std::move(atoms)) {}

  ir::Formula query(Grammar::QueryContext* context);
  ir::Formula fairness(Grammar::FormulaContext* context);

private:
  enum class Logic { Ctl, Ltl, CtlStar };
  /// Of the binary operators, from the loosest.
  enum class Level { Implication, Or, And, Until, Operand };
  struct Part {
    ir::Formula formula;
    bool isAboutRun = false;
  };
  /// How far the operands and operators between one pair of brackets have been read.
  struct Cursor {
    Grammar::FormulaContext* syntax;
    std::size_t operand = 0;
    std::size_t prefix = 0;

    /// Of the operator after the operand, if there is one.
    std::optional<Level> level() const;
  };

  Part whole(Grammar::FormulaContext* context);
  Part binary(Cursor& cursor, Level least);
  Part extend(Cursor& cursor, const Part& left);
  Part unary(Cursor& cursor);
  Part operandOf(const antlr4::Token* op, Cursor& cursor);
  Part branching(Grammar::PrefixContext* prefix, Cursor& cursor);
  std::vector<ir::Formula> sidesOfUntil(Grammar::PrefixContext* prefix, Cursor& cursor);
  Part primary(Grammar::OperandContext* context);
  ir::Expr atom(Grammar::OperandContext* context);
  ir::Formula stateFormula(Grammar::FormulaContext* context);
  ir::Id groupNamed(const antlr4::Token* name) const;
  ir::Id nobody();
  void require(bool condition, const antlr4::Token* op, const std::string& problem) const;

  System& system_;
  std::map<std::string, ir::Expr> atoms_;
  Logic logic_ = Logic::Ctl;
};

} // namespace lowerc::ispl

#pragma once

#include "frontends/ispl/lower/fractions.h"
#include "frontends/ispl/lower/system.h"

namespace lowerc::ispl {

/// Reads conditions and values, by the rules on what may be seen where they stand.
class Terms {
public:
  enum class Section { LocalState, Evolution, Evaluation, InitStates };

  /// `agent` is null outside an agent.
  Terms(System& system, Section section, const Agent* agent) : system_(system), section_(section), agent_(agent) {}

  ir::Expr condition(Grammar::ConditionContext* context) const;
  ir::Effect assignment(Grammar::AssignmentContext* context) const;

private:
  struct Term {
    /// A word is a name that is no variable, which may be a value of what it is compared with.
    enum class Kind { Condition, Truth, Number, Enumerated, Action, Word };

    Kind kind;
    antlr4::ParserRuleContext* syntax;
    ir::Expr value;
    ir::Expr denominator = ir::Expr::number(1);
    bool isLiteral = false;

    Fraction fraction() const { return {value, denominator}; }
  };
  using Kind = Term::Kind;

  Term junction(Grammar::ConditionContext* context) const;
  Term literal(Grammar::LiteralContext* context) const;
  Term term(Grammar::TermContext* context) const;
  Term operation(const antlr4::Token* sign, const Term& left, const Term& right) const;
  Term factor(Grammar::FactorContext* context) const;
  Term reference(Grammar::FactorContext* context) const;
  ir::Expr variableOf(const Agent& owner, const antlr4::Token* name) const;
  ir::Expr comparison(const antlr4::Token* sign, const Term& left, const Term& right) const;
  ir::Expr sameName(const Term& left, const Term& right) const;
  ir::Expr memberFor(const Term& word, const Term& other) const;
  const ir::Expr& valueOf(const Term& term, Kind kind) const;
  void requireInRange(const Term& constant, const Term& variable) const;
  [[noreturn]] void refuseUnknown(const antlr4::Token* name, const Agent* owner) const;

  System& system_;
  Section section_;
  const Agent* agent_;
};

} // namespace lowerc::ispl

// Private to the `.lir` reader.
#pragma once

#include "grammars/parse.h"
#include "ir/core/model.h"

#include <LirLexer.h>
#include <LirParser.h>

#include <map>
#include <string>
#include <vector>

namespace lowerc::ir {

using Lir = grammars::LirParser;
using LirParse = grammars::Parse<grammars::LirLexer, Lir>;

/// Resolves the names, sorts and expressions of a parse tree against the model that is being read.
class ExprReader {
public:
  ExprReader(const LirParse& parse, const Model& model) : parse_(parse), model_(model) {}

  std::string text(antlr4::tree::TerminalNode* quotation) const;
  std::string name(Lir::NameContext* context) const;
  Id find(const std::vector<std::string>& names, Lir::NameContext* context, const std::string& kind) const;

  template <class Entity>
  Id find(const std::vector<Entity>& list, Lir::NameContext* context, const std::string& kind) const {
    const Id id = findNamed(list, name(context));
    return id != none ? id : find(namesOf(list), context, kind);
  }

  Id findField(Id owner, Lir::NameContext* context) const;
  Id findLocation(Id owner, Lir::NameContext* context) const;
  /// The class of `object`, which stands at `context`.
  Id classOf(const Expr& object, antlr4::ParserRuleContext* context) const;

  Sort sort(Lir::SortContext* context) const;
  Expr expr(Lir::ExprContext* context);
  /// Its atoms may be of any sort, since brackets and sums share their syntax with formulas.
  Formula formula(Lir::ExprContext* context);
  Expr sum(Lir::SumContext* context);
  Expr path(Lir::PathContext* context);
  /// `expr`, which must be a constant.
  Value constant(const Expr& expr, antlr4::ParserRuleContext* context) const;

  /// The variables in scope, innermost last.
  std::vector<Expr>& scope() { return scope_; }

private:
  Expr apply(antlr4::ParserRuleContext* context, Op op, std::vector<Expr> operands) const;
  Formula apply(antlr4::ParserRuleContext* context, const Operator& op, std::vector<Formula> operands,
                Id subject = none) const;
  Expr asExpr(const Formula& read, antlr4::ParserRuleContext* context) const;
  std::vector<Formula> list(const std::vector<Lir::ExprContext*>& contexts);
  Formula disjunction(Lir::DisjunctionContext* context);
  Formula unary(Lir::UnaryContext* context);
  Expr comparison(Lir::ComparisonContext* context);
  Expr product(Lir::ProductContext* context);
  Expr factor(Lir::FactorContext* context);
  Formula primary(Lir::PrimaryContext* context);
  static Expr literal(antlr4::Token* token);
  Expr quantifier(Lir::QuantifierPrimaryContext* context);
  Expr named(Lir::NamePrimaryContext* context);
  Expr term(Lir::NameContext* context) const;
  std::int64_t bound(Lir::BoundContext* context) const;

  const LirParse& parse_;
  const Model& model_;
  std::vector<Expr> scope_;
};

} // namespace lowerc::ir

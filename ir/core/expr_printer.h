#pragma once

#include "ir/core/model.h"

#include <map>
#include <string>
#include <unordered_set>

namespace lowerc::ir {

/// Writes sorts, values, expressions and formulas in `.lir` syntax, with as few brackets as keep their meaning.
class ExprPrinter {
public:
  enum class Names {
    Lir,    ///< Text that reads back.
    Source, ///< For people: fields under their source names, and nothing quoted.
    Listed, ///< The same, but quoted where a name would read as several.
  };

  explicit ExprPrinter(const Model& model, Names names = Names::Lir);

  std::string operator()(const Expr& expr) const { return print(expr, Level::Implication); }
  std::string operator()(const Formula& formula) const { return print(formula, Level::Implication); }
  std::string operator()(const FairFormula& fair) const;
  std::string sort(const Sort& sort) const;
  std::string value(const Value& value) const;
  /// A variable's name, primed where it would hide an object, agent or predicate.
  std::string variable(const std::string& name) const;

private:
  enum class Level { Implication, Or, And, Unary, Comparison, Sum, Product, Negation, Path };

  static Level levelOf(const Expr& expr);
  std::string name(const std::string& text) const;
  std::string primed(std::string name) const;
  std::string print(const Expr& expr, Level least) const;
  std::string bare(const Expr& expr) const;
  template <class Tree>
  std::string list(const std::vector<Tree>& operands, const std::string& separator, Level least) const;
  std::string field(const Expr& expr) const;
  static Level levelOf(const Formula& formula);
  std::string print(const Formula& formula, Level least) const;
  std::string bare(const Formula& formula) const;

  const Model& model_;
  Names names_;
  std::unordered_set<std::string> globalNames_;
  /// Once a variable has needed a prime: the names of all variables, and those that have been made.
  mutable std::unordered_set<std::string> localNames_;
  mutable std::map<std::string, std::string> primedNames_;
};

} // namespace lowerc::ir

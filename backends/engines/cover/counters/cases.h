// Splits the states of a model into cases in which an expression is plain: a condition is true or false, and a number
// is a weighted sum of counters. A finite cell is fixed only if the outcome depends on it.
#pragma once

#include "backends/engines/cover/counters/cells.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <variant>

namespace lowerc::backends::counters {

/// A value, to which a number adds some counters.
struct Term {
  ir::Value value;
  Vector counters;
};

struct Write {
  const CellPlaces* cell = nullptr;
  /// For a counter.
  Term sum;
  /// For a finite cell: the new value for each old one, or a single one for all.
  std::vector<ir::Id> table;
};

struct Case {
  /// A finite cell is fixed by a token on the place of its value.
  Box box;
  std::vector<Write> writes;
  std::vector<ir::Id> choices;

  /// The position of the cell's value, or `none`.
  ir::Id valueOf(const CellPlaces& cell) const;
  Case with(const CellPlaces& cell, ir::Id value) const;
};

using Cases = std::vector<Case>;

class CaseSplitter {
public:
  CaseSplitter(const ir::Model& model, const Cells& cells, const Resources& resources)
      : model_(model), cells_(cells), resources_(resources) {}

  ir::Bindings& bindings() { return bindings_; }

  /// The parts of `cases` in which the condition has this truth value. They may overlap, so that a disjunction of lower
  /// bounds needs no upper bound.
  Cases where(Cases cases, const ir::Expr& condition, bool truth);
  /// Calls `see` with parts of `whole` that cover it, and the value in each.
  void forEachValue(Case whole, const ir::Expr& expr, llvm::function_ref<void(Case, const Term&)> see);
  /// Nothing if the value is not the same throughout the case.
  std::optional<Term> evaluate(const Case& within, const ir::Expr& expr);
  /// Throws `OutOfBudget` if time has run out or these are too many.
  void checkSize(std::size_t cases);

private:
  /// `weights op bound`, with positive weights.
  struct Comparison {
    Vector weights;
    ir::Op op = ir::Op::Equal;
    Count bound = 0;
  };

  /// Splits a case by what the last evaluation to fail needs.
  Cases splitAsNeeded(const Case& whole);
  static Comparison comparisonOf(ir::Op op, const Term& left, const Term& right);
  static std::optional<bool> truthIn(const Box& box, const Comparison& comparison);
  static void addWhere(Case whole, const Comparison& comparison, Cases& parts);
  void addWhere(Case whole, const ir::Expr& condition, bool truth, Cases& parts);
  void addWhereJoined(Case whole, const ir::Expr& condition, bool truth, Cases& parts);
  /// Calls `see` with each operand of a connective or instance of a quantifier, and whether it counts as it stands or
  /// negated, until that returns false.
  void forEachPart(const ir::Expr& expr, llvm::function_ref<bool(const ir::Expr&, bool)> see);
  std::optional<Term> read(const Case& within, const ir::Expr& access);
  std::optional<Term> connect(const Case& within, const ir::Expr& expr);
  std::optional<Term> count(const Case& within, const ir::Expr& expr);
  std::optional<Term> calculate(const Case& within, const ir::Expr& expr);

  const ir::Model& model_;
  const Cells& cells_;
  const Resources& resources_;
  ir::Bindings bindings_;
  std::variant<const CellPlaces*, Comparison> needed_;
  std::size_t checks_ = 0;
};

/// Throws for a fraction, and for a number that is too large.
Count toCount(const ir::Value& number);

} // namespace lowerc::backends::counters

// Two ways to put strings to Z3, and what tests say about the length of a string and the number that it spells.
#pragma once

#include "backends/engines/smt/arithmetic.h"
#include "ir/core/model.h"
#include "ir/regex/string_solver.h"

#include <z3++.h>

namespace lowerc::backends::smt {

class StringEncoding {
public:
  StringEncoding() = default;
  StringEncoding(const StringEncoding&) = delete;
  StringEncoding& operator=(const StringEncoding&) = delete;
  virtual ~StringEncoding() = default;

  virtual z3::sort sort() = 0;
  virtual z3::expr constant(const std::string& text) = 0;
  /// The string that the condition tests, if `test` takes the condition as a whole.
  virtual const ir::Expr* subjectOf(const ir::Expr& condition) const = 0;
  /// Such a condition, of `text` in place of that string. It need only be right where `matters` holds.
  virtual z3::expr test(const ir::Expr& condition, const z3::expr& text, const z3::expr& matters) = 0;
  /// Any other function that takes or gives a string, or a comparison of two strings.
  virtual z3::expr apply(const ir::Expr& call, const z3::expr_vector& operands, const z3::expr& matters) = 0;
  /// False if there are no strings for a solution. It has then learned a fact that excludes this one.
  virtual bool accepts(const z3::model& solution) = 0;
  /// In the solution that it has accepted last. A string that is free to be anything is named after `hint`.
  virtual std::string valueOf(const z3::model& solution, const z3::expr& text, const std::string& hint) = 0;
  /// The terms for the numbers that strings are read as.
  virtual std::vector<z3::expr> numbers() = 0;

  /// What is true of strings, and has to be asserted. The list only grows.
  std::vector<z3::expr> facts;
};

/// Strings are symbols that can only be equal or not, and tests are unknown predicates, which automata are asked about
/// afterwards. That is fast, and exact if nothing else is done with strings. Otherwise it allows more than strings do.
std::unique_ptr<StringEncoding> symbolicStrings(z3::context& context, const ir::Model& model, ir::StringSolver& strings,
                                                Wholeness& wholeness);
/// Z3's theory of sequences. It misses solutions and gives false ones, so it only suggests runs to replay.
std::unique_ptr<StringEncoding> sequenceStrings(z3::context& context);

/// An unknown function with the operator's name.
z3::expr uninterpreted(ir::Op op, const ir::Sort& result, const z3::expr_vector& operands, const z3::sort& texts);

/// The variable that a test is about, where the string itself is a term of Z3.
const ir::Expr& subjectOfTests();
ir::Expr matchesPattern(const std::string& pattern);

/// A test that only strings with this length or number pass. `measure` is `Length` or `ToNumber`.
std::optional<ir::Expr> hasMeasure(ir::Op measure, const ir::Number& value);
/// Whether, of the strings that meet the demands, that test is passed by all with the length or number.
bool isTestComplete(ir::Op measure, ir::StringSolver& strings, const ir::StringSolver::Constraints& demands);

struct Limits {
  std::optional<ir::Number> least;
  std::optional<ir::Number> most;
  /// A number that times this is whole.
  std::optional<ir::Number> scale;
  /// The value without its sign is at least this.
  ir::Number leastSize;
};

/// Limits for the length or number of every string that meets the demands.
Limits limitsOf(ir::Op measure, ir::StringSolver& strings, const ir::StringSolver::Constraints& demands);

} // namespace lowerc::backends::smt

// What the tests that a string passes say about its length, and about the number that it spells.
#pragma once

#include "ir/regex/string_solver.h"

namespace lowerc::backends::smt {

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

// Two ways to put strings to Z3.
#pragma once

#include "ir/regular/spellings.h"

#include <z3++.h>

namespace lowerc::backends::smt {

class Texts {
public:
  Texts() = default;
  Texts(const Texts&) = delete;
  Texts& operator=(const Texts&) = delete;
  virtual ~Texts() = default;

  virtual z3::sort sort() = 0;
  virtual z3::expr constant(const std::string& text) = 0;
  /// A condition for which `testedString` gives something. It need only be right where `matters` holds.
  virtual z3::expr test(const ir::Expr& condition, const z3::expr& text, const z3::expr& matters) = 0;
  /// Any other function that takes or gives a string. It may allow more than the function does.
  virtual z3::expr apply(const ir::Expr& call, const z3::expr_vector& operands) = 0;
  /// Whether there are strings for a solution. If not, it has learned a fact that excludes this one.
  virtual bool accepts(const z3::model& solution) = 0;
  /// In the solution that it has accepted last. A string that is free to be anything is named after `hint`.
  virtual std::string valueOf(const z3::model& solution, const z3::expr& text, const std::string& hint) = 0;

  /// What is true of strings, and has to be asserted. The list only grows.
  std::vector<z3::expr> facts;
};

/// Strings are symbols that can only be equal or not, and tests are unknown predicates, which automata are asked about
/// afterwards. That is fast, and exact if nothing else is done with strings.
std::unique_ptr<Texts> symbolicTexts(z3::context& context, ir::Spellings& spellings);
/// Z3's theory of sequences, with a byte for a character. It is for finding runs, never for a proof.
std::unique_ptr<Texts> sequenceTexts(z3::context& context);

/// An unknown function with the call's name and sort.
z3::expr uninterpreted(const ir::Expr& call, const z3::expr_vector& operands, const z3::sort& texts);

} // namespace lowerc::backends::smt

#pragma once

#include "backends/engines/smt/string_encoding.h"

#include <set>

namespace lowerc::backends::smt {

/// The functions on strings, for strings that are symbols: unknown functions, with what is true of them.
class StringAxioms {
public:
  /// The facts go to `texts`, which also makes the constants and tests that they speak of.
  StringAxioms(z3::context& context, const ir::Model& model, StringEncoding& texts, Wholeness& wholeness)
      : context_(context), model_(model), texts_(texts), wholeness_(wholeness) {}

  z3::expr apply(ir::Op op, const std::vector<z3::expr>& operands, const z3::expr& matters);
  z3::expr equation(const z3::expr& left, const z3::expr& right, const z3::expr& matters);
  void noteConstant(const std::string& text, const z3::expr& symbol);
  /// `test` is about `subjectOfTests()`.
  void noteTest(const ir::Expr& test, const z3::expr& text, const z3::expr& outcome, const z3::expr& matters);
  /// Learns the results of the calls whose operands are constants in the solution. Returns whether one was wrong.
  bool learnResults(const z3::model& solution);

  /// Nothing unless the term is a constant.
  std::optional<ir::Value> valueOf(const z3::expr& term) const;
  /// The bare unknown function for `Length` or `ToNumber`.
  z3::expr measureOf(ir::Op measure, const z3::expr& text) { return unknown(measure, {text}); }

  /// A string whose length or number is used, and the condition under which that matters.
  struct Reading {
    ir::Op op;
    z3::expr text;
    z3::expr matters;
  };
  const std::vector<Reading>& readings() const { return readings_; }

private:
  struct Call {
    ir::Op op;
    std::vector<z3::expr> operands;
    z3::expr result;
    z3::expr matters;
  };
  /// A string as a function of one other.
  struct Derivation {
    ir::Expr function;
    z3::expr source;
  };
  /// What a concatenation is known to begin with, to contain and to end with.
  struct Pieces {
    std::string first;
    std::vector<std::string> all;
    std::string last;
  };

  z3::expr termOf(const ir::Value& value);
  std::optional<Derivation> derivationOf(ir::Op op, const std::vector<z3::expr>& operands) const;
  z3::expr unknown(ir::Op op, const std::vector<z3::expr>& operands);
  z3::expr lengthOf(const z3::expr& text) { return measureOf(ir::Op::Length, text); }
  z3::expr numberIn(const z3::expr& text) { return measureOf(ir::Op::ToNumber, text); }
  z3::expr rankOf(const z3::expr& text);
  z3::expr matches(const z3::expr& text, const std::string& pattern, const z3::expr& matters);
  z3::expr length(const z3::expr& text);
  z3::expr isEmpty(const z3::expr& text) { return text == texts_.constant(""); }
  void add(const z3::expr& fact) { texts_.facts.push_back(fact); }
  /// A fact about that operator, which costs nothing until the operator is used.
  void addOnceUsed(ir::Op op, std::function<z3::expr()> fact);
  void use(ir::Op op);
  void pullBack(const ir::Expr& test, const z3::expr& text, const z3::expr& outcome, const z3::expr& matters);
  Pieces piecesOf(const z3::expr& text) const;

  void describe(const Call& call);
  void describeConcatenation(const Call& call);
  void describeSubstring(const Call& call);
  void describeSplit(const Call& call);
  void describeNormalisation(const Call& call);
  void describeTranslation(const Call& call);
  void describeSpelling(const Call& call);

  z3::context& context_;
  const ir::Model& model_;
  StringEncoding& texts_;
  Wholeness& wholeness_;
  std::optional<bool> hasQuotients_;
  std::map<std::string, z3::expr> symbols_;
  /// These three are by the id of a term.
  std::map<unsigned, std::string> constants_;
  std::map<unsigned, Derivation> derivations_;
  std::map<unsigned, Pieces> pieces_;
  /// By the ids of the result and of the condition under which it matters.
  std::map<std::pair<unsigned, unsigned>, Call> calls_;
  std::vector<Reading> readings_;
  std::set<ir::Op> used_;
  std::map<ir::Op, std::vector<std::function<z3::expr()>>> waiting_;
  int resultsLearned_ = 0;
};

} // namespace lowerc::backends::smt

// States and expressions as terms of Z3.
#pragma once

#include "backends/common/answer.h"
#include "backends/engines/smt/rounding.h"
#include "backends/engines/smt/string_encoding.h"

#include <set>

namespace lowerc::backends::smt {

/// An object of a history that may have been made.
struct Record {
  ir::Id owner;
  z3::expr isThere;
  std::map<ir::Id, z3::expr> fields;
};

struct SymbolicState {
  std::map<ir::Cell, z3::expr> cells;
  std::vector<Record> records;
  /// If set, the histories also have a past of which nothing is known, unless this says that it is empty.
  std::optional<z3::expr> hasNoPast;
  /// For each monitor, whether it is in each of its states.
  std::vector<std::vector<z3::expr>> monitors;
};

struct Scope {
  std::map<std::string, z3::expr> values;
  /// Null for the object that a step is making.
  std::map<std::string, const Record*> records;
  /// The condition under which the expression matters, if it does not always.
  std::optional<z3::expr> matters;
};

/// Thrown when Z3 can neither find a solution nor exclude one.
struct Undecided : std::exception {};

/// One solver, with all that is said to it.
class Solver {
public:
  /// Without a string solver, strings are sequences.
  Solver(z3::context& context, const ir::Model& model, ir::StringSolver* strings, const Resources& resources);

  z3::context& context() { return context_; }
  const ir::Model& model() const { return model_; }
  Wholeness& wholeness() { return wholeness_; }
  Rounding& rounding() { return rounding_; }
  StringEncoding& texts() { return *texts_; }
  bool isHistory(ir::Id owner) const { return histories_.contains(owner); }

  /// An enumeration without an id has the members up to its `high`.
  int membersOf(const ir::Sort& enumeration) const;
  z3::expr truth(bool value) { return context_.bool_val(value); }
  /// A new unknown, which is asserted to be of that sort.
  z3::expr fresh(const ir::Sort& sort);
  /// An unknown that is asserted to equal the term.
  z3::expr named(const z3::expr& term);
  /// A new unknown that implies the condition, which costs nothing unless that is assumed.
  z3::expr implying(const z3::expr& condition);
  z3::expr constant(const ir::Value& value, const ir::Sort& sort);
  z3::expr fits(const z3::expr& value, const ir::Sort& sort);
  z3::expr translate(const ir::Expr& expr, const SymbolicState& state, const Scope& scope = {});
  /// The same as a value for a field or parameter of that sort.
  z3::expr translateAs(const ir::Sort& sort, const ir::Expr& expr, const SymbolicState& state, const Scope& scope);

  void add(const z3::expr& fact) { z3_.add(fact); }
  /// Throws `Undecided` or `OutOfBudget`.
  bool canBe(const std::vector<z3::expr>& assumptions);
  /// Quicker, but it may say yes where no strings would do, and gives no solution.
  bool mayBe(const std::vector<z3::expr>& assumptions);
  /// After either has said no: those of its assumptions that were to blame.
  z3::expr_vector culprits() const { return z3_.unsat_core(); }
  std::size_t checks() const { return checks_; }
  /// Effort, unlike time, gives the same result on every machine.
  static constexpr unsigned usualEffort = 5'000'000;
  /// For each question to Z3.
  void limitEffort(unsigned most) { mostEffort_ = most; }
  /// The work of all solvers of the context so far, in Z3's own unit.
  std::uint64_t effort() const;
  const z3::model& solution() const { return solution_; }
  /// These two read the solution of the last `canBe` that said yes.
  bool holds(const z3::expr& condition) const { return solution_.eval(condition, true).is_true(); }
  ir::Value valueOf(const z3::expr& term, const ir::Sort& sort, const std::string& name);

private:
  /// The terms of the subexpressions that have been met, which an expression may share many times.
  using Translations = std::unordered_map<ir::Formula, z3::expr, ir::FormulaHash>;

  z3::expr translateOnce(const ir::Expr& expr, const SymbolicState& state, const Scope& scope, Translations& known);
  z3::expr translateNode(const ir::Expr& expr, const SymbolicState& state, const Scope& scope, Translations& known);
  z3::sort sortOf(const ir::Sort& sort);
  z3::expr apply(const ir::Expr& call, const z3::expr_vector& operands, const z3::expr& matters);
  z3::expr read(const ir::Expr& access, const SymbolicState& state, const Scope& scope);
  z3::expr quantified(const ir::Expr& expr, const SymbolicState& state, const Scope& scope);
  z3::expr countInPast(const ir::Expr& count, const SymbolicState& state, const Scope& scope);

  z3::context& context_;
  const ir::Model& model_;
  const Resources& resources_;
  std::set<ir::Id> histories_;
  Wholeness wholeness_;
  std::unique_ptr<StringEncoding> texts_;
  Rounding rounding_;
  z3::solver z3_;
  z3::model solution_;
  /// By the id of a term: the term, and its name.
  std::map<unsigned, std::pair<z3::expr, z3::expr>> names_;
  /// For each list of facts, how many have been asserted.
  std::map<const std::vector<z3::expr>*, std::size_t> factsAdded_;
  std::size_t checks_ = 0;
  unsigned mostEffort_ = usualEffort;
  int unknowns_ = 0;
  std::unordered_map<ir::Formula, ir::Id, ir::FormulaHash> shapes_;
};

} // namespace lowerc::backends::smt

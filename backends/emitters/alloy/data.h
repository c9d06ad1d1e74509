// What a machine does with its strings and numbers, which decides how few of them Alloy needs.
#pragma once

#include "backends/emitters/alloy/spans.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/IntEqClasses.h>

#include <unordered_map>

namespace lowerc::backends::alloy {

/// The strings or numbers that can meet, by being copied or compared.
struct Family {
  /// `String`, `Integer` or `Decimal`.
  ir::Sort::Kind kind = ir::Sort::Kind::Integer;
  std::string name;
  ir::Place place;
  std::set<ir::Value> constants;
  /// Tests of one string, which is the placeholder.
  std::vector<ir::Expr> tests;
  /// Numbers that are counted or computed with, and so must stand for themselves.
  Span core{0, 0};
  /// Where the numbers lie that are chosen.
  Span choices{0, 0};
  /// Whether two that are not constants are put in order.
  bool isOrdered = false;
  /// The most values that one run and its monitor choose.
  int chosen = 0;
  /// The most that are quantified over at once, to tell that a state is stuck or an assumption is kept.
  int spare = 0;
};

/// A test that has no exact form, and becomes a relation that Alloy is free to choose.
struct Guess {
  /// The test, over variables that number its subjects.
  ir::Expr shape;
  std::vector<ir::Id> families;
  ir::Place place;
};

struct GuessUse {
  ir::Id guess;
  std::vector<ir::Expr> subjects;
  bool isNegated;
};

inline bool isData(const ir::Sort& sort) {
  return sort.isNumeric() || sort.is(ir::Sort::Kind::String);
}

class Data {
public:
  /// Refuses to store a value that it cannot compute.
  explicit Data(const Machine& machine);

  const std::vector<Family>& families() const { return families_; }
  const std::vector<Guess>& guesses() const { return guesses_; }
  /// Of a variable, a field read, an operand of arithmetic, or the two sides of a comparison.
  ir::Id familyOf(const ir::Expr& expr) const;
  ir::Id familyOfField(ir::Id field) const;
  const GuessUse* guessFor(const ir::Expr& test) const { return ir::lookupOrNull(guessUses_, test); }

private:
  ir::Id addNode(const ir::Sort& sort, const std::string& name);
  ir::Id fieldNode(ir::Id field);
  ir::Id nodeFor(const ir::Expr& expr, const ir::Sort& sort);
  void scanMachine();
  void scanAction(const Action& action);
  void scanWatcher(const Watcher& watcher);
  void declare(const std::vector<ir::Expr>& parameters);
  void store(ir::Id field, const ir::Expr& value);
  void scan(const ir::Expr& expr);
  void scanDataTest(const ir::Expr& test);
  void addGuess(const ir::Expr& test);
  bool isExact(const ir::Expr& term, ir::Sort::Kind kind) const;
  void link(ir::Id node, const ir::Expr& term);
  void mergeNodes();
  void countValues(ir::Id id);

  const Machine& machine_;
  Spans spans_;
  /// What is being scanned.
  ir::Place place_;
  /// What is known of each field, variable and test by itself.
  std::vector<Family> nodes_;
  llvm::IntEqClasses classes_;
  std::map<ir::Id, ir::Id> fieldNodes_;
  std::unordered_map<ir::Formula, ir::Id, ir::FormulaHash> exprNodes_;
  std::vector<Family> families_;
  std::vector<Guess> guesses_;
  std::unordered_map<ir::Formula, GuessUse, ir::FormulaHash> guessUses_;
};

} // namespace lowerc::backends::alloy

#pragma once

#include "ir/regex/dfa.h"

#include <map>
#include <memory>
#include <unordered_map>

namespace lowerc::ir {

/// Finds strings that pass some tests and fail others, or shows that there are no more.
class StringSolver {
public:
  /// By the number of a test, how it has to come out.
  using Constraints = std::map<Id, bool>;
  struct Found {
    std::vector<std::string> strings;
    /// Whether there are no others.
    bool isComplete = false;
  };

  /// The number of a condition for which `testedString` gives something. It does not depend on that string.
  Id numberOf(const Expr& test);
  bool passes(Id test, const std::string& text) const;
  bool meets(const Constraints& demands, const std::string& text) const;
  /// The shortest strings, at least `count` of them if it can. Those for a test that it cannot read may be wrong.
  const Found& find(const Constraints& demands, std::size_t count);

  /// True only if infinitely many strings meet the demands.
  bool isEndless(const Constraints& demands);

private:
  std::vector<Expr> tests_;
  std::unordered_map<Expr, Id, ExprHash> numbers_;
  /// Null for a test that it cannot read.
  std::vector<SharedDfa> automata_;
  std::map<Constraints, Found> found_;
};

} // namespace lowerc::ir

#pragma once

#include "backends/emitters/ispl/expressions.h"
#include "backends/emitters/ispl/text.h"

#include <optional>

namespace lowerc::backends {

/// Environment's evolution, which makes every transition's assignments.
///
/// One line for each step reads best, but ISPL has no conditional values, so a step needs a line for each combination
/// of the cases of its assignments. Where that is too many, lines are written for each variable instead, under ISPL's
/// single-assignment semantics.
class IsplEvolution {
public:
  IsplEvolution(const FlatModel& flat, const IsplNames& names);

  bool isSingleAssignment() const { return !byStep_; }
  void write(IsplText& text) const;

private:
  struct Line {
    ir::Expr condition;
    std::vector<std::string> assignments;
  };
  using Lines = std::vector<Line>;

  /// The assignment's cases, each with no assignment if it changes nothing.
  Lines casesOf(ir::Id variable, const ir::Expr& value) const;
  std::optional<Lines> linesOf(const Transition& transition) const;
  std::string statement(const Line& line, ir::Id transition) const;

  const FlatModel& flat_;
  const IsplNames& names_;
  IsplExpressions expressions_;
  std::optional<std::vector<Lines>> byStep_;
};

/// A comment that says where a rule comes from.
std::string sourceComment(const ir::Rule& rule);

} // namespace lowerc::backends

#pragma once

#include "backends/emitters/ispl/names.h"

#include <string>
#include <utility>
#include <vector>

namespace lowerc::backends {

/// Writes flat expressions in ISPL, which has no bare conditions, no conditional values, no remainder and no large
/// numbers.
class IsplExpressions {
public:
  /// `prefix` goes before the names of variables, which are all Environment's; `anchor` is one that can be read.
  IsplExpressions(const Grounding& grounding, const IsplNames& names, std::string prefix, std::string anchor)
      : grounding_(grounding), names_(names), prefix_(std::move(prefix)), anchor_(std::move(anchor)) {}

  std::string condition(const ir::Expr& expr) const { return plain(simplified(expr), false); }
  /// In brackets if it is a disjunction.
  std::string conjunct(const ir::Expr& expr) const { return plain(simplified(expr), true); }
  /// The same condition with `variable = constant` as its only comparison.
  ir::Expr withEqualitiesOnly(const ir::Expr& expr) const;

  /// Splits a value into plain terms, each with the condition under which it applies.
  std::vector<std::pair<ir::Expr, ir::Expr>> cases(const ir::Expr& value) const;
  std::string term(const ir::Expr& expr) const;

private:
  using Cases = std::vector<std::pair<ir::Expr, ir::Expr>>;

  /// Shannon's expansion: `expr` for each value of a variable or input, with the condition that it has that value.
  Cases expand(const ir::Expr& expr, const ir::Expr& variable) const;
  /// Cases in which the first thing that ISPL lacks is gone; nothing if it lacks nothing here.
  Cases split(const ir::Expr& expr) const;
  /// That the action of the input's chooser gives it the value.
  std::string choice(const ir::Expr& input, const ir::Value& value) const;
  std::string operand(const ir::Expr& expr) const;
  ir::Expr simplified(const ir::Expr& expr) const;
  std::string plain(const ir::Expr& expr, bool bracketDisjunction) const;

  const Grounding& grounding_;
  const IsplNames& names_;
  std::string prefix_;
  std::string anchor_;
};

/// The first such node in the order of a visit.
std::optional<ir::Expr> firstWith(const ir::Expr& expr, ir::Op op);

} // namespace lowerc::backends

#pragma once

#include "backends/ispl/names.h"

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace lowerc::backends {

/// Writes flat expressions in ISPL, which has no bare conditions, no conditional values and no remainder.
class IsplExpressions {
public:
  /// `variableName` qualifies names as the block at hand needs; `anchor` is any variable that the block can read.
  IsplExpressions(const Grounding& grounding, const IsplNames& names, std::function<std::string(ir::Id)> variableName,
                  std::string anchor)
      : grounding_(grounding), names_(names), variableName_(std::move(variableName)), anchor_(std::move(anchor)) {}

  std::string condition(const ir::Expr& expr) const;
  /// In brackets if it is a disjunction.
  std::string conjunct(const ir::Expr& expr) const;
  /// The same condition with `variable = constant` as its only comparison.
  ir::Expr withEqualitiesOnly(const ir::Expr& expr) const;

  /// Splits a value into plain terms, each with the condition under which it applies.
  std::vector<std::pair<ir::Expr, ir::Expr>> cases(const ir::Expr& value) const;
  std::string term(const ir::Expr& expr) const;

private:
  std::string operand(const ir::Expr& expr) const;
  ir::Expr simplified(const ir::Expr& expr) const;
  std::string plain(const ir::Expr& expr, bool bracketDisjunction) const;

  const Grounding& grounding_;
  const IsplNames& names_;
  std::function<std::string(ir::Id)> variableName_;
  std::string anchor_;
};

} // namespace lowerc::backends

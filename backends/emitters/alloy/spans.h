// How large each whole number can be in a run of the machine's length, so that Alloy's arithmetic cannot wrap.
#pragma once

#include "backends/emitters/alloy/machine.h"
#include "ir/analysis/integers.h"

#include <limits>

namespace lowerc::backends::alloy {

/// May be too wide, never too narrow. Only small ones are computed with, and those a double holds exactly.
using Span = ir::Interval<double>;
inline constexpr Span anyNumber{-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};

/// Whether Alloy can enumerate it.
bool isSmall(const Span& span);

class Spans {
public:
  explicit Spans(const Machine& machine);

  /// A rule's parameter counts as within what the rule's conditions allow.
  Span of(const ir::Expr& term) const;

private:
  Span ofArithmetic(const ir::Expr& term) const;
  void narrowParameters(const Action& action);
  void narrow(const ir::Expr& variable, ir::Op op, const ir::Expr& limit);

  const Machine& machine_;
  std::vector<Span> fields_;
  std::map<ir::Id, Span> parameters_;
  mutable std::map<ir::Id, double> populations_;
};

} // namespace lowerc::backends::alloy

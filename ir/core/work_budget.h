#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/expr.h"

#include <cstdint>
#include <functional>
#include <utility>

namespace lowerc::ir {

/// Work is counted, not timed, so that no result depends on the machine. A unit takes a few nanoseconds and keeps at
/// most about a byte, so a budget bounds memory too.
using Work = std::uint64_t;

namespace cost {
/// To read or evaluate one part of an expression.
inline constexpr Work read = 4;
/// To put one item into a set, a map or a sorted list.
inline constexpr Work insert = 20;
/// To make one part of an expression, or another small object.
inline constexpr Work make = 40;
} // namespace cost

/// Whoever catches this goes on without the optimisation or reduction that has thrown it.
class OutOfWork : public Error {
public:
  OutOfWork() : Error(code::limit, {}, "an optional analysis has spent its budget") {}
};

/// The work that an optional analysis may do. It is for one thread.
class WorkBudget {
public:
  /// Is asked for a higher limit whenever the work so far has passed the last. Any other answer is final.
  using Renewal = std::function<Work(Work used)>;

  explicit WorkBudget(Work limit, Renewal renewal = nullptr) : limit_(limit), renewal_(std::move(renewal)) {}

  Work used() const { return used_; }
  Work left() const { return isSpent() ? 0 : limit_ - used_; }
  bool isSpent() const { return used_ > limit_; }

  /// For an analysis that asks `isSpent` wherever it can stop with a sound result.
  void charge(Work work) {
    used_ += work;
    if (isSpent() && renewal_) {
      limit_ = renewal_(used_);
      if (isSpent()) {
        renewal_ = nullptr;
      }
    }
  }

  /// For an analysis that is of no use unless it ends. Throws `OutOfWork`.
  void spend(Work work) {
    charge(work);
    if (isSpent()) {
      throw OutOfWork();
    }
  }
  void spendOn(const Expr& expr, Work perPart) { spend(expr.size() * perPart); }

private:
  Work used_ = 0;
  Work limit_;
  Renewal renewal_;
};

} // namespace lowerc::ir

#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/marks.h"

#include <stdexcept>

namespace lowerc::backends {

/// Why work has ended without an answer.
struct Stop {
  /// In the order of how much they tell the user.
  enum class Cause {
    Work,        ///< It has used its share, and may get more.
    Unsupported, ///< It does not take the model or the query.
    Incomplete,  ///< Its method has no answer, or has outgrown a size of its own.
    Bound,       ///< It has found nothing within `bound`.
    Memory,
    Time,
    Interruption,
  };

  Cause cause = Cause::Incomplete;
  /// A clause for reports; empty if nothing has stopped.
  std::string reason;
  ir::Bound bound;

  static Stop byTime() { return {Cause::Time, "the time limit was reached"}; }
  static Stop byMemoryLimit() { return {Cause::Memory, "the memory limit was reached"}; }
  static Stop byLackOfMemory() { return {Cause::Memory, "memory ran out"}; }
  static Stop byUser() { return {Cause::Interruption, "the work was interrupted"}; }
  static Stop at(const ir::Bound& bound) { return {Cause::Bound, bound.reason, bound}; }
  static Stop by(Cause cause, const ir::Diagnostic& why) {
    return {cause, (why.place ? "at " + why.place.str() + ", " : "") + why.message};
  }

  bool empty() const { return reason.empty(); }
  /// Whether it comes from outside: from the user, or from a limit on time or memory.
  bool isLimit() const { return cause >= Cause::Memory; }
  /// The same with a longer reason.
  Stop operator+(const std::string& more) const { return {cause, reason + more, bound}; }
};

/// Ends the work of an engine.
class OutOfBudget : public std::runtime_error {
public:
  explicit OutOfBudget(const Stop& stop) : std::runtime_error(stop.reason), cause_(stop.cause) {}
  /// For a size that the engine cannot go beyond.
  explicit OutOfBudget(const std::string& reason) : std::runtime_error(reason) {}

  Stop stop() const { return {cause_, what()}; }

private:
  Stop::Cause cause_ = Stop::Cause::Incomplete;
};

} // namespace lowerc::backends

// Where a model says that it differs from its source.
#pragma once

#include <compare>
#include <string>

namespace lowerc::ir {

/// That a rule or parameter may allow more than the source does. An empty one says that it is exact.
struct Approximation {
  enum class Kind {
    Any,
    /// All that is added is a return to a caller that a pass has forgotten, which moves no state that is stuck. It has
    /// no text form, since a proof rests on it.
    Return,
  };

  Approximation() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Approximation(const char* why) : reason(why) {}
  Approximation(std::string why, std::string remedy = "") : reason(std::move(why)), advice(std::move(remedy)) {}
  // NOLINTEND(google-explicit-constructor)

  std::string reason;
  /// What the user can do where it leaves a verdict unknown; may be empty.
  std::string advice;
  Kind kind = Kind::Any;

  bool empty() const { return reason.empty(); }
  /// The same with a longer reason.
  Approximation operator+(const std::string& more) const { return {reason + more, advice}; }
  auto operator<=>(const Approximation& other) const = default;
};

/// That the source can go on where the model stops.
struct Bound {
  /// A whole clause for reports; empty where there is no bound.
  std::string reason;
  /// The name under `--bound` that raises it, if any does, and its present value.
  std::string option;
  int value = 0;

  /// One whose clause ends by naming the option.
  static Bound raisedBy(const std::string& option, int value, const std::string& what) {
    return {what + "; raise --bound " + option + ", which is " + std::to_string(value), option, value};
  }
  bool operator==(const Bound& other) const = default;
};

} // namespace lowerc::ir

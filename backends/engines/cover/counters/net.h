// A model as a Petri net with transfers, resets and upper bounds in guards. A counter is a place, and a finite cell has
// a place for each value.
#pragma once

#include "backends/common/answer.h"

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace lowerc::backends::counters {

using Count = std::int64_t;
/// More than any number.
inline constexpr Count omega = std::numeric_limits<Count>::max();

struct Tokens {
  ir::Id place = ir::none;
  Count count = 0;
  auto operator<=>(const Tokens& other) const = default;
};

/// Sorted by place. A place that is not listed has zero.
using Vector = std::vector<Tokens>;

/// The markings between two bounds. A place that `high` does not list has no upper bound.
struct Box {
  Vector low;
  Vector high;
};

/// `place' = sources + constant`, where the sources have positive weights. A reset has none.
struct Transfer {
  ir::Id place = ir::none;
  Vector sources;
  Count constant = 0;
};

/// Leaves no place negative if its guard holds.
struct Transition {
  Box guard;
  /// What is added to the places that no transfer sets.
  Vector shifts;
  /// Sorted by place.
  std::vector<Transfer> transfers;
  /// Has no rule if the transition only picks the value that a finite cell started with.
  ir::Step step;
  ir::Place origin;
};

/// The markings from `least` to `most`, which may have `omega`.
struct Start {
  Vector least;
  Vector most;
};

struct NetPlace {
  std::string name;
  ir::Cell cell;
  /// For a finite cell, the value that a token here stands for.
  std::optional<ir::Value> value;
};

struct Net {
  std::vector<NetPlace> places;
  std::vector<Transition> transitions;
  std::vector<Start> starts;
  std::vector<Box> targets;
};

/// The net has exactly the runs of the model. Throws an `ir::Error` for a model that is outside the fragment, and
/// `OutOfBudget` for one that is too large.
Net translateToNet(const ir::Model& model, const ir::Expr& target, const Resources& resources);

/// The sum and the product of finite counts. They throw `OutOfBudget` rather than overflow.
Count plus(Count left, Count right);
Count times(Count left, Count right);

/// Null if the place is not listed.
const Tokens* entryOf(const Vector& vector, ir::Id place);
Count countAt(const Vector& vector, ir::Id place);
/// Lists the place, even with a count of zero.
void setCount(Vector& vector, ir::Id place, Count count);
/// `left + factor * right`, without zeros.
Vector combined(const Vector& left, Count factor, const Vector& right);
/// Makes `vector` at least `least` in every place.
void raiseTo(Vector& vector, const Vector& least);
Count weightedSum(const Vector& weights, const Vector& marking);
bool isAtMost(const Vector& smaller, const Vector& larger);
/// Whether `marking` exceeds none of a box's upper bounds.
bool respects(const Vector& marking, const Vector& high);
const Transfer* transferTo(const Transition& transition, ir::Id place);

/// Adds to `parts` boxes that together are the part of `box` in which the weighted sum is at least, or at most,
/// `bound`. They throw `OutOfBudget` if there are too many.
void addWithSumAtLeast(Box box, const Vector& weights, Count bound, std::vector<Box>& parts);
void addWithSumAtMost(Box box, const Vector& weights, Count bound, std::vector<Box>& parts);

} // namespace lowerc::backends::counters

// A usage, with its names resolved.
#pragma once

#include "ir/core/model.h"

#include <string>
#include <vector>

namespace lowerc::usage {

struct Argument {
  /// The `nu` that binds it; otherwise it is the named resource `resource`.
  ir::Id binder = ir::none;
  ir::Id resource = ir::none;
};

struct Term {
  enum class Kind { Empty, Event, Sequence, Choice, Nu, Mu, Again, Framing };

  Kind kind = Kind::Empty;
  /// Of the event, the bound name or the policy.
  std::string name;
  ir::Place place;
  std::vector<Argument> arguments;
  std::vector<ir::Id> parts;
  /// For `Again`, a use of a recursion variable: its `mu`.
  ir::Id binder = ir::none;
  /// The terms within it are those from the next one up to before this.
  ir::Id end = ir::none;
};

struct Usage {
  /// In the order of the text, the whole first. Terms refer to one another by position.
  std::vector<Term> terms;
  std::vector<std::string> resources;
};

/// Throws a located `ir::Error`, also where `new(n)` is not the first event on a fresh name.
Usage readUsage(const ir::Source& source);
void requireCreations(const Usage& usage);

} // namespace lowerc::usage

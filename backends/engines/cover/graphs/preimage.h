#pragma once

#include "backends/common/answer.h"
#include "backends/engines/cover/graphs/pattern.h"
#include "backends/engines/cover/graphs/rewrites.h"

namespace lowerc::backends::graphs {

/// States from which one step leads into a pattern.
struct Predecessor {
  Pattern pattern;
  /// An object among its arguments is given as a node of the pattern.
  ir::Step step;
};

using StartValues = std::vector<std::pair<ir::Cell, ir::Value>>;

/// The questions that a backward search asks of a model. Where a guard speaks of all objects, answers allow too much.
class Preimages {
public:
  Preimages(const Schema& schema, const Resources& resources)
      : schema_(schema), resources_(resources), rewrites_(rewritesOf(schema)) {}

  const Schema& schema() const { return schema_; }
  const Resources& resources() const { return resources_; }
  /// Together they have every state in which the condition holds of some objects, which are the arguments.
  std::vector<Predecessor> patternsFor(const ir::Expr& condition, const std::vector<ir::Parameter>& objects = {}) const;
  /// Together with the pattern itself, they have every state with a step into it.
  std::vector<Predecessor> of(const Pattern& pattern) const;
  /// The arbitrary fields of an initial state that fits the pattern; nothing if there is none.
  std::optional<StartValues> startIn(const Pattern& pattern) const;

private:
  bool bearsOn(const Rewrite& rewrite, const Pattern& pattern) const;

  const Schema& schema_;
  const Resources& resources_;
  std::vector<Rewrite> rewrites_;
};

} // namespace lowerc::backends::graphs

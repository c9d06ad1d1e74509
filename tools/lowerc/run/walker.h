// The steps that a model offers in a state, in the source's terms, for runs that someone else steers.
#pragma once

#include "tools/lowerc/traces/source_trace.h"

namespace lowerc::driver {

struct Position {
  ir::State state;
  /// It knows what the objects are called.
  std::shared_ptr<TraceWriter> writer;
};

/// One step of the model.
struct Advance {
  ir::Id rule = ir::none;
  /// Empty for one that is only machinery.
  std::vector<SourceStep> shown;
  Position to;
};

class Walker {
public:
  explicit Walker(const ir::Model& model) : model_(model), interpreter_(model) {}

  const ir::Model& model() const { return model_; }
  Position at(const ir::State& initial) const;
  /// Those that can perhaps fire, rules that mark a bound included.
  std::vector<ir::Id> rulesAt(const Position& from) const;
  /// At most `most`. A parameter that `wishes` names has that value, and if it cannot, there is none.
  std::vector<Advance> advances(const Position& from, ir::Id rule, const NamedValues& wishes, std::size_t most) const;
  /// Machinery that is the only thing which its objects can do.
  std::optional<Advance> forcedAdvance(const Position& from) const;
  std::optional<ir::Value> valueOf(const Shown& shown, const ir::Sort& sort, const Position& where) const;
  /// The whole of a run that is made of these.
  SourceTrace traceOf(const ir::State& initial, const std::vector<Advance>& steps) const;

private:
  const ir::Model& model_;
  ir::Interpreter interpreter_;
};

} // namespace lowerc::driver

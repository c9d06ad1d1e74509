// Replays an engine's runs on the reference interpreter, in the model as written.
#pragma once

#include "backends/common/answer.h"
#include "ir/analysis/fresh_names.h"
#include "ir/analysis/relevance.h"
#include "ir/semantics/replay.h"
#include "passes/common/pass.h"
#include "tools/lowerc/traces/source_trace.h"

namespace lowerc::driver {

/// An approximation, and where a run has met it.
struct Obstacle {
  ir::Approximation approximation;
  /// Both, in a clause.
  std::string text;
};

/// Each `require` throws an `internal-error`, since an engine or a pass has failed.
class Evidence {
public:
  Evidence(const ir::Model& original, const passes::Transformed& transformed)
      : original_(original), transformed_(transformed), relevance_(original) {}

  /// A run of the model as written that rests on nothing approximate, if the lifted trace is one. With a query, it
  /// may pass approximations that have no bearing on that.
  std::optional<ir::Run> realRun(const ir::Trace& lifted, const ir::Query* query = nullptr) const;
  /// The same for the answer's trace. With `mustClose`, its loop is repeated until the whole state comes back.
  std::optional<ir::Run> counterexample(const ir::Query& query, const backends::Answer& answer, bool mustClose) const;
  /// The same for a trace that ends in a violation. It may pass approximations that have no bearing on it.
  std::optional<ir::Run> offendingRun(const ir::Trace& lifted, const ir::Monitor& monitor,
                                      const ir::Monitor::Edge& edge) const;
  /// The positions of the query's goals that none of the answer's runs passes. A monitor that seeks a state is one
  /// goal. With `mayBeSpurious`, a run that rests on an approximate value does not count. Throws an `ir::Error` if data
  /// outgrows exact arithmetic on the way.
  std::vector<std::size_t> goalsWithoutWitness(const ir::Query& query, const backends::Answer& answer,
                                               bool mayBeSpurious) const;
  bool isExact(const ir::Trace& lifted) const;
  /// Whether a trace of the transformed model takes an approximate rule.
  bool isApproximate(const ir::Trace& trace) const;
  /// The approximation that the trace, or else the answer's search, has met.
  Obstacle obstacleIn(const std::optional<ir::Trace>& trace, const backends::Answer& answer) const;

  /// That a trace which is not approximate replays, and shows what it should.
  void requireReplay(const ir::Query& query, const ir::Trace& trace, const passes::Aim& aim,
                     const std::function<bool(const ir::Run&)>& showsIt = nullptr) const;
  /// The same for a counterexample of which the interpreter is not certain that it is one. `hasAllRuns` is whether the
  /// engine has seen them all.
  void requireRefutation(const ir::Query& query, const backends::Answer& answer, const ir::Trace& trace,
                         bool hasAllRuns) const;

private:
  /// Nothing if the model as written cannot follow the trace, or no approximate value decides a step of it.
  std::optional<Obstacle> decisiveValueIn(const ir::Trace& trace) const;

  const ir::Model& original_;
  const passes::Transformed& transformed_;
  ir::Relevance relevance_;
};

[[noreturn]] void rejectEvidence(const ir::Query& query, const std::string& defect);

// Runs that are too long to keep every state of.

/// A fresh name that no field holds can never matter again, and each step would pay for it.
void dropLostNames(const ir::Model& model, const ir::FreshNames& fresh, ir::State& state);

/// Whether `replayViolation` should take the trace, rather than the plain replay.
bool isLongViolation(const ir::Model& model, const ir::Query& query, const ir::Trace& trace);

/// Replays the trace on the reference interpreter, one state at a time. Nothing unless it ends in a violation.
std::optional<SourceTrace> replayViolation(const ir::Model& model, const ir::Query& query, const ir::Trace& trace);

} // namespace lowerc::driver

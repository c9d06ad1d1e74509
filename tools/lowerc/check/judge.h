#pragma once

#include "ir/analysis/relevance.h"
#include "passes/common/pass.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// Decides what an engine's answers about a transformed model prove about the model as written.
class Judge {
public:
  enum class Runs {
    All,  ///< The transformed model has every real run up to its bounds, and more where an approximate rule fires.
    Some, ///< It has only real runs, but perhaps not all.
  };

  Judge(const ir::Model& original, const passes::Transformed& transformed, Runs runs)
      : original_(original), transformed_(transformed), relevance_(original), runs_(runs) {}

  /// Throws an `internal-error` if the reference interpreter contradicts the answer's runs.
  Result judge(ir::Id id, const backends::Answer& answer) const;

private:
  bool provesHolds(const ir::Query& query) const;
  bool provesViolation(const ir::Query& query) const;
  /// A run of the model as written that rests on nothing approximate, if the lifted trace is one. With a query, it
  /// may pass approximations that have no bearing on that.
  std::optional<ir::Run> realRun(const ir::Trace& lifted, const ir::Query* query = nullptr) const;
  /// The same for the answer's trace. With `mustClose`, its loop is repeated until the whole state comes back.
  std::optional<ir::Run> counterexample(const ir::Query& query, const backends::Answer& answer, bool mustClose) const;
  /// The same for a trace that ends in a violation. It may pass approximations that have no bearing on it.
  std::optional<ir::Run> offendingRun(const ir::Trace& lifted, const ir::Monitor& monitor,
                                      const ir::Monitor::Edge& edge) const;
  bool isExact(const ir::Trace& lifted) const;
  /// Whether a trace of the transformed model takes an approximate rule.
  bool isApproximate(const ir::Trace& trace) const;
  /// Throws an `internal-error` if a trace that is not approximate does not replay, or does not show what it should.
  void requireReplay(const ir::Query& query, const ir::Trace& trace, const passes::Aim& aim,
                     const std::function<bool(const ir::Run&)>& showsIt = nullptr) const;
  /// The same for a counterexample, of which the interpreter is not certain that it is one.
  void requireRefutation(const ir::Query& query, const backends::Answer& answer, const ir::Trace& trace) const;
  bool needsWitnesses(const ir::Query& query) const;
  std::string doubt(const backends::Answer& answer) const;
  /// The approximation that the trace, or else the search, has met.
  /// With its place. Empty if the model as written cannot follow the trace, or no guess decides a step of it.
  std::string decisiveGuessIn(const ir::Trace& trace) const;
  std::string approximationIn(const std::optional<ir::Trace>& trace, const backends::Answer& answer) const;
  std::vector<Result::Unreached> unreached(const ir::Query& query, const backends::Answer& answer) const;
  std::vector<Result::Unreached> describeGoals(const ir::Query& query, const std::vector<std::size_t>& positions) const;
  Result judgeReachedGoals(const ir::Query& query, const backends::Answer& answer) const;
  Result judgeFindings(const ir::Query& query, const backends::Answer& answer) const;
  Result judgeLongRun(const ir::Query& query, const backends::Answer& answer, const ir::Trace& lifted) const;
  void addEvidence(const ir::Query& query, const backends::Answer& answer, const std::optional<ir::Run>& run,
                   Result& result) const;

  const ir::Model& original_;
  const passes::Transformed& transformed_;
  ir::Relevance relevance_;
  Runs runs_;
};

/// The result for a property of which nothing is refuted, in a model whose rule `bound` can fire.
Result boundedResult(const std::string& property, const ir::Rule& bound);

/// The result for a property that a pass or an engine cannot take.
Result refusedResult(const std::string& property, const ir::Diagnostic& refusal);

} // namespace lowerc::driver

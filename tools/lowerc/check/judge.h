#pragma once

#include "tools/lowerc/check/conclude.h"
#include "tools/lowerc/check/evidence.h"

namespace lowerc::driver {

/// Turns an engine's answer about a transformed model into a result for the model as written. It gathers the grounds,
/// has `conclude` give the verdict, and puts the runs into the source's terms.
class Judge {
public:
  Judge(const ir::Model& original, const passes::Transformed& transformed)
      : original_(original), transformed_(transformed), evidence_(original, transformed) {}

  /// Throws an `internal-error` if the reference interpreter contradicts the answer's runs.
  Result judge(ir::Id id, const backends::Answer& answer, bool isClearWithinBounds = false) const;

private:
  /// All but the replay.
  Grounds groundsOf(const ir::Query& query, const backends::Answer& answer) const;
  /// With the verdict and, if that leaves the query open, the reason.
  Result resultOf(const ir::Query& query, const backends::Answer& answer, const Grounds& grounds) const;
  Result judgeFindings(const ir::Query& query, const backends::Answer& answer, Grounds grounds) const;
  Result judgeLongRun(const ir::Query& query, const backends::Answer& answer, const ir::Trace& trace,
                      Grounds grounds) const;
  Result judgeReachedGoals(const ir::Query& query, const backends::Answer& answer, const Grounds& grounds) const;
  std::vector<Result::Unreached> describeGoals(const ir::Query& query, const std::vector<std::size_t>& positions) const;
  void addRuns(const ir::Query& query, const backends::Answer& answer, const std::optional<ir::Run>& run, bool isExact,
               Result& result) const;

  const ir::Model& original_;
  const passes::Transformed& transformed_;
  Evidence evidence_;
};

/// The result for a property on which work has stopped.
Result stoppedResult(const std::string& property, const backends::Stop& stop);

} // namespace lowerc::driver

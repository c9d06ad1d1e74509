#pragma once

#include "passes/pass.h"
#include "passes/relevance.h"
#include "tools/lowerc/report.h"

namespace lowerc::driver {

/// Decides what an engine's answers about a transformed model prove about the model as written.
class Judge {
public:
  enum class Runs {
    All,  ///< The transformed model has every real run, and more where an approximate rule fires.
    Some, ///< It has only real runs, but perhaps not all.
  };

  Judge(const ir::Model& original, const passes::Transformed& transformed, Runs runs)
      : original_(original), transformed_(transformed), relevance_(original), runs_(runs) {}

  Result judge(ir::Id query, const backends::Answer& answer) const;

private:
  bool provesHolds(const ir::Query& query) const;
  bool provesViolation(const ir::Query& query) const;
  /// A run of the model as written that rests on nothing approximate, if the trace is one.
  std::optional<ir::Run> realRun(const ir::Trace& trace) const;
  std::string doubt(const backends::Answer& answer) const;
  void addUnreached(const ir::Query& query, const backends::Answer& answer, Result& result) const;

  const ir::Model& original_;
  const passes::Transformed& transformed_;
  passes::Relevance relevance_;
  Runs runs_;
};

} // namespace lowerc::driver

#pragma once

#include "backends/engines/explicit/engine.h"
#include "ir/core/diagnostics.h"
#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

struct EngineAnswer {
  backends::Answer answer;
  std::string engine;
  /// Why that engine was picked, where it was not the first choice.
  std::string why;

  /// Says in the result where it has come from.
  Result sign(Result result) const;
};

struct EngineReport {
  /// One for each query of the model.
  std::vector<EngineAnswer> answers;
  std::optional<backends::Statistics> statistics;
};

/// The model with only these queries. Its monitors keep their positions, by which traces name them.
ir::Model asking(ir::Model model, const std::vector<ir::Id>& queries);

/// Answers the queries of a finite model with the engine that the options name, or with the one that suits each.
EngineReport runEngines(const ir::Model& model, const Options& options, bool countStates, ir::Warnings& warnings);

backends::ExplicitOptions explicitOptions(const Options& options, bool countStates);

/// Answers the queries of a finite model that may have calls.
EngineReport runBpa(const ir::Model& model, const Options& options, const std::string& why);

/// The states that `auto` lets the explicit engine store before it tries another.
inline constexpr std::uint64_t quickStates = 200'000;

} // namespace lowerc::driver

// Runs the engines for finite models: one alone, or all in turns.
#pragma once

#include "backends/common/engine.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

struct EngineAnswer {
  backends::Answer answer;
  std::string engine;
  /// Why that engine was picked, where it was not the first choice.
  std::string why;
  /// Of all engines that have had a turn at the query.
  std::vector<Result::Attempt> turns;

  /// Says in the result where it has come from.
  Result attribute(Result result) const;
};

struct EngineReport {
  /// One for each query of the model.
  std::vector<EngineAnswer> answers;
  std::optional<backends::Statistics> statistics;
  /// Of the last search that could give up.
  bool hasGivenUp = false;
};

/// Is told an answer, by the query's position, before work that may use up the time that is left.
using OnEarlyAnswer = std::function<void(ir::Id, EngineAnswer)>;

/// What the engines are to work on.
struct EngineTask {
  const ir::Model& model;
  backends::Settings settings;
  ir::Warnings& warnings;
  /// May be null.
  OnEarlyAnswer onEarlyAnswer;
};

EngineReport runAlone(const backends::Engine& engine, const EngineTask& task);
EngineReport runPortfolio(const EngineTask& task);

/// The states that `auto` lets the explicit engine store before it tries another.
inline constexpr ir::Work quickStates = 200'000;

} // namespace lowerc::driver

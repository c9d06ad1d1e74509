// One row of the plan, and what it works on.
#pragma once

#include "ir/analysis/population.h"
#include "tools/lowerc/check/ledger.h"
#include "tools/lowerc/check/pipeline.h"
#include "tools/lowerc/check/portfolio.h"

namespace lowerc::driver {

/// What the search of a finite model has answered to a query. Later attempts start from it.
struct FiniteAnswer {
  std::shared_ptr<const Prepared> prepared;
  /// Of the query, in that model.
  ir::Id index = ir::none;
  EngineAnswer found;
  /// Nothing if they were not counted.
  std::optional<std::uint64_t> states;
};

/// What the attempts so far tell later ones about a query, besides its result.
struct Hints {
  /// Whether a finite search is to follow although the query is no longer open.
  bool needsFiniteSearch = false;
  /// Null if the passes have refused the query, or have not been asked.
  std::shared_ptr<const FiniteAnswer> finite;
  bool hasMetSolver = false;
  bool hasSampledAll = false;
  bool mayHaveProof = true;
  bool mayHaveRun = true;
};

/// The state of one check of one model.
struct Checking {
  const ir::Model& model;
  const Options& options;
  const Pipeline& pipeline;
  ir::Warnings& warnings;
  Ledger ledger;
  std::vector<Hints> hints{model.queries.size()};
  /// Of the largest finite search.
  std::optional<backends::Statistics> statistics;
  /// If so, the last resorts get less work too.
  bool hasSolverGivenUp = false;
  bool hasCalls = ir::structureOf(model).contains(ir::Feature::Calls);
  bool hasPopulation = !ir::Population(model).classes.empty();
};

struct Attempt {
  using Queries = std::vector<ir::Id>;

  /// For `--explain`.
  const char* purpose;
  /// It is made if all of these hold, for the queries that it `takes`.
  std::vector<bool (*)(const Checking&)> when;
  bool (*takes)(const Checking&, ir::Id);
  /// Nothing for the engines of finite models, in turns or as `--engine` says.
  std::optional<backends::Engine> engine;
  ir::Work mostWork = backends::unlimited;
  /// The fragment is that of the engine, unless further passes are to follow.
  Preparation preparation;
  Ledger::Rank rank = Ledger::Rank::Supplementary;
  /// Why the engine is picked, for reports.
  const char* why = "";
  /// Null for `solveAndJudge`.
  void (*run)(Checking&, const Attempt&, const Queries&) = nullptr;
};

/// What an attempt has found out about some queries, before that is judged.
struct Solved {
  std::shared_ptr<const Prepared> prepared;
  /// For each of `prepared->queries`.
  EngineReport report;
  /// The other queries, and what has kept each from the engine.
  std::map<ir::Id, backends::Stop> refused;
};

/// Without an engine of its own or on the command line, an attempt starts with the explicit one.
backends::Engine firstEngineOf(const Attempt& attempt, const Options& options);
/// Runs the attempt's passes and engine on these queries of `model`. It changes nothing in `checking`, unless the
/// attempt is a main one, whose early answers and warnings it passes on.
Solved solve(Checking& checking, const Attempt& attempt, const ir::Model& model, const Attempt::Queries& queries);
/// For `--explain`, notes in the ledger what was tried for a result.
void explain(Checking& checking, const Attempt& attempt, ir::Id query, const Result& result, const EngineAnswer& found,
             const std::vector<std::string>& passes);
/// The same, and adds the result.
void record(Checking& checking, const Attempt& attempt, ir::Id query, Result result, const EngineAnswer& found,
            const std::vector<std::string>& passes);
/// Judges the answers, and records the results.
void judgeAll(Checking& checking, const Attempt& attempt, const Solved& solved);
/// The usual way to make an attempt: both, for as many queries at a time as the engine takes.
void solveAndJudge(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries);

} // namespace lowerc::driver

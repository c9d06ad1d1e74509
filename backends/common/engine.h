// What every engine is given, and gives back.
#pragma once

#include "backends/common/answer.h"
#include "ir/analysis/fragment.h"
#include "ir/core/diagnostics.h"
#include "ir/core/work_budget.h"

namespace lowerc::backends {

inline constexpr ir::Work unlimited = std::numeric_limits<ir::Work>::max();

/// An engine reads those that apply to it. They go to other ranks as bytes.
struct Settings {
  Resources resources;
  /// In the engine's own unit. It is counted rather than timed, so that no result depends on the machine.
  ir::Work mostWork = unlimited;
  /// Explore every state even when all answers are known, and count the model's own, without its monitors'.
  bool countsStates = false;
  /// Leave out interleavings and symmetric states, for the queries that allow it.
  bool reduces = false;
  /// Whether a path that does not replay refines the analysis, rather than end it.
  bool refines = true;
  /// Whether a formula that holds comes with the strategies that it claims.
  bool showsStrategies = false;
  bool wantsCertificate = false;
  /// The most steps of a run that a solver looks for.
  int history = 12;
  /// The most objects on a simple path of a pattern.
  int longestPath = 8;
  /// If not null, a long search tells it what is settled, by the query's name, while other queries are still open.
  const std::function<void(const std::string&, const Answer&)>* onEarlyAnswer = nullptr;
  /// If not null, it is asked now and then, with the work done so far, whether to go on.
  const std::function<bool(ir::Work)>* goesOn = nullptr;
};

struct Solution {
  /// One for each query of the model.
  std::vector<Answer> answers;
  /// Nothing unless states were counted.
  std::optional<Statistics> statistics;
  /// Whether a search has ended for the sake of `mostWork`, or of a smaller share that the engine has allowed itself.
  bool hasGivenUp = false;
};

struct Engine {
  const char* name;
  /// Its method, for the manual.
  const char* summary;
  ir::Fragment accepts;
  /// It gets only what it accepts. It calls `checkBudget` often, and gives a run for each violation and goal.
  /// Where its search leaves out runs, it sets `Answer::isPartial`.
  Solution (*run)(const ir::Model&, const Settings&, ir::Warnings&);
  /// Whether it sets `approximateRule` and `boundRule` of its answers. Otherwise each such rule counts as having fired.
  bool tracksMarkedRules = false;
  /// Whether it gains from the passes that optimise. Otherwise it sees every step of the source.
  bool takesOptimised = false;
  /// How many queries may share the passes, where each adds something that the others must carry.
  std::size_t mostQueries = SIZE_MAX;
};

/// Why the engine does not take what the query observes; empty if it does. No pass changes that.
Stop refusalOf(const Engine& engine, const ir::Model& model, const ir::Query& query);
/// Runs the engine on what it accepts. Each other query, and each that it leaves open, has a stop.
Solution solve(const Engine& engine, const ir::Model& model, const Settings& settings, ir::Warnings& warnings);

/// Does the work, and returns what has ended it early, if anything has. An internal error passes through.
Stop stopOf(const std::function<void()>& work);

/// The model with only these queries. Its monitors keep their positions, by which traces name them.
ir::Model withQueries(ir::Model model, const std::vector<ir::Id>& queries);

} // namespace lowerc::backends

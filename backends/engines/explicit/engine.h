#pragma once

#include "backends/common/answer.h"
#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

#include <functional>
#include <vector>

namespace lowerc::backends {

/// Takes the name of a query, an answer to it, and the name of the engine.
using OnEarlyAnswer = std::function<void(const std::string&, const Answer&, const std::string&)>;

struct ExplicitOptions {
  Resources resources;
  /// Explore every state even when all answers are known, and count the model's own, without its monitors'.
  bool countStates = false;
  /// A search gives up soon after it has stored this many.
  std::uint64_t mostStates = std::numeric_limits<std::uint64_t>::max();
  /// Leave out interleavings and symmetric states, for the queries that allow it.
  bool reduces = false;
  /// If not null, a long search tells it what is settled while other queries are still open.
  const OnEarlyAnswer* onEarlyAnswer = nullptr;
};

struct ExplicitReport {
  /// One for each query of the model.
  std::vector<Answer> answers;
  Statistics statistics;
  /// Whether a search has given up for the sake of `mostStates`.
  bool hasGivenUp = false;
};

/// What the query uses that enumeration does not take, in words; empty if there is nothing.
std::string obstacleToEnumeration(const ir::Model& model, const ir::Query& query);

/// Answers the queries of a finite model by enumerating its states. What it cannot take is unknown, with the reason.
ExplicitReport checkExplicitly(const ir::Model& model, const ExplicitOptions& options, ir::Warnings& warnings);

/// On a rank other than the leader: takes a share of the leader's searches, until it is dismissed.
void serveExplorations(Cluster& cluster);

/// Whether it is certain that no approximate rule can fire, and no bound be reached.
bool isExactWhereReached(const ir::Model& model, const ExplicitOptions& options);

/// Whether the assumptions certainly cut every run short, the endless ones too.
bool excludesEveryRun(const ir::Model& model, const ExplicitOptions& options);

} // namespace lowerc::backends

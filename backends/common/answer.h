// What an engine is given and gives back. An answer is about the model that the engine saw; the driver decides what
// it means for the source.
#pragma once

#include "backends/common/resources.h"
#include "ir/semantics/state.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace llvm::json {
class Object;
} // namespace llvm::json

namespace lowerc::backends {

enum class Resolution { Proved, Refuted, Stopped };

/// A run whose end `agents` cannot tell from the end of the run before it.
struct IndistinguishableRun {
  std::vector<ir::Id> agents;
  ir::Trace trace;
};

/// A run that ends by taking this edge of a monitor that lists violations.
struct Finding {
  ir::Id edge;
  ir::Trace trace;
};

/// What a group does to make a formula true. For each decision of an agent, the first row that fits applies.
struct Strategy {
  /// Names with their values.
  using Terms = std::vector<std::pair<std::string, std::string>>;
  struct Row {
    std::string agent;
    std::string move;
    Terms when;
  };

  std::string formula;
  std::vector<Row> rows;
  /// False if there are too many rows to list.
  bool isWhole = true;
};

struct Answer {
  /// The largest graph of a dataflow analysis, and the feasibility constraints that it needed.
  struct Dataflow {
    std::size_t nodes = 0;
    std::size_t edges = 0;
    std::vector<std::string> constraints;
  };

  Resolution resolution = Resolution::Stopped;
  Stop stop;
  /// Whether the search has left out runs of the model, so that only those which it gives count.
  bool isPartial = false;
  std::optional<ir::Trace> trace;
  /// If a run is too long to replay, so that only its beginning is given: how many of that run's steps have events.
  std::optional<std::uint64_t> fullLength;
  std::vector<IndistinguishableRun> indistinguishable;
  /// For a formula that holds: a run that it says there is, and the strategies that it says there are.
  std::optional<ir::Trace> witness;
  std::vector<Strategy> strategies;
  /// For a monitor that lists violations: one for each edge and each rule that can make it match, the shortest first.
  std::vector<Finding> findings;
  /// Whether the search ended before it could tell that there are no further sites.
  bool mayHaveMore = false;
  /// For goals: the position of each that no state of the search satisfies.
  std::vector<std::size_t> unreached;
  /// For the same: runs that together pass every goal that was reached. They may be
  /// missing where a complete search has shown some goal to be out of reach.
  std::vector<ir::Trace> goalRuns;
  /// An approximate rule that fired during the search, or `none`.
  ir::Id approximateRule = ir::none;
  /// A rule that marks a bound which was reached, or `none`.
  ir::Id boundRule = ir::none;
  std::optional<Dataflow> dataflow;
  /// How the engine has gone about it, in a phrase for reports; may be empty.
  std::string method;
  /// For what is proved, if a certificate is asked for and the engine writes them.
  std::shared_ptr<const llvm::json::Object> certificate;
  /// False if the engine has seen that no invariant would prove the query, or that no search of real runs could add
  /// anything.
  bool mayHaveProof = true;
  bool mayHaveRun = true;

  bool isStopped() const { return resolution == Resolution::Stopped; }

  /// Makes this a violation if there are findings.
  void setFindings(std::vector<Finding> all) {
    const auto isShorter = [](const Finding& left, const Finding& right) {
      return left.trace.steps.size() < right.trace.steps.size();
    };
    findings = std::move(all);
    std::stable_sort(findings.begin(), findings.end(), isShorter);
    if (!findings.empty()) {
      resolution = Resolution::Refuted;
      trace = findings.front().trace;
    }
  }
};

/// Gives the stop to each of these queries that has neither a resolution nor a stop.
inline void leaveOpen(std::vector<Answer>& answers, const std::vector<ir::Id>& queries, const Stop& stop) {
  for (const ir::Id query : queries) {
    if (Answer& answer = answers[query]; answer.isStopped() && answer.stop.empty()) {
      answer.stop = stop;
    }
  }
}

struct Statistics {
  /// The largest value stands for any number beyond it too.
  std::uint64_t states = 0;
  /// Nothing if states were handled as sets.
  std::optional<std::uint64_t> transitions;
  /// Whether every reachable state was explored.
  bool complete = false;
  /// The number of states, if they were handled as sets.
  std::string digits;
  /// How many states each process has stored, if they were shared out.
  std::vector<std::uint64_t> statesPerRank;

  std::string exactStates() const { return digits.empty() ? std::to_string(states) : digits; }
};

} // namespace lowerc::backends

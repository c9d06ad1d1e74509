#pragma once

#include "backends/common/answer.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "passes/common/statistics.h"
#include "tools/lowerc/traces/event_site.h"
#include "tools/lowerc/traces/source_trace.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace llvm::json {
class Object;
} // namespace llvm::json

namespace lowerc::driver {

enum class Verdict { Holds, Violated, Bounded, Unknown };

/// Why a finding does not count towards the exit status.
struct Acceptance {
  enum class By { Skip, Comment, Baseline };

  By by = By::Skip;
  /// What the comment gives.
  std::string reason;
};

struct Mark {
  /// Empty where there is nothing to find fault with.
  std::string fingerprint;
  std::optional<Acceptance> acceptance;
};

/// What is known about one property of the model as written.
struct Result {
  struct IndistinguishableRun {
    std::vector<std::string> agents;
    SourceTrace trace;
  };
  struct Unreached {
    std::string what;
    ir::Place place;
    std::string path;
    /// Its element of the outline, and then those around it.
    std::vector<ir::Id> lineage;
    /// The faults that it lies behind.
    std::vector<EventSite> causes;
    Mark mark;
    /// Among the goals of its query.
    std::size_t position = 0;

    ir::Id element() const { return lineage.empty() ? ir::none : lineage.front(); }
  };
  struct Conflict {
    std::string goal;
    std::vector<ControlLocation> constraints;
    /// False if there were too many smaller sets to try, and it is known only that none of these can be left out.
    bool isSmallest = true;
  };
  /// A site that violates the property.
  struct Finding {
    EventSite violation;
    std::optional<EventSite> cause;
    SourceTrace trace;
    Mark mark;

    /// The cause, unless that is only the raising of the violation's own fault; else null.
    const EventSite* otherCause() const { return cause && !cause->isSameFault(violation) ? &*cause : nullptr; }
    std::string inWords() const {
      return violation.inWords() + (otherCause() != nullptr ? ", after " + otherCause()->inWords() : "");
    }
  };
  /// A site that only an approximation reaches.
  struct Unconfirmed {
    EventSite violation;
    std::string reason;
    ir::Approximation approximation;
    Mark mark;
  };

  /// One turn of an engine, or another step towards the verdict, for `--explain`.
  struct Attempt {
    std::string purpose;
    std::vector<std::string> passes;
    std::string engine;
    backends::Resolution resolution = backends::Resolution::Stopped;
    backends::Stop stop;
    /// What that shows of the model as written, unless a later turn has taken its place; and why it shows no more.
    std::optional<Verdict> verdict;
    std::string reason;
  };

  std::string property;
  Verdict verdict = Verdict::Unknown;
  std::string engine = "explicit";
  /// Why that engine was picked, where it was not the first choice.
  std::string whyEngine;
  std::optional<backends::Answer::Dataflow> dataflow;
  /// Why it is unknown or bounded.
  std::string reason;
  /// The same for programs: what has stopped the work, the bound that was reached, and the approximation in the way.
  backends::Stop::Cause cause = backends::Stop::Cause::Incomplete;
  ir::Bound bound;
  ir::Approximation approximation;
  std::optional<SourceTrace> trace;
  std::vector<IndistinguishableRun> indistinguishable;
  /// For a formula that holds: a run that it says there is, and the strategies that it says there are.
  std::optional<SourceTrace> witness;
  std::vector<backends::Strategy> strategies;
  /// The goals that were not reached. With `violated`, they are proved to be out of reach.
  std::vector<Unreached> unreached;
  /// The shortest first; its trace is also `trace`.
  std::vector<Finding> findings;
  std::vector<Unconfirmed> unconfirmed;
  /// Whether sites may lie beyond a bound, or in states that were not explored.
  bool mayHaveMore = false;
  /// The model's file, where several are checked.
  std::string model;
  /// Where they are asked for: each goal that is reached, and a run to it.
  std::vector<std::pair<std::string, SourceTrace>> witnesses;
  /// A smallest set of the model's constraints that keeps a goal out of reach.
  std::optional<Conflict> conflict;
  /// How the cover or smt engine has gone about it, and the proof that cover has written.
  std::string method;
  std::shared_ptr<const llvm::json::Object> proof;
  /// Where the property is declared.
  ir::Place place;
  /// For `bounded` and `unknown`: what to try next.
  std::string advice;
  Mark mark;
  /// Only with `--explain`.
  std::vector<Attempt> attempts;

  bool isDecided() const { return verdict == Verdict::Holds || verdict == Verdict::Violated; }
  bool isAtLimit() const { return backends::Stop{cause}.isLimit(); }
  void setStop(const backends::Stop& stop) {
    reason = stop.reason;
    cause = stop.cause;
    bound = stop.bound;
  }
};

/// What a report keeps of a model that could be read.
struct Subject {
  std::string name;
  /// The first place in each of its files.
  std::vector<ir::Place> files;
  /// In DOT, if a page is to be made.
  std::string picture;

  /// Where its source begins, if it has any.
  ir::Place home() const { return files.empty() ? ir::Place() : files.front(); }
};

/// It is a note, since a diagnostic would be one more finding of the same cause.
inline constexpr const char* deadCodeWarning =
    "Warning: the properties that hold say nothing about the code that never "
    "runs. Check again once its cause is mended.";

struct Report {
  std::vector<Result> results;
  std::vector<ir::Diagnostic> diagnostics;
  /// What the model takes for granted.
  std::vector<std::string> notes;
  std::optional<backends::Statistics> statistics;
  /// Where they are asked for.
  std::optional<std::vector<passes::PassStatistics>> passes;
  /// A translation.
  std::optional<std::string> output;
  /// Where several models are checked: their files and, for a contract, those that respect it.
  std::vector<std::string> models;
  std::optional<std::vector<std::string>> matches;
  /// By `Result::model`.
  std::map<std::string, Subject> subjects;
  /// Empty, or one for each diagnostic.
  std::vector<Mark> diagnosticMarks;
  /// Whether the states that `statistics` counts are only those that optimisation has left.
  bool isOptimised = false;
  /// Whether some input could not be read, or left nothing to check.
  bool hasBadInput = false;
  /// Whether a limit has ended some of the work.
  bool isCutShort = false;

  bool hasErrors() const {
    const auto isError = [](const ir::Diagnostic& each) { return each.severity == ir::Severity::Error; };
    return llvm::any_of(diagnostics, isError);
  }
  Mark markOf(std::size_t diagnostic) const {
    return diagnostic < diagnosticMarks.size() ? diagnosticMarks[diagnostic] : Mark();
  }
};

inline const char* wordFor(Verdict verdict) {
  return std::array{"holds", "violated", "bounded", "unknown"}.at(static_cast<std::size_t>(verdict));
}

inline const char* wordFor(backends::Resolution resolution) {
  return std::array{"proved", "refuted", "stopped"}.at(static_cast<std::size_t>(resolution));
}

inline const char* wordFor(backends::Stop::Cause cause) {
  return std::array{"work", "unsupported", "incomplete", "bound", "memory", "time", "interruption"}.at(
      static_cast<std::size_t>(cause));
}

inline const char* wordFor(ir::Severity severity) {
  return severity == ir::Severity::Error ? "error" : "warning";
}

inline const char* wordFor(Acceptance::By by) {
  return by == Acceptance::By::Skip ? "skip" : by == Acceptance::By::Comment ? "comment" : "baseline";
}

/// The states that each rank has stored, in digits.
inline std::vector<std::string> sharesOf(const backends::Statistics& statistics) {
  return ir::mapToVector(statistics.statesPerRank, [](std::uint64_t share) { return std::to_string(share); });
}

} // namespace lowerc::driver

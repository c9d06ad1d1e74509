#include "tools/lowerc/check/ledger.h"

#include "tools/lowerc/check/conclude.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

void mergeFindings(Result& known, Result further) {
  std::set<std::string> seen;
  for (const Result::Finding& finding : known.findings) {
    seen.insert(keyOf(finding.violation, finding.cause));
  }
  for (Result::Finding& finding : further.findings) {
    if (!seen.contains(keyOf(finding.violation, finding.cause))) {
      known.findings.push_back(std::move(finding));
    }
  }
  if (!known.isDecided()) {
    known.verdict = further.verdict;
    known.engine = further.engine;
    known.setStop({});
  }
  if (!further.mayHaveMore) {
    known.unconfirmed = std::move(further.unconfirmed);
    known.mayHaveMore = false;
  }
  tidyFindings(known);
}

/// A goal is reached if either search has a real run to it.
void mergeGoals(Result& known, Result further) {
  if (known.unreached.empty()) {
    known.unreached = std::move(further.unreached);
    return;
  }
  std::erase_if(known.unreached, [&](const Result::Unreached& goal) {
    return llvm::none_of(further.unreached,
                         [&](const Result::Unreached& other) { return other.position == goal.position; });
  });
  if (known.unreached.empty()) {
    const Grounds allReached{.claim = Claim::Possibility,
                             .resolution = backends::Resolution::Proved,
                             .dropped = Grounds::Dropped::Runs,
                             .replay = Grounds::Replay::Decisive};
    known = {known.property, conclude(allReached), further.engine, further.whyEngine};
  }
}

/// Keeps `known` unless the other says more: a decided verdict more than `bounded`, and that more than `unknown`.
void merge(Result& known, Result further) {
  if (!further.findings.empty()) {
    mergeFindings(known, std::move(further));
  } else if (further.verdict != Verdict::Unknown && !known.isDecided()) {
    known = std::move(further);
  } else if (further.verdict == Verdict::Unknown && known.verdict == Verdict::Unknown && !further.unreached.empty()) {
    mergeGoals(known, std::move(further));
  }
}

} // namespace

Ledger::Ledger(const Model& model, OnResult onResult) : model_(model), onResult_(std::move(onResult)) {
  for (const Query& query : model.queries) {
    entries_.push_back({{.property = query.name, .mayHaveMore = true}});
  }
}

void Ledger::add(Id query, Result further, Rank rank) {
  Entry& entry = entries_[query];
  const bool wasDecided = entry.known.isDecided();
  if (wasDecided && further.isDecided() && entry.known.verdict != further.verdict) {
    throw Error(code::internal, model_.queries[query].origin.place,
                "for " + inQuotes(further.property) + ", the " + entry.known.engine + " engine has found " +
                    inQuotes(wordFor(entry.known.verdict)) + ", and the " + further.engine + " engine " +
                    inQuotes(wordFor(further.verdict)));
  }
  if (rank == Rank::Leading && !further.isDecided() && further.cause != backends::Stop::Cause::Unsupported) {
    entry.leading = further;
  }
  if (rank == Rank::Supplementary) {
    merge(entry.known, std::move(further));
  } else {
    Result earlier = std::exchange(entry.known, std::move(further));
    // An undecided result of a leading attempt is kept in `leading`, and must not stop the attempts after this one.
    if (wasDecided || !entry.leading) {
      merge(entry.known, std::move(earlier));
    }
  }
  if (!wasDecided && entry.known.isDecided()) {
    publish(query, false);
  }
}

void Ledger::close(Id query) {
  publish(query, true);
}

Result Ledger::resultOf(Id query) const {
  const Entry& entry = entries_[query];
  Result result = entry.leading && !entry.known.isDecided() ? *entry.leading : entry.known;
  result.place = model_.queries[query].origin.place;
  result.attempts = entry.attempts;
  return result;
}

void Ledger::publish(Id query, bool isClosed) const {
  // A decided result has been published already.
  if (!onResult_ || model_.queries[query].isProbe || (isClosed && entries_[query].known.isDecided())) {
    return;
  }
  Result result = resultOf(query);
  result.mayHaveMore = result.mayHaveMore || !result.findings.empty();
  onResult_(query, std::move(result));
}

std::string keyOf(const EventSite& violation, const std::optional<EventSite>& cause) {
  return violation.key() + "\n" + (cause ? cause->key() : "");
}

void tidyFindings(Result& result) {
  std::stable_sort(result.findings.begin(), result.findings.end(), [](const auto& left, const auto& right) {
    return left.trace.steps.size() < right.trace.steps.size();
  });
  std::set<std::string> seen;
  for (const Result::Finding& finding : result.findings) {
    seen.insert(finding.violation.key());
  }
  std::erase_if(result.unconfirmed,
                [&](const Result::Unconfirmed& each) { return !seen.insert(each.violation.key()).second; });
  if (!result.findings.empty()) {
    result.trace = result.findings.front().trace;
  }
}

} // namespace lowerc::driver

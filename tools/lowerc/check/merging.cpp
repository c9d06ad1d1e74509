#include "tools/lowerc/check/merging.h"

#include <algorithm>
#include <set>

namespace lowerc::driver {

using backends::Verdict;

namespace {

void absorbFindings(Result& known, Result further) {
  std::set<std::string> seen;
  for (const Result::Finding& finding : known.findings) {
    seen.insert(keyOf(finding.violation, finding.cause));
  }
  known.engine = known.findings.empty() ? further.engine : known.engine;
  for (Result::Finding& finding : further.findings) {
    if (!seen.contains(keyOf(finding.violation, finding.cause))) {
      known.findings.push_back(std::move(finding));
    }
  }
  if (!further.mayHaveMore) {
    known.unconfirmed = std::move(further.unconfirmed);
    known.mayHaveMore = false;
  }
  tidyFindings(known);
}

/// A goal is reached if either search has reached it.
void absorbGoals(Result& known, Result further) {
  if (known.unreached.empty()) {
    known.unreached = std::move(further.unreached);
    return;
  }
  std::erase_if(known.unreached, [&](const Result::Unreached& goal) {
    const auto isIt = [&](const Result::Unreached& other) { return other.what == goal.what; };
    return std::none_of(further.unreached.begin(), further.unreached.end(), isIt);
  });
  if (known.unreached.empty()) {
    known = {known.property, Verdict::Holds, further.engine, further.whyEngine};
  }
}

} // namespace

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
    result.verdict = Verdict::Violated;
    result.reason.clear();
    result.trace = result.findings.front().trace;
  }
}

void absorb(Result& known, Result further) {
  if (!further.findings.empty()) {
    absorbFindings(known, std::move(further));
  } else if (further.verdict != Verdict::Unknown && known.verdict != Verdict::Violated) {
    known = std::move(further);
  } else if (further.verdict == Verdict::Unknown && !further.unreached.empty()) {
    absorbGoals(known, std::move(further));
  }
}

} // namespace lowerc::driver

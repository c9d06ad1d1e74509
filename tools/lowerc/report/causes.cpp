#include "tools/lowerc/report/causes.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lowerc::driver {

using Finding = Result::Finding;
using Unreached = Result::Unreached;

namespace {

bool mayStandFor(const Mark& cause, const Mark& consequence) {
  return !cause.acceptance || consequence.acceptance;
}

std::vector<const Finding*> findingsOf(const std::vector<const Result*>& results) {
  std::vector<const Finding*> findings;
  for (const Result* result : results) {
    llvm::append_range(findings, llvm::make_pointer_range(result->findings));
  }
  return findings;
}

const Finding* findCause(const Finding& finding, const std::vector<const Finding*>& all) {
  if (!finding.cause) {
    return nullptr;
  }
  const Finding* best = nullptr;
  for (const Finding* other : all) {
    const bool isPeer =
        other->violation.event == finding.violation.event && other->violation.isSameFault(finding.violation);
    // One place may raise one fault for several reasons.
    const bool isBetter = best == nullptr || other->violation.arguments == finding.cause->arguments;
    const bool isIt = other->violation.isSameFault(*finding.cause) || other->violation.exitsBy(*finding.cause);
    if (isIt && !isPeer && isBetter && mayStandFor(other->mark, finding.mark)) {
      best = other;
    }
  }
  return best;
}

/// Whether one handler leaves the same request open in both, whichever fault has led to it.
bool sharesHandler(const Finding& one, const Finding& other) {
  return one.cause && other.cause && one.cause->handler && one.cause->handler.str() == other.cause->handler.str() &&
         one.violation.key() == other.violation.key();
}

const Finding* firstWithSameHandler(const Finding& finding, const std::vector<const Finding*>& all) {
  for (const Finding* other : all) {
    if (sharesHandler(*other, finding) && mayStandFor(other->mark, finding.mark)) {
      return other;
    }
  }
  return nullptr;
}

/// The finding that reports a fault which the goal lies behind or, failing that, something that follows from one.
const Finding* findCause(const Unreached& goal, const std::vector<const Finding*>& all) {
  const Finding* second = nullptr;
  for (const EventSite& cause : goal.causes) {
    for (const Finding* finding : all) {
      if (!mayStandFor(finding->mark, goal.mark)) {
        continue;
      }
      if (finding->violation.isAbout(cause)) {
        return finding;
      }
      if (second == nullptr && finding->cause && finding->cause->isAbout(cause)) {
        second = finding;
      }
    }
  }
  return second;
}

} // namespace

Causes::Causes(const std::vector<Result>& results) {
  std::map<std::string, std::vector<const Result*>> byModel;
  for (const Result& result : results) {
    byModel[result.model].push_back(&result);
  }
  for (const std::vector<const Result*>& own : llvm::make_second_range(byModel)) {
    linkFindings(own);
    const std::vector<const Finding*> findings = findingsOf(own);
    for (const Result* result : own) {
      nestGoals(*result);
      linkGoals(*result, findings);
    }
  }
}

void Causes::linkFindings(const std::vector<const Result*>& results) {
  const std::vector<const Finding*> all = findingsOf(results);
  std::map<const Mark*, const Finding*> byMark;
  for (const Finding* finding : all) {
    byMark.emplace(&finding->mark, finding);
    const Finding* cause = findCause(*finding, all);
    if (cause == nullptr) {
      cause = firstWithSameHandler(*finding, all);
    }
    // A cause that led back to the finding would leave both unshown.
    if (cause != nullptr && &rootOf(cause->mark) != &finding->mark) {
      causes_.emplace(&finding->mark, &cause->mark);
    }
  }
  for (const Result* result : results) {
    for (const Finding& finding : result->findings) {
      const auto& [violation, cause, trace, mark] = finding;
      const Finding& root = *byMark.at(&rootOf(mark));
      if (&root == &finding) {
        continue;
      }
      if (cause && sharesHandler(root, finding)) {
        consequences_[&root.mark].push_back(
            {result, &mark, "also after " + cause->inWords(), cause->place, cause->path});
      } else {
        consequences_[&root.mark].push_back({result, &mark, violation.inWords(), violation.place, violation.path,
                                             ir::none, violation.isSameFault(root.violation)});
      }
    }
  }
}

void Causes::nestGoals(const Result& result) {
  std::map<ir::Id, const Mark*> byElement;
  for (const Unreached& goal : result.unreached) {
    byElement.emplace(goal.element(), &goal.mark);
  }
  for (const Unreached& goal : result.unreached) {
    for (const ir::Id around : llvm::reverse(goal.lineage)) {
      const auto outer = byElement.find(around);
      if (around != goal.element() && outer != byElement.end() && mayStandFor(*outer->second, goal.mark)) {
        causes_.emplace(&goal.mark, outer->second);
        ++innerGoals_[outer->second];
        break;
      }
    }
  }
}

void Causes::linkGoals(const Result& result, const std::vector<const Finding*>& findings) {
  // Where no finding reports a fault, the first goal behind it stands for the others.
  std::map<std::pair<std::string, bool>, const Mark*> firstBehind;
  for (const Unreached& goal : result.unreached) {
    if (goal.causes.empty() || isConsequence(goal.mark)) {
      continue;
    }
    const Finding* finding = findCause(goal, findings);
    const std::pair key(goal.causes.front().key(), goal.mark.acceptance.has_value());
    const Mark* root = finding != nullptr ? &rootOf(finding->mark) : firstBehind.emplace(key, &goal.mark).first->second;
    if (root != &goal.mark) {
      causes_.emplace(&goal.mark, root);
      consequences_[root].push_back(
          {&result, &goal.mark, "in no run: " + inWords(goal), goal.place, goal.path, goal.element()});
    }
  }
}

bool Causes::isConsequence(const Result& result) const {
  const auto follows = [&](const auto& site) { return this->isConsequence(site.mark); };
  return (!result.findings.empty() || !result.unreached.empty()) && llvm::all_of(result.findings, follows) &&
         llvm::all_of(result.unreached, follows);
}

std::vector<Consequence> Causes::consequencesOf(const Mark& root) const {
  std::vector<Consequence> found = ir::lookupOr(consequences_, &root, {});
  std::stable_partition(found.begin(), found.end(), std::mem_fn(&Consequence::isEscape));
  return found;
}

std::string Causes::inWords(const Unreached& goal) const {
  const auto inner = innerGoals_.find(&goal.mark);
  return goal.what + (inner != innerGoals_.end() ? ", nor the " + std::to_string(inner->second) + " within it" : "");
}

} // namespace lowerc::driver

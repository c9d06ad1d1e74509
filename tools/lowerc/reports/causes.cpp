#include "tools/lowerc/reports/causes.h"

#include <algorithm>

namespace lowerc::driver {

using Finding = Result::Finding;

Causes::Causes(const std::vector<Result>& results) {
  for (const Result& result : results) {
    for (const Finding& finding : result.findings) {
      all_.emplace_back(&result, &finding);
    }
  }
  for (const auto& [result, finding] : all_) {
    // A cause that led back to the finding would leave both unshown.
    if (const Finding* cause = findCause(*finding); cause != nullptr && rootOf(cause) != finding) {
      causes_.emplace(finding, cause);
    }
  }
}

std::vector<Causes::Entry> Causes::consequencesOf(const Finding& root) const {
  std::vector<Entry> found = all_;
  std::erase_if(found, [&](const Entry& each) { return each.second == &root || rootOf(each.second) != &root; });
  std::stable_partition(found.begin(), found.end(),
                        [&](const Entry& each) { return each.second->offence.isSameFault(root.offence); });
  return found;
}

const Finding* Causes::rootOf(const Finding* finding) const {
  return causes_.contains(finding) ? rootOf(causes_.at(finding)) : finding;
}

const Finding* Causes::findCause(const Finding& finding) const {
  if (!finding.cause) {
    return nullptr;
  }
  const Finding* best = nullptr;
  for (const auto& [result, other] : all_) {
    const bool isPeer = other->offence.event == finding.offence.event && other->offence.isSameFault(finding.offence);
    // One place may raise one fault for several reasons.
    const bool isBetter = best == nullptr || other->offence.arguments == finding.cause->arguments;
    if (other->offence.isSameFault(*finding.cause) && !isPeer && isBetter) {
      best = other;
    }
  }
  return best;
}

} // namespace lowerc::driver

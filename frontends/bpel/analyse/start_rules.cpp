#include "frontends/bpel/analyse/static_rules.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using Kind = Activity::Kind;

namespace {

bool isStart(const Activity& activity) {
  return (activity.kind == Kind::Receive && activity.exchange.createsInstance) ||
         (activity.kind == Kind::Pick && !activity.branches.empty() && activity.branches[0].exchange.createsInstance);
}

bool isContainer(const Activity& activity) {
  return activity.kind == Kind::Scope || activity.kind == Kind::Flow || activity.kind == Kind::Sequence;
}

/// Reports what can run before a start activity has. Returns whether the activity cannot end before that.
bool checkInitial(const Activity& activity, Findings& findings) {
  if (isStart(activity) || !activity.targets.empty()) {
    return true;
  }
  if (!isContainer(activity)) {
    if (activity.kind != Kind::Empty && activity.word != "extensionActivity") {
      findings.flaw("SA00056", activity.place, "this activity can run before the instance has been created");
    }
    return activity.holdsStartActivity;
  }
  bool waits = false;
  for (const std::unique_ptr<Activity>& child : activity.children) {
    waits = (waits && activity.kind == Kind::Sequence) || checkInitial(*child, findings) || waits;
  }
  return waits;
}

void checkSharedSets(const std::vector<std::pair<const Activity*, const Exchange*>>& starts, Findings& findings) {
  std::map<const CorrelationSet*, std::size_t> uses;
  for (const auto& [activity, exchange] : starts) {
    for (const Correlation& correlation : exchange->received.correlations) {
      ++uses[correlation.set];
    }
  }
  const auto isCommon = [&](const auto& entry) { return entry.second >= starts.size(); };
  if (!uses.empty() && llvm::none_of(uses, isCommon)) {
    findings.flaw("SA00057", starts.back().first->place, "several start activities must share a correlation set");
  }
  for (const auto& [activity, exchange] : starts) {
    for (const Correlation& correlation : exchange->received.correlations) {
      if (uses[correlation.set] >= starts.size() && correlation.initiate != Correlation::Initiate::Join) {
        findings.flaw("SA00057", correlation.place, "a set that start activities share needs initiate=\"join\"");
      }
    }
  }
}

} // namespace

void checkStartActivities(const Process& process, Findings& findings) {
  std::vector<std::pair<const Activity*, const Exchange*>> starts;
  forEachActivity(*process.root, [&](const Activity& activity) {
    if (!isStart(activity)) {
      return;
    }
    if (activity.kind == Kind::Receive) {
      starts.emplace_back(&activity, &activity.exchange);
    }
    for (const Branch& branch : activity.branches) {
      if (branch.kind == "onAlarm") {
        findings.flaw("SA00062", branch.place, "a <pick> that creates the instance cannot have an alarm");
      } else {
        starts.emplace_back(&activity, &branch.exchange);
      }
    }
  });
  if (starts.empty() && !process.dialect.isAbstract) {
    findings.flaw("SA00015", process.root->place, "no activity creates an instance, so the process starts at once");
  }
  if (!starts.empty()) {
    checkInitial(*process.root, findings);
  }
  if (!starts.empty() && starts.front().first != starts.back().first) {
    checkSharedSets(starts, findings);
  }
}

} // namespace lowerc::bpel

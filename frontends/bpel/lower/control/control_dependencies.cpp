// The control dependencies that links make. In WS-BPEL 2.0, dead-path elimination keeps them (section 11.6.2), and
// default compensation reverses them (section 12.5.2).
#include "frontends/bpel/lower/control/links.h"

#include <llvm/ADT/SetVector.h>

namespace lowerc::bpel {
namespace {

/// Whether the activity around it can give it up without regard to its links.
bool canBeGivenUp(const Activity& activity) {
  const Activity& parent = *activity.parent;
  return parent.kind == Activity::Kind::If || parent.kind == Activity::Kind::Pick ||
         (parent.isScope() && !parent.branches.empty());
}

void addLinksIntoEarlierSteps(const Activity& step, std::vector<const Link*>& links) {
  for (const std::unique_ptr<Activity>& earlier : step.parent->children) {
    if (earlier.get() == &step) {
      return;
    }
    llvm::append_range(links, earlier->entering);
  }
}

/// The outermost activity around `source`, and within `flow`, that can be skipped as a whole; or null.
const Activity* skippableAround(const Activity& source, const Activity& flow) {
  const Activity* outermost = nullptr;
  for (const Activity* outer = &source; outer != &flow; outer = outer->parent) {
    if (canBeGivenUp(*outer) || (!outer->targets.empty() && outer->suppressesJoinFailure)) {
      outermost = outer;
    }
  }
  return outermost;
}

/// The links into the activity, and into what precedes it within `outermost`, or within the process if that is null.
std::vector<const Link*> linksBefore(const Activity& activity, const Activity* outermost) {
  std::vector<const Link*> links = activity.entering;
  for (const Activity* inner = &activity; inner != outermost && inner->parent != nullptr; inner = inner->parent) {
    if (inner->parent->kind == Activity::Kind::Sequence) {
      addLinksIntoEarlierSteps(*inner, links);
    }
    llvm::append_range(links, inner->parent->targets);
  }
  return links;
}

/// Those of the links before `source` whose targets can be skipped along with it.
std::vector<const Link*> linksSkippedWith(const Activity& source, const Activity& flow) {
  const Activity* skippable = skippableAround(source, flow);
  if (skippable == nullptr) {
    return {};
  }
  std::vector<const Link*> links = linksBefore(source, skippable);
  if (!canBeGivenUp(*skippable)) {
    // Its join condition has waited for these.
    std::erase_if(links, [&](const Link* link) { return link->target == skippable; });
  }
  return links;
}

} // namespace

std::vector<const Link*> linksAwaitedIfDead(const Link& link) {
  llvm::SetVector<const Link*> awaited;
  awaited.insert(&link);
  for (std::size_t next = 0; next < awaited.size(); ++next) {
    const Link& current = *awaited[next];
    const Activity& flow = encloses(link.flow, current.flow) ? *link.flow : *current.flow;
    const std::vector<const Link*> before = linksSkippedWith(*current.source, flow);
    awaited.insert(before.begin(), before.end());
  }
  return {awaited.begin() + 1, awaited.end()};
}

bool canBeOvertaken(const Activity& scope) {
  return scope.leaving.size() > scope.sources.size();
}

std::set<const Activity*> overtakenScopes(const Activity& scope) {
  std::set<const Activity*> overtaken;
  const std::vector<const Link*> nearest = linksBefore(scope, nullptr);
  llvm::SetVector<const Link*> links(nearest.begin(), nearest.end());
  for (std::size_t next = 0; next < links.size(); ++next) {
    const Link& link = *links[next];
    for (const Activity* outer = link.source->parent; !encloses(outer, &scope); outer = outer->parent) {
      if (outer->isScope()) {
        overtaken.insert(outer);
      }
    }
    const std::vector<const Link*> before = linksBefore(*link.source, nullptr);
    links.insert(before.begin(), before.end());
  }
  return overtaken;
}

} // namespace lowerc::bpel

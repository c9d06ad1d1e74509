#include "frontends/bpel/analyse/static_rules.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using ir::inQuotes;
using Kind = Activity::Kind;

namespace {

/// A directed graph whose edges may stand for links.
template <class Vertex>
class LinkGraph {
public:
  void add(const Vertex& from, const Vertex& to, const Link* link = nullptr) {
    const int source = idOf(from);
    const int target = idOf(to);
    edges_[source].emplace_back(target, link);
  }

  /// A link on some cycle, or null. The search keeps its own stack, since a sequence may be very long.
  const Link* linkOnCycle() const {
    enum class Mark { New, Open, Done };
    std::vector<Mark> marks(edges_.size(), Mark::New);
    for (std::size_t root = 0; root < edges_.size(); ++root) {
      std::vector<std::pair<int, std::size_t>> path = {{root, 0}};
      while (marks[root] != Mark::Done) {
        const auto [vertex, next] = path.back();
        marks[vertex] = next == edges_[vertex].size() ? Mark::Done : Mark::Open;
        if (marks[vertex] == Mark::Done) {
          path.pop_back();
          continue;
        }
        const int target = edges_[vertex][path.back().second++].first;
        if (marks[target] == Mark::Open) {
          return lastLinkOn(path);
        }
        if (marks[target] == Mark::New) {
          path.emplace_back(target, 0);
        }
      }
    }
    return nullptr;
  }

private:
  const Link* lastLinkOn(const std::vector<std::pair<int, std::size_t>>& path) const {
    const Link* last = nullptr;
    for (const auto& [vertex, next] : path) {
      if (const Link* link = edges_[vertex][next - 1].second) {
        last = link;
      }
    }
    return last;
  }

  int idOf(const Vertex& vertex) {
    const auto [entry, isNew] = ids_.try_emplace(vertex, static_cast<int>(ids_.size()));
    edges_.resize(ids_.size());
    return entry->second;
  }

  std::map<Vertex, int> ids_;
  std::vector<std::vector<std::pair<int, const Link*>>> edges_;
};

bool repeats(const Activity& inner) {
  const Kind kind = inner.parent->kind;
  return kind == Kind::While || kind == Kind::RepeatUntil || kind == Kind::ForEach || kind == Kind::Extension ||
         inner.role == Role::EventHandler || inner.role == Role::CompensationHandler;
}

void checkBoundaries(const Link& link, Findings& findings) {
  for (const Activity* end : {link.source, link.target}) {
    for (const Activity* inner = end; inner != link.flow; inner = inner->parent) {
      if (repeats(*inner)) {
        findings.fatal("SA00070", end->place,
                       "the link " + inQuotes(link.name) +
                           " crosses the boundary of a loop, an event handler or a compensation handler");
      } else if (inner->role != Role::Body && encloses(inner->parent, link.target)) {
        findings.fatal("SA00071", end->place,
                       "the link " + inQuotes(link.name) +
                           " may only lead out of a fault or termination handler and its scope");
      }
    }
  }
}

/// Each activity is two vertices: its start and its end.
void checkControlCycles(const Process& process, const std::vector<const Link*>& links, Findings& findings) {
  LinkGraph<std::pair<const Activity*, bool>> graph;
  forEachActivity(*process.root, [&](const Activity& activity) {
    graph.add({&activity, false}, {&activity, true});
    forEachChild(activity, [&](const Activity& child) {
      graph.add({&activity, false}, {&child, false});
      graph.add({&child, true}, {&activity, true});
    });
    if (activity.kind == Kind::Sequence) {
      for (const auto& [earlier, later] : llvm::zip(activity.children, llvm::drop_begin(activity.children))) {
        graph.add({earlier.get(), true}, {later.get(), false});
      }
    }
  });
  for (const Link* link : links) {
    graph.add({link->source, true}, {link->target, false}, link);
  }
  if (const Link* link = graph.linkOnCycle()) {
    findings.flaw("SA00072", link->place, "the target of the link " + inQuotes(link->name) + " precedes its source");
  }
}

/// The outermost scope around `end` that does not hold the link's other end, or else `end` itself.
const Activity* peerOf(const Activity* end, const Link& link) {
  const Activity* other = end == link.source ? link.target : link.source;
  const Activity* peer = end;
  for (const Activity* outer = end; !encloses(outer, other); outer = outer->parent) {
    if (outer->isScope()) {
      peer = outer;
    }
  }
  return peer;
}

void checkPeerCycles(const std::vector<const Link*>& links, Findings& findings) {
  LinkGraph<const Activity*> graph;
  for (const Link* link : links) {
    if (!encloses(link->source, link->target) && !encloses(link->target, link->source)) {
      graph.add(peerOf(link->source, *link), peerOf(link->target, *link), link);
    }
  }
  if (const Link* link = graph.linkOnCycle()) {
    findings.flaw("SA00082", link->place, "the link " + inQuotes(link->name) + " makes scopes depend on each other");
  }
}

} // namespace

void checkLinks(const Process& process, Findings& findings) {
  std::vector<const Link*> whole;
  std::set<std::pair<const Activity*, const Activity*>> joined;
  for (const Link& link : process.links) {
    if (link.source == nullptr || link.target == nullptr) {
      findings.fatal("SA00066", link.place,
                     "the link " + inQuotes(link.name) + " has no " + (link.source == nullptr ? "source" : "target"));
      continue;
    }
    whole.push_back(&link);
    checkBoundaries(link, findings);
    if (!joined.emplace(link.source, link.target).second) {
      findings.flaw("SA00067", link.place, "another link joins the same two activities as " + inQuotes(link.name));
    }
  }
  if (!whole.empty()) {
    checkControlCycles(process, whole, findings);
    checkPeerCycles(whole, findings);
  }
}

} // namespace lowerc::bpel

#include "backends/engines/cover/counters/upward_set.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::counters {

using namespace ir;

void UpwardSet::add(const Vector& generator) {
  Id node = 0;
  for (const Tokens& tokens : generator) {
    auto& edges = nodes_[node].edges;
    auto* edge =
        llvm::partition_point(edges, [&](const Edge& each) { return Tokens{each.place, each.count} < tokens; });
    if (edge != edges.end() && Tokens{edge->place, edge->count} == tokens) {
      node = edge->node;
    } else {
      node = countOf(nodes_);
      edges.insert(edge, {tokens.count, tokens.place, node});
      nodes_.emplace_back();
    }
  }
  nodes_[node].endsGenerator = true;
  work_ += 30 * generator.size();
}

bool UpwardSet::reaches(Id node, llvm::ArrayRef<Tokens> rest, bool mayBeEqual) {
  if (nodes_[node].endsGenerator && (mayBeEqual || !rest.empty())) {
    return true;
  }
  const auto& edges = nodes_[node].edges;
  const Edge* edge = edges.begin();
  work_ += 10;
  for (; !rest.empty() && edge != edges.end(); rest = rest.drop_front(), mayBeEqual = true) {
    const Tokens& tokens = rest.front();
    edge = std::partition_point(edge, edges.end(), [&](const Edge& each) { return each.place < tokens.place; });
    work_ += 6;
    for (; edge != edges.end() && edge->place == tokens.place && edge->count <= tokens.count; ++edge) {
      if (reaches(edge->node, rest.drop_front(), mayBeEqual || edge->count < tokens.count)) {
        return true;
      }
    }
  }
  return false;
}

} // namespace lowerc::backends::counters

#include "tools/lowerc/traces/source_trace.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

MonitorPath::MonitorPath(const Model& model, const Monitor& monitor, const std::vector<Value>& arguments,
                         const State& initial)
    : monitor_(monitor), instance_(model, monitor, arguments, initial) {
  follow(nullptr, initial, 0);
}

void MonitorPath::follow(const Occurrence* event, const State& state, std::uint64_t shown) {
  std::map<Id, Id> next;
  for (const auto& [from, way] : ways_) {
    bool moves = false;
    for (const Monitor::Edge& edge : monitor_.edges) {
      if (edge.from == from && instance_.matches(edge, event, state)) {
        moves = true;
        next.try_emplace(edge.to, edge.to == from ? way : append(links_, {edge.to, shown, way}));
      }
    }
    if (!moves) {
      next[from] = way;
    }
  }
  ways_ = std::move(next);
}

std::vector<SourceTrace::Visit> MonitorPath::toViolation() const {
  const std::vector<Id>& violations = monitor_.kind == Monitor::Kind::Accept ? monitor_.offending : monitor_.marked;
  const auto offends = llvm::find_if(ways_, [&](const auto& way) { return llvm::is_contained(violations, way.first); });
  std::vector<SourceTrace::Visit> visits;
  for (Id link = (offends != ways_.end() ? offends : ways_.begin())->second; link != none; link = links_[link].before) {
    visits.push_back({monitor_.states[links_[link].state], links_[link].step});
  }
  std::reverse(visits.begin(), visits.end());
  return visits;
}

} // namespace lowerc::driver

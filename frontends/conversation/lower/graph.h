// The states and steps of a conversation, before any rule.
#pragma once

#include "frontends/conversation/read/clix.h"
#include "frontends/conversation/read/protocol.h"

namespace lowerc::conversation {

struct Stage {
  std::string name;
  /// `none` before the initial interaction.
  ir::Id interaction = ir::none;
  bool isFinal = false;
};

/// A transition together with the first document of its destination, or a reply.
struct Edge {
  ir::Id from = ir::none;
  ir::Id to = ir::none;
  /// The one that it enters, or goes on within.
  ir::Id interaction = ir::none;
  /// `none` for a reply, and for the step into an initial interaction.
  ir::Id transition = ir::none;
  /// Null if it sends nothing.
  const Exchange* exchange = nullptr;
  bool isReply = false;
};

struct Graph {
  /// The first is the start.
  std::vector<Stage> stages;
  std::vector<Edge> edges;

  explicit Graph(const Protocol& protocol);
  std::vector<bool> reachableStages() const;
};

/// The positions of the edges that an attached rule guards. Throws a located `ir::Error` for a name that fits none.
std::vector<std::size_t> edgesGuardedBy(const Constraint& constraint, const Protocol& protocol, const Graph& graph);

} // namespace lowerc::conversation

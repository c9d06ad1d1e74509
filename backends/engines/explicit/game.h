#pragma once

#include "backends/engines/explicit/graph.h"

#include <vector>

namespace lowerc::backends {

/// What a coalition can enforce on a graph, with perfect information.
class Game {
public:
  Game(const Search& search, const Graph& graph, const std::vector<ir::Id>& coalition);

  NodeSet next(const NodeSet& target);
  NodeSet until(const NodeSet& hold, NodeSet goal);
  NodeSet always(const NodeSet& hold);

private:
  /// Who decides what about a transition. Transitions with one option differ only in what the coalition cannot pick.
  struct Choice {
    ir::Id agent;
    ir::Id rule;
    ir::Id option;
    auto operator<=>(const Choice& other) const = default;
  };

  /// Where a joint action leads: to `noState` if the run halts.
  using Result = std::pair<Choice, Node>;

  Choice choiceOf(const ir::Step& step, ir::Id agent);
  void addJointActions(const Search& search);
  template <class Wins>
  bool canForce(Node node, const Wins& wins);

  const FlatModel& flat_;
  const Graph& graph_;
  std::vector<bool> inCoalition_;
  std::map<std::vector<ir::Value>, ir::Id> options_;
  std::vector<Choice> choices_;
  /// By node, if there are open transitions.
  std::vector<std::vector<Result>> joint_;
  std::vector<std::pair<Choice, bool>> outcomes_;
};

} // namespace lowerc::backends

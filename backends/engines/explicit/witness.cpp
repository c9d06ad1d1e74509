// Linear counterexamples for branching formulas, after Clarke, Grumberg, McMillan and Zhao. Each claim that a run can
// show gets a cost at every state: the steps needed to show it from there. Following falling costs then gives a run
// that is shortest as a whole, rather than stage by stage. A loop is the shortest one at the end of a shortest stem.
#include "backends/engines/explicit/labelling.h"
#include "ir/core/ranges.h"
#include "ir/logic/formulas.h"

#include <algorithm>
#include <queue>

namespace lowerc::backends {

using namespace ir;

namespace {

constexpr std::uint32_t impossible = std::numeric_limits<std::uint32_t>::max();

/// That a formula is true, or false, with how to show it.
struct Claim {
  enum class Kind {
    Evident,   ///< The state shows it, or no run can.
    Either,    ///< Show the cheapest of `parts`.
    Next,      ///< Step, then show the part.
    Until,     ///< Walk within `region` to where the part can be shown, or into a cycle.
    Ignorance, ///< Show the part here or in a state that looks the same.
  };

  Kind kind = Kind::Evident;
  Formula formula;
  std::vector<std::uint32_t> cost;
  std::vector<Claim> parts;
  NodeSet region;
  NodeSet cyclic;

  bool needsSteps() const {
    return kind == Kind::Either ? llvm::any_of(parts, std::mem_fn(&Claim::needsSteps)) : kind != Kind::Evident;
  }
};

class Explainer {
public:
  Explainer(const Search& search, const Graph& graph, Labelling& labelling)
      : search_(search), graph_(graph), labelling_(labelling) {}

  void explain(const Formula& formula, bool truth, Answer& answer) {
    const Claim root = claim(formula, truth);
    Node start = noState;
    for (const StateId id : search_.initialStates()) {
      const Node node = graph_.numbering().nodeOf(id);
      if (start == noState || root.cost[node] < root.cost[start]) {
        start = node;
      }
    }
    runs_.push_back({{}, {start}});
    const bool shown = follow(root);
    if (!shown && runs_.size() == 1 && runs_.front().nodes.size() == 1) {
      return;
    }
    if (isGoalLost_ && runs_.size() == 1 && !runs_.front().loopStart) {
      runUntilStuck();
    }
    (truth ? answer.witness : answer.trace) = traceOf(runs_.front());
    for (std::size_t index = 1; !truth && index < runs_.size(); ++index) {
      answer.indistinguishable.push_back({runs_[index].agents, traceOf(runs_[index])});
    }
  }

private:
  struct Path {
    std::vector<Id> agents;
    std::vector<Node> nodes;
    std::optional<std::size_t> loopStart;
  };

  Trace traceOf(const Path& path) const {
    const std::vector<StateId> ids = mapToVector(path.nodes, [&](Node node) { return graph_.numbering().idOf(node); });
    Trace trace = search_.traceThrough(search_.runAlong(ids));
    trace.loopStart = path.loopStart;
    return trace;
  }

  std::vector<std::uint32_t> onlyWhere(const NodeSet& holds, std::vector<std::uint32_t> cost) const {
    for (Node node = 0; node < graph_.size(); ++node) {
      if (!holds.test(node)) {
        cost[node] = impossible;
      }
    }
    return cost;
  }

  /// The claim `part`, made only at the states of `holds`.
  Claim restricted(Claim part, const NodeSet& holds) const {
    Claim made{Claim::Kind::Either, part.formula, onlyWhere(holds, part.cost)};
    made.parts.push_back(std::move(part));
    return made;
  }

  Claim claim(const Formula& formula, bool truth) {
    if (formula.is<Connective>()) {
      return connective(formula, truth);
    }
    if (asksForRun(formula, truth)) {
      return temporal(formula, truth);
    }
    Claim made{.formula = formula, .cost = onlyWhere(labelling_.where(formula, truth), std::vector(graph_.size(), 0U))};
    if (formula.is<Epistemic>() && !truth) {
      made.kind = Claim::Kind::Ignorance;
      made.parts.push_back(claim(formula[0], false));
    }
    return made;
  }

  Claim connective(const Formula& formula, bool truth) {
    std::vector<Claim> parts;
    for (const Formula& operand : formula.operands()) {
      parts.push_back(claim(operand, truth != flipsOperand(formula, parts.size())));
    }
    if (formula.is(Connective::And) == truth) {
      return allOfClaims(std::move(parts), labelling_.where(formula, truth));
    }
    Claim made{Claim::Kind::Either, formula, std::vector(graph_.size(), impossible), std::move(parts)};
    for (const Claim& part : made.parts) {
      std::transform(part.cost.begin(), part.cost.end(), made.cost.begin(), made.cost.begin(),
                     [](std::uint32_t left, std::uint32_t right) { return std::min(left, right); });
    }
    return made;
  }

  /// One run can go on for only one of the parts: the last that has anything to show.
  Claim allOfClaims(std::vector<Claim> parts, const NodeSet& holds) const {
    const auto interest = [](const Claim& part) { return std::pair(part.needsSteps(), !part.formula.isAtom()); };
    const auto duller = [&](const Claim& left, const Claim& right) { return interest(left) < interest(right); };
    return restricted(std::move(*std::max_element(parts.rbegin(), parts.rend(), duller)), holds);
  }

  Claim temporal(const Formula& formula, bool truth) {
    Claim made{Claim::Kind::Until, formula, std::vector(graph_.size(), impossible)};
    const Temporal temporal = std::get<Ctl>(formula.op()).temporal;
    if (temporal == Temporal::Next) {
      made.kind = Claim::Kind::Next;
      made.parts.push_back(claim(formula[0], truth));
      for (Node node = 0; node < graph_.size(); ++node) {
        for (const Graph::Edge& edge : graph_.successors(node)) {
          const std::uint32_t after = made.parts[0].cost[edge.target];
          if (after != impossible) {
            made.cost[node] = std::min(made.cost[node], after + 1);
          }
        }
      }
      return made;
    }
    const bool eventually = formula.is(AG) || formula.is(EF);
    const bool isBrokenUntil = temporal == Temporal::Until && !truth;
    made.region = eventually ? NodeSet(graph_.size(), true) : labelling_.where(formula[isBrokenUntil ? 1 : 0], truth);
    const bool endless = isBrokenUntil || (!eventually && temporal != Temporal::Until);
    made.cyclic = endless ? graph_.cyclicNodes(made.region) : NodeSet(graph_.size());
    if (isBrokenUntil) {
      made.parts.push_back(restricted(claim(formula[0], false), made.region));
    } else if (!endless) {
      made.parts.push_back(claim(formula.operands().back(), truth));
    }
    spreadCosts(made);
    return made;
  }

  /// Dijkstra's algorithm, backwards from the states where the claim's part or a cycle can be shown.
  void spreadCosts(Claim& made) const {
    using Entry = std::pair<std::uint32_t, Node>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    for (Node node = 0; node < graph_.size(); ++node) {
      made.cost[node] = made.parts.empty() ? impossible : made.parts[0].cost[node];
      if (made.cyclic.test(node)) {
        made.cost[node] = 0;
      }
      if (made.cost[node] != impossible) {
        queue.emplace(made.cost[node], node);
      }
    }
    while (!queue.empty()) {
      const auto [cost, node] = queue.top();
      queue.pop();
      for (const Node source : graph_.predecessors(node)) {
        if (made.region.test(source) && cost + 1 < made.cost[source]) {
          made.cost[source] = cost + 1;
          queue.emplace(cost + 1, source);
        }
      }
    }
  }

  Node here() const { return runs_.back().nodes.back(); }

  void stepToCheapest(const std::vector<std::uint32_t>& cost) {
    const std::span<const Graph::Edge> edges = graph_.successors(here());
    const auto cheaper = [&](const Graph::Edge& left, const Graph::Edge& right) {
      return cost[left.target] < cost[right.target];
    };
    const Graph::Edge& edge = *std::min_element(edges.begin(), edges.end(), cheaper);
    if (edge.transition == Graph::idling) {
      runs_.back().loopStart = runs_.back().nodes.size() - 1;
    } else {
      runs_.back().nodes.push_back(edge.target);
    }
  }

  /// Extends the last run. Returns whether it ends in something that a reader can check on the run itself.
  bool follow(const Claim& current) {
    switch (current.kind) {
    case Claim::Kind::Evident:
      isGoalLost_ = current.formula.is(EF);
      return current.formula.isAtom();
    case Claim::Kind::Either: {
      const auto cheaper = [&](const Claim& left, const Claim& right) {
        return left.cost[here()] < right.cost[here()];
      };
      return follow(*std::min_element(current.parts.begin(), current.parts.end(), cheaper));
    }
    case Claim::Kind::Next:
      stepToCheapest(current.parts[0].cost);
      return follow(current.parts[0]);
    case Claim::Kind::Until:
      return followUntil(current);
    case Claim::Kind::Ignorance:
      break;
    }
    if (current.parts[0].cost[here()] == impossible) {
      followIndistinguishable(current);
    }
    return follow(current.parts[0]);
  }

  bool followUntil(const Claim& current) {
    while (current.parts.empty() || current.parts[0].cost[here()] != current.cost[here()]) {
      if (current.cyclic.test(here())) {
        closeLoop(current.cyclic);
        return true;
      }
      stepToCheapest(current.cost);
    }
    return follow(current.parts[0]);
  }

  /// A goal that is out of reach stays so, and a run that then comes to a halt shows it.
  void runUntilStuck() {
    Claim halt{.cost = std::vector(graph_.size(), impossible),
               .region = NodeSet(graph_.size(), true),
               .cyclic = NodeSet(graph_.size())};
    for (Node node = 0; node < graph_.size(); ++node) {
      const std::span<const Graph::Edge> edges = graph_.successors(node);
      halt.cyclic[node] = edges.empty() || edges.front().transition == Graph::idling;
    }
    spreadCosts(halt);
    if (halt.cost[here()] == impossible) {
      return;
    }
    while (halt.cost[here()] > 0) {
      stepToCheapest(halt.cost);
    }
    runs_.back().loopStart = runs_.back().nodes.size() - 1;
  }

  void closeLoop(const NodeSet& region) {
    const Node start = here();
    runs_.back().loopStart = runs_.back().nodes.size() - 1;
    Claim back{.cost = std::vector(graph_.size(), impossible), .region = region, .cyclic = NodeSet(graph_.size())};
    back.cyclic.set(start);
    spreadCosts(back);
    do {
      stepToCheapest(back.cost);
    } while (here() != start);
  }

  /// Common knowledge may take a chain of them, each nearer to a state in which the fact is false.
  void followIndistinguishable(const Claim& ignorance) {
    const std::vector<std::vector<Id>> viewpoints = viewpointsOf(search_.stepper().flat().model(), ignorance.formula);
    std::vector<NodeSet> nearer;
    for (NodeSet near = labelling_.where(ignorance.formula[0], false); !near.test(here());) {
      nearer.push_back(near);
      for (const std::vector<Id>& agents : viewpoints) {
        near |= labelling_.lookingLike(nearer.back(), agents);
      }
    }
    for (; !nearer.empty(); nearer.pop_back()) {
      startIndistinguishable(viewpoints, nearer.back());
    }
  }

  void startIndistinguishable(const std::vector<std::vector<Id>>& viewpoints, const NodeSet& wanted) {
    Path best;
    for (const std::vector<Id>& agents : viewpoints) {
      const std::vector<Node>& first = labelling_.classesOfView(agents);
      for (const Node node : wanted.set_bits()) {
        if (first[node] != first[here()]) {
          continue;
        }
        const std::vector<StateId> path = search_.pathTo(graph_.numbering().idOf(node));
        if (best.nodes.empty() || path.size() < best.nodes.size()) {
          best = {agents, path};
        }
      }
    }
    for (Node& node : best.nodes) {
      node = graph_.numbering().nodeOf(node);
    }
    runs_.push_back(std::move(best));
  }

  const Search& search_;
  const Graph& graph_;
  Labelling& labelling_;
  std::vector<Path> runs_;
  /// Whether the run has come to a state that is only said, not shown, to have no way to a goal.
  bool isGoalLost_ = false;
};

} // namespace

void explain(const Formula& formula, bool truth, const Search& search, const Graph& graph, Labelling& labelling,
             Answer& answer) {
  Explainer(search, graph, labelling).explain(formula, truth, answer);
}

} // namespace lowerc::backends

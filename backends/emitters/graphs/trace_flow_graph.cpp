#include "backends/emitters/graphs/trace_flow_graph.h"

#include "backends/common/budget.h"
#include "backends/emitters/common/infix.h"
#include "backends/emitters/dot/diagram.h"
#include "backends/engines/flavers/watched_net.h"
#include "ir/analysis/sites.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/spelling.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;
using namespace flavers;

namespace {

class GraphWriter {
public:
  GraphWriter(const WatchedNet& watched, const Parallelism& parallelism, bool isWhole, const Resources& resources)
      : watched_(watched), net_(watched.net), model_(watched.flat.model()), sites_(model_),
        end_(net_.actionFor(watched.flat.final)) {
    const std::vector<bool> matters =
        mapToVector(net_.actions(), [&](const Action& action) { return isWhole || !action.notices.empty(); });
    graph_ = buildGraph(net_, parallelism, matters, end_, resources);
    for (std::size_t node = 0; node < graph_.nodes.size(); ++node) {
      byTask_[homeOf(graph_.nodes[node])].push_back(node);
    }
  }

  std::string text(const std::string& title) const {
    std::string lines;
    std::size_t interleavings = 0;
    for (const auto& [task, nodes] : byTask_) {
      lines += task == none ? "\n" : "\n" + oneLine(net_.describe(task)) + "\n";
      for (const std::size_t node : nodes) {
        const Place place = placeOf(graph_.nodes[node]);
        lines += "  n" + std::to_string(node) + ": " + join(labelOf(graph_.nodes[node]), ", ") +
                 (place ? "  @" + oneLine(place.str()) : "") + "\n";
        for (const bool isLocal : {true, false}) {
          const std::vector<std::string> successors = successorsOf(node, isLocal);
          lines += successors.empty() ? "" : (isLocal ? "    -> " : "    ~> ") + join(successors, " ") + "\n";
          interleavings += isLocal ? 0 : successors.size();
        }
      }
    }
    return "trace flow graph of " + title + "\n" + counts() + ", of which " + std::to_string(interleavings) +
           " are may-immediately-precede edges (~>)\n" + lines;
  }

  std::string dot(const std::string& title) const {
    std::string lines =
        "digraph {\n  label=" + dotString(title + "\n" + counts()) + "\n  node [shape=box, style=rounded]\n";
    for (const auto& [task, nodes] : byTask_) {
      lines += task == none ? "  {\n"
                            : "  subgraph cluster" + std::to_string(task) +
                                  " {\n    label=" + dotString(oneLine(net_.describe(task))) + "\n";
      for (const std::size_t node : nodes) {
        lines +=
            "    n" + std::to_string(node) + " [label=" + dotString(join(labelOf(graph_.nodes[node]), "\n")) + "]\n";
      }
      lines += "  }\n";
    }
    for (std::size_t node = 0; node < graph_.nodes.size(); ++node) {
      for (const bool isLocal : {true, false}) {
        for (const std::string& to : successorsOf(node, isLocal)) {
          lines += "  n" + std::to_string(node) + " -> " + to +
                   (isLocal ? "\n" : " [style=dashed, color=gray, constraint=false]\n");
        }
      }
    }
    return lines + "}\n";
  }

private:
  using Node = TraceFlowGraph::Node;

  std::string counts() const {
    return std::to_string(graph_.nodes.size()) + " nodes, " + std::to_string(graph_.edgeCount()) + " edges";
  }

  /// The tasks that its rule moves, in the rule's order.
  std::vector<Id> tasksOf(const Node& node) const {
    std::vector<Id> tasks;
    if (node.id != none) {
      for (const Requirement& requirement : node.action->requirements) {
        if (net_.isTask(requirement.variable) && node.action->writes(requirement.variable)) {
          tasks.push_back(requirement.variable);
        }
      }
    }
    return tasks;
  }

  Id homeOf(const Node& node) const { return tasksOf(node).empty() ? none : tasksOf(node).front(); }
  const Rule& ruleOf(const Node& node) const { return model_.rules[watched_.flat.transitions[node.id].step.rule]; }
  Place placeOf(const Node& node) const { return node.id == none ? Place() : ruleOf(node).origin.place; }

  /// An edge between tasks is one of control flow if the two nodes cannot happen side by side, as at a fork or a join.
  std::vector<std::string> successorsOf(std::size_t from, bool isLocal) const {
    const Node& source = graph_.nodes[from];
    const std::vector<Id> tasks = tasksOf(source);
    std::vector<std::string> names;
    for (const std::size_t to : source.successors.set_bits()) {
      const Node& target = graph_.nodes[to];
      const bool sharesTask = llvm::any_of(tasksOf(target), [&](Id task) { return llvm::is_contained(tasks, task); });
      const bool isBeside =
          source.id != none && target.id != none && net_.mayFire(*target.action, {nullptr, &source.before});
      if ((sharesTask || !isBeside) == isLocal) {
        names.push_back("n" + std::to_string(to));
      }
    }
    return names;
  }

  static std::string spelled(const std::string& event) {
    return event == "initial" || event == "final" ? spellString(event, '`') : listedName(event, "[]?@");
  }

  std::vector<std::string> labelOf(const Node& node) const {
    if (node.id == none) {
      return {&node == graph_.nodes.data() ? "initial" : "final"};
    }
    std::vector<std::string> events;
    for (const Event& event : watched_.flat.transitions[node.id].events) {
      std::vector<std::string> arguments;
      for (const Expr& argument : event.arguments) {
        if (argument.isConstant() && !argument.value().isRef() && sites_.of(argument.value()) == none) {
          arguments.push_back(watched_.flat.grounding.listed(argument.value()));
        }
      }
      events.push_back(withArguments(spelled(event.name), arguments) + (event.condition.isTrue() ? "" : "?"));
    }
    return events.empty() ? std::vector{"[" + visibleName(ruleOf(node).name) + "]"} : events;
  }

  const WatchedNet& watched_;
  const Net& net_;
  const Model& model_;
  Sites sites_;
  Action end_;
  TraceFlowGraph graph_;
  std::map<Id, std::vector<std::size_t>> byTask_;
};

} // namespace

std::string emitTraceFlowGraph(const Model& model, GraphStyle style, const Resources& resources) {
  if (const std::string obstacle = obstacleToFlattening(Features(model)); !obstacle.empty()) {
    throw Error(code::unsupported, {}, "this model has no trace flow graph: " + obstacle);
  }
  const FlatModel bare = flattenRules(model);
  const Net net(bare, countOf(bare.variables()));
  const Parallelism parallelism(net, resources);
  const auto write = [&](Id monitor, const std::string& title) {
    const WatchedNet watched(bare, monitor);
    const GraphWriter writer(watched, parallelism, monitor == none, resources);
    return style == GraphStyle::Dot ? writer.dot(title) : writer.text(title);
  };
  std::vector<std::string> graphs;
  for (const Query& query : model.queries) {
    if (query.monitor() != none) {
      graphs.push_back(
          write(query.monitor(), oneLine(model.name) + ", reduced to the alphabet of " + visibleName(query.name)));
    }
  }
  return graphs.empty() ? write(none, oneLine(model.name)) : join(graphs, "\n");
}

} // namespace lowerc::backends

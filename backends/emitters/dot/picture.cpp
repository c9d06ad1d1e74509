#include "backends/emitters/dot/diagram.h"
#include "backends/emitters/dot/sketch.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;

std::string classOfElement(Id element) {
  return "e" + std::to_string(element);
}

std::string classOfLocation(Id owner, Id location) {
  return "l" + std::to_string(owner) + "_" + std::to_string(location);
}

std::string classOfRule(Id rule) {
  return "r" + std::to_string(rule);
}

std::string drawModel(const Model& model) {
  const Shape root = model.shapeOf(model.outline.empty() ? none : 0);
  if (root == Shape::Process) {
    return dot::drawActivities(model);
  }
  if (root == Shape::Step) {
    return dot::drawStepTree(model);
  }
  const bool hasLocations = llvm::any_of(model.classes, [](const Class& each) { return !each.locations.empty(); });
  return hasLocations ? dot::drawAutomata(model) : dot::drawVariables(model);
}

std::string drawDiagram(const Diagram& diagram) {
  dot::Sketch sketch("rankdir=LR ranksep=0.5");
  std::vector<std::string> names;
  names.reserve(diagram.nodes.size());
  for (const Diagram::Node& node : diagram.nodes) {
    names.push_back(sketch.node(join(node.lines, "\n"), classOfElement(countOf(names)),
                                node.isRound ? "shape=ellipse style=filled" : ""));
  }
  for (const Diagram::Edge& edge : diagram.edges) {
    sketch.edge(names[edge.from], names[edge.to], edge.label);
  }
  if (names.empty()) {
    sketch.node("no objects", "", "shape=plaintext");
  }
  return sketch.finish();
}

} // namespace lowerc::backends

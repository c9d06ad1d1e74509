// A tree of steps, each with its badge and its agent.
#include "backends/emitters/dot/sketch.h"

#include <map>

namespace lowerc::backends::dot {

using namespace ir;

namespace {

std::string stepLabel(const Element& step) {
  const std::string badge = step.attribute(attribute::badge);
  return step.name + "\n" + (badge.empty() ? "" : badge + "\n") + "by " + step.attribute(attribute::agent);
}

} // namespace

std::string drawStepTree(const Model& model) {
  const Tree tree(model);
  Sketch sketch("rankdir=TB ordering=out");
  std::map<std::string, std::string> nodes;
  // A parent precedes its children, which stand in the order of their execution.
  for (Id id = 0; id < countOf(model.outline); ++id) {
    const Element& step = model.outline[id];
    if (step.shape != Shape::Step) {
      continue;
    }
    const std::string& node = nodes[step.label] = sketch.node(stepLabel(step), tree.classesOf(id), "style=filled");
    if (step.parent != none && nodes.contains(tree[step.parent].label)) {
      sketch.edge(nodes[tree[step.parent].label], node, step.attribute(attribute::connector),
                  step.attribute(attribute::role).empty() ? "arrowhead=none" : "arrowhead=none style=dashed");
    }
  }
  for (const Element& step : model.outline) {
    for (const auto& [key, value] : step.attributes) {
      if (key == attribute::recursion && nodes.contains(step.label) && nodes.contains(value)) {
        sketch.edge(nodes[step.label], nodes[value], " again", "constraint=false style=dotted");
      }
    }
  }
  return sketch.finish();
}

} // namespace lowerc::backends::dot

// A tree of steps, with the badges of Little-JIL's notation as signs.
#include "backends/emitters/dot/sketch.h"
#include "ir/analysis/sites.h"

#include <map>

namespace lowerc::backends::dot {

using namespace ir;

namespace {

std::string stepLabel(const Element& step) {
  static const std::map<std::string, std::string> badges = {
      {"sequential", "→ sequential\n"}, {"parallel", "= parallel\n"}, {"choice", "○ choice\n"}, {"try", "⇸ try\n"}};
  const auto badge = badges.find(step.kind);
  return step.name + "\n" + (badge != badges.end() ? badge->second : "") + "by " + step.attribute(agentAttribute);
}

std::string connectorLabel(const Element& step) {
  static const std::map<std::string, std::string> badges = {
      {"pre-requisite", " ▽ before"}, {"post-requisite", " △ after"}, {"handler", " ✕"}, {"reaction", " ↯"}};
  const auto badge = badges.find(step.attribute("role"));
  std::string label = badge != badges.end() ? badge->second : "";
  for (const char* key : {"on", "cardinality"}) {
    label += step.attribute(key).empty() ? "" : " " + step.attribute(key);
  }
  return label + (step.attribute("then").empty() ? "" : "\n then " + step.attribute("then"));
}

} // namespace

std::string drawStepTree(const Model& model) {
  const Tree tree(model);
  Sketch sketch("rankdir=TB ordering=out");
  std::map<std::string, std::string> nodes;
  // A parent precedes its children, which stand in the order of their execution.
  for (Id id = 0; id < countOf(model.outline); ++id) {
    const Element& step = model.outline[id];
    if (step.attribute(agentAttribute).empty()) {
      continue;
    }
    const std::string& node = nodes[step.label] = sketch.node(stepLabel(step), tree.classesOf(id), "style=filled");
    if (step.parent != none && nodes.contains(tree[step.parent].label)) {
      sketch.edge(nodes[tree[step.parent].label], node, connectorLabel(step),
                  step.attribute("role").empty() ? "arrowhead=none" : "arrowhead=none style=dashed");
    }
  }
  for (const Element& step : model.outline) {
    for (const auto& [key, value] : step.attributes) {
      if (key == "recursion" && nodes.contains(step.label) && nodes.contains(value)) {
        sketch.edge(nodes[step.label], nodes[value], " again", "constraint=false style=dotted");
      }
    }
  }
  return sketch.finish();
}

} // namespace lowerc::backends::dot

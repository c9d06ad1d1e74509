#include "tools/lowerc/report/configuration.h"

#include "tools/lowerc/report/trace_text.h"

namespace lowerc::driver {

using namespace ir;
using backends::Diagram;

Diagram diagramOf(const std::vector<Resident>& configuration, std::string title) {
  Diagram diagram{std::move(title)};
  for (const Resident& object : configuration) {
    Diagram::Node node{{object.name + (object.state.empty() ? "" : " at " + object.state)}, object.isPassive};
    for (const auto& [name, value] : object.values) {
      node.lines.push_back(valueLine(name, value));
    }
    for (const auto& [name, target] : object.references) {
      diagram.edges.push_back({countOf(diagram.nodes), findNamed(configuration, target), name});
    }
    diagram.nodes.push_back(std::move(node));
  }
  return diagram;
}

} // namespace lowerc::driver

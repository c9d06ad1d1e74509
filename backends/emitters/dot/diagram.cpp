#include "backends/emitters/dot/diagram.h"

#include "ir/core/diagnostics.h"
#include "ir/core/source.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;

std::string dotString(const std::string& text) {
  // Graphviz reads at most 16,384 bytes at a stretch, but joins strings.
  constexpr std::size_t longestPiece = 8000;
  std::string quoted = "\"";
  std::size_t pieceStart = 0;
  for (const char character : ir::asUtf8(text)) {
    if (quoted.size() - pieceStart > longestPiece && characterCount({&character, 1}) == 1) {
      quoted += R"(" + ")";
      pieceStart = quoted.size();
    }
    quoted += character == '\n'                       ? "\\n"
              : character == '"' || character == '\\' ? std::string{'\\', character}
              : character == '&'                      ? "&amp;"
                                                      : std::string{character};
  }
  return quoted + "\"";
}

bool isDrawnRound(const Model& model, Id owner) {
  return llvm::none_of(model.rules, [&](const Rule& rule) {
    return rule.agentParameter != none && rule.parameters[rule.agentParameter].sort.id == owner;
  });
}

std::string emitDiagrams(const std::string& name, const std::vector<Diagram>& diagrams) {
  std::string text = "digraph " + dotString(name) + " {\n  rankdir=LR;\n  node [fontsize=11];\n  edge [fontsize=10];\n";
  // Graphviz stacks the frames from the bottom up.
  for (Id index = countOf(diagrams) - 1; index >= 0; --index) {
    const Diagram& diagram = diagrams[index];
    const auto nodeName = [&](Id node) { return "n" + std::to_string(index) + "_" + std::to_string(node); };
    text += "  subgraph cluster_" + std::to_string(index) + " {\n    label=" + dotString(diagram.title) + ";\n";
    if (diagram.nodes.empty()) {
      text += "    " + nodeName(0) + " [shape=plaintext, label=\"(no objects)\"];\n";
    }
    for (Id node = 0; node < countOf(diagram.nodes); ++node) {
      text += "    " + nodeName(node) + " [shape=" + (diagram.nodes[node].isRound ? "ellipse" : "box") +
              ", label=" + dotString(join(diagram.nodes[node].lines, "\n")) + "];\n";
    }
    for (const Diagram::Edge& edge : diagram.edges) {
      text += "    " + nodeName(edge.from) + " -> " + nodeName(edge.to) + " [label=" + dotString(edge.label) +
              (edge.isDashed ? ", style=dashed" : "") + "];\n";
    }
    text += "  }\n";
  }
  return text + "}\n";
}

} // namespace lowerc::backends

// Pictures of objects and the references between them, for Graphviz.
#pragma once

#include "ir/core/model.h"

#include <string>
#include <vector>

namespace lowerc::backends {

struct Diagram {
  struct Node {
    std::vector<std::string> lines;
    bool isRound = false;
  };
  struct Edge {
    ir::Id from;
    ir::Id to;
    std::string label;
    bool isDashed = false;
  };

  std::string title;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

/// Objects that never choose a step are ellipses, and the others boxes.
bool isDrawnRound(const ir::Model& model, ir::Id owner);

/// One graph with a frame for each diagram.
std::string emitDiagrams(const std::string& name, const std::vector<Diagram>& diagrams);

/// The text in quotes, such that Graphviz shows it as it is.
std::string dotString(const std::string& text);

} // namespace lowerc::backends

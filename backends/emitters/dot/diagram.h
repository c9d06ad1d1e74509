// Pictures for Graphviz: of objects and the references between them, and of a model as its users draw it.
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

/// Each shape has the classes by which a page finds it.
std::string classOfElement(ir::Id element);
std::string classOfLocation(ir::Id owner, ir::Id location);
std::string classOfRule(ir::Id rule);

/// What is drawn follows from the shape of the first element: activities with their links, a tree of steps, or else
/// automata or a net. Throws an `ir::Error` if the picture would be too large to read.
std::string drawModel(const ir::Model& model);
/// One configuration, without a frame. Each node has the class of the element at its position.
std::string drawDiagram(const Diagram& diagram);

} // namespace lowerc::backends

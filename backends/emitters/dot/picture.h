// A model as its users draw it, for Graphviz. Each shape has the classes by which a page finds it.
#pragma once

#include "backends/emitters/dot/diagram.h"

namespace lowerc::backends {

std::string classOfElement(ir::Id element);
std::string classOfLocation(ir::Id owner, ir::Id location);
std::string classOfRule(ir::Id rule);

/// What is drawn follows from the shape of the first element: activities with their links, a tree of steps, or else
/// automata or a net. Throws an `ir::Error` if the picture would be too large to read.
std::string drawModel(const ir::Model& model);
/// One configuration, without a frame. Each node has the class of the element at its position.
std::string drawDiagram(const Diagram& diagram);

} // namespace lowerc::backends

// The XML that a step of a conversation sends.
#pragma once

#include "frontends/common/xsd/instances.h"
#include "frontends/conversation/lower/parts.h"
#include "ir/semantics/state.h"

namespace lowerc::conversation {

class Renderer {
public:
  explicit Renderer(Histories& histories) : histories_(histories), writer_(histories.contents()) {}

  /// `choices` are the parameters of the step. What they leave open is the least that the schema asks for.
  std::string render(const Document& document, const ir::Bindings& choices, ir::Warnings& warnings);

private:
  xml::Sketch sketchOf(const Part& part, const ir::Bindings& choices) const;

  Histories& histories_;
  xml::InstanceWriter writer_;
};

} // namespace lowerc::conversation

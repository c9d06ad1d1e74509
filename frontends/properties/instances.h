// A name in an event of a BPEL process is meant in every instance of the process.
#pragma once

#include "frontends/properties/written_event.h"
#include "ir/core/model.h"

namespace lowerc::props {

/// Each event, and then its variants with the names of later instances. The model need not have all of those.
std::vector<WrittenEvent> inEachInstance(const ir::Model& model, const std::vector<WrittenEvent>& events);

bool isInstance(const ir::Model& model, ir::Id agent);
/// The agent whose event it is. That is the rule's, except where the environment chooses what happens to an instance.
ir::Id emitterOf(const ir::Model& model, const ir::Rule& rule, const ir::Event& event);

} // namespace lowerc::props

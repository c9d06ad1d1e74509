#pragma once

#include "frontends/bpel/source/reading.h"

namespace lowerc::bpel {

/// Reads a from-spec or to-spec.
Operand readOperand(Reading& reading, const xml::Node& spec);
void readAssign(Reading& reading, const xml::Node& node, Activity& assign);

} // namespace lowerc::bpel

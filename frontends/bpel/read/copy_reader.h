#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

/// Reads a from-spec or to-spec.
Operand readOperand(Reading& reading, const xml::Node& spec);
/// Nothing unless the element is one of the operations that Oracle adds to an assign.
std::optional<Copy::Kind> kindOfOracleOperation(const xml::Node& element);
/// A copy to the to-spec, as the engine makes it.
Copy readCopyTo(Reading& reading, Operand from, const xml::Node& to);
/// Notes in each variable the paths that the whole process writes to.
void noteTargets(Process& process);
void readAssign(Reading& reading, const xml::Node& node, Activity& assign);

} // namespace lowerc::bpel

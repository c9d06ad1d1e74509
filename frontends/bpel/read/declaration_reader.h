#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

void readImports(Reading& reading, const xml::Node& process);
/// Declares a scope's partner links, message exchanges and correlation sets.
void declareInterface(Reading& reading, const xml::Node& node, Activity& scope);
/// Declares a scope's variables; `code` names the rule against one that an event or loop has declared already.
void declareVariables(Reading& reading, const xml::Node& node, Activity& scope, const char* code);
void declareFaultVariable(Reading& reading, const xml::Node& node, Branch& handler);
void declareLinks(Reading& reading, const xml::Node& node, Activity& flow);

} // namespace lowerc::bpel

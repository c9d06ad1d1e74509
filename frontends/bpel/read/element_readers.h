// The parts of the reader that turn the elements of a normalised process into its syntax tree.
#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

// Declarations.

void readImports(Reading& reading, const xml::Node& process);
/// Declares a scope's partner links, message exchanges and correlation sets.
void declareInterface(Reading& reading, const xml::Node& node, Activity& scope);
/// Declares a scope's variables; `code` names the rule against one that an event or loop has declared already.
void declareVariables(Reading& reading, const xml::Node& node, Activity& scope, const char* code);
void declareFaultVariable(Reading& reading, const xml::Node& node, Branch& handler);
void declareLinks(Reading& reading, const xml::Node& node, Activity& flow);
/// If the scope stands for a call, reads its arguments, and then hides the names that the subprocess cannot see. It
/// comes before the scope declares anything.
void passArguments(Reading& reading, const xml::Node& scope);

// Messaging activities and events.

/// A `receive`, `onMessage` or `onEvent`. The variables of an event's message must have been declared.
Exchange readInbound(Reading& reading, const xml::Node& node);
/// Declares the variables that an `onEvent` gives its scope.
void declareEventVariables(Reading& reading, const xml::Node& event, Activity& scope);
void readReply(Reading& reading, const xml::Node& node, Activity& reply);
Exchange readInvoke(Reading& reading, const xml::Node& node);

// Assignments.

/// Reads a from-spec or to-spec.
Operand readOperand(Reading& reading, const xml::Node& spec);
/// Nothing unless the element is one of the operations that Oracle adds to an assign.
std::optional<Copy::Kind> kindOfOracleOperation(const xml::Node& element);
/// A copy to the to-spec, as the engine makes it.
Copy readCopyTo(Reading& reading, Operand from, const xml::Node& to);
void readAssign(Reading& reading, const xml::Node& node, Activity& assign);

// These come once the whole process has been read.

/// Gives each invoke the faults of its engine, and what the fault policies do about its faults.
void addCallFaults(Reading& reading);
/// Notes in each variable the paths that the process writes to.
void noteTargets(Process& process);
/// Applies `assumed`, and the `lowerc-assume-present` comments of the process. Each is `all`, or the end of a path.
/// `all` leaves out what a condition tests for, since the process then knows that it may be missing.
void assumePresent(Reading& reading, std::vector<std::string> assumed);

} // namespace lowerc::bpel

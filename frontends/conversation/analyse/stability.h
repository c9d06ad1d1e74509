#pragma once

#include "frontends/conversation/read/protocol.h"

namespace lowerc::conversation {

/// Finds the WSDL message of each document, such that the pair is stable in the sense of Cacciagrano et al.
/// (Definition 3): each request is the first message of an operation, and what can answer it is exactly that
/// operation's output and faults. Throws an `ir::Error` that lists every interaction for which this fails.
void matchDocuments(const Service& service, Protocol& protocol, ir::Warnings& warnings);

} // namespace lowerc::conversation

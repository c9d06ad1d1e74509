#pragma once

#include "frontends/common/frontend.h"

namespace lowerc::frontends {

/// Every language, in the order in which messages list them. The first also takes the files that no other claims.
std::vector<Frontend>& registry();

} // namespace lowerc::frontends

namespace lowerc::bpel {
/// Processes, each of which may be a composite, become one model with its built-in properties.
frontends::Frontend frontend();
} // namespace lowerc::bpel

namespace lowerc::ispl {
/// An interpreted system becomes one rule, for which each agent chooses an action.
frontends::Frontend frontend();
} // namespace lowerc::ispl

namespace lowerc::jil {
/// Modules and packages make one process together.
frontends::Frontend frontend();
} // namespace lowerc::jil

namespace lowerc::session {
/// A session system has a query for each of its patterns and walls.
frontends::Frontend frontend();
} // namespace lowerc::session

namespace lowerc::spec {
/// A net in mist's format becomes one object with an integer field for each counter, and the query
/// `target-unreachable`.
frontends::Frontend frontend();
} // namespace lowerc::spec

namespace lowerc::usage {
/// A LocUsT usage becomes classes of frames, and has no properties of its own.
frontends::Frontend frontend();
} // namespace lowerc::usage

namespace lowerc::conversation {
/// WSDL and XSD give the messages, WSCL their order, and CLiX rules on their contents.
frontends::Frontend frontend();
} // namespace lowerc::conversation

namespace lowerc::lir {
/// The text form of the IR.
frontends::Frontend frontend();
} // namespace lowerc::lir

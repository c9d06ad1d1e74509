// The addresses that a process assigns to its partner links.
#pragma once

#include "frontends/bpel/read/syntax.h"

namespace lowerc::bpel {

/// The address in a literal endpoint reference; nothing if that is of no kind that engines know.
std::optional<std::string> addressIn(const xml::Node& literal);
/// All that the link can have, with the empty string for the deployed one. Nothing if one is computed.
std::optional<std::set<std::string>> possibleAddresses(const Process& process, const PartnerLink& link);

} // namespace lowerc::bpel

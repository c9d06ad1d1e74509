#pragma once

#include "frontends/common/xml/library.h"

namespace lowerc::bpel {

/// Stands in for the files that Oracle's server has, and projects lack: the message of the runtime faults, and as much
/// of the human task service as the designer's own activities use. A project's copy of such a file comes first.
void supplyDefinitionsOfOracle(xml::Library& library);
/// The faults by which one of the server's own services says that it is out of order.
std::vector<xml::QName> runtimeFaultsOfService(const xml::QName& partnerLinkType);

} // namespace lowerc::bpel

#pragma once

#include "frontends/bpel/syntax.h"

namespace lowerc::bpel {

/// Reads a process, and the files that it imports into `library`. The result points into all the arguments.
Process readProcess(const xml::Node& document, xml::Library& library, xml::Schemas& schemas, xml::Wsdl& wsdl);

} // namespace lowerc::bpel

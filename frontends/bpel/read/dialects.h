#pragma once

#include "frontends/bpel/read/syntax.h"

namespace lowerc::bpel {

/// Rewrites a process of any dialect into the elements of WS-BPEL 2.0, each at the place of what it stands for.
/// Throws if the document is no process.
Dialect normalise(xml::Node& document, ir::Warnings& warnings);

} // namespace lowerc::bpel

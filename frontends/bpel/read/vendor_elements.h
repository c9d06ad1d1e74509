#pragma once

#include "frontends/common/xml/document.h"

namespace lowerc::bpel {

/// Rewrites those elements of Oracle and IBM that are standard ones in another form: `flowN`, the from-specs and
/// to-specs in vendors' elements, the calls of REST services, and the invokes that call no partner. It comes before the
/// process is normalised.
void rewriteVendorElements(xml::Node& process);

} // namespace lowerc::bpel

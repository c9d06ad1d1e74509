// XSLT's patterns, which are matched from the node upwards.
#pragma once

#include "frontends/common/xpath/host.h"

namespace lowerc::xslt {

/// For one alternative of a pattern, and a node that stands for one.
ir::Expr matches(xpath::Host& host, const xpath::NodePtr& node, const xml::XPath& pattern,
                 const xpath::Context& context);

} // namespace lowerc::xslt

// Runs a stylesheet symbolically. The content of each element of the result is worked out only when it is looked at.
#pragma once

#include "frontends/common/xpath/host.h"
#include "frontends/common/xslt/stylesheet.h"

namespace lowerc::xslt {

using Parameters = std::map<std::string, xpath::Sequence>;

/// The root element of the result, or its text. The source is a document with `source` as its root. Failures go to
/// `caller`, which must outlive the result.
xpath::Sequence transform(xpath::Host& caller, const Stylesheet& sheet, const xpath::NodePtr& source,
                          const Parameters& parameters, const ir::Expr& reached);

/// That one alternative of a pattern matches a node that stands for one.
ir::Expr matches(xpath::Host& host, const xpath::NodePtr& node, const xml::XPath& pattern,
                 const xpath::Context& context);

} // namespace lowerc::xslt

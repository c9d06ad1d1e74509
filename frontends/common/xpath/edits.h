// An element's content with children put in or taken out. The element itself stays as it is.
#pragma once

#include "frontends/common/xpath/host.h"

namespace lowerc::xpath {

/// `Before` is before the first of some children, and `After` after the last.
enum class Where { First, Last, Before, After };

/// The inserted nodes are elements or attributes. `children` is read only for `Before` and `After`.
xml::TreePtr withInserted(Host& host, const NodePtr& element, Where where, const Sequence& children,
                          const Sequence& inserted);
xml::TreePtr withoutChildren(Host& host, const NodePtr& element, const Sequence& children);
/// The nodes take the place of the children, which are next to each other.
xml::TreePtr withReplacedChildren(Host& host, const NodePtr& element, const Sequence& children, const Sequence& nodes);
/// The child keeps its place, under another name and with other content.
xml::TreePtr withReplacedChild(Host& host, const NodePtr& child, const xml::QName& name, const xml::TreePtr& content);

} // namespace lowerc::xpath

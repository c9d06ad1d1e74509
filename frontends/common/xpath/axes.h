// The steps of XPath, without their predicates.
#pragma once

#include "frontends/common/xpath/host.h"

namespace lowerc::xpath {

/// From a node that stands for one. The conditions take for granted that it is there.
Sequence followAxis(Host& host, const NodePtr& from, const xml::XPathStep& step, const Context& context);
/// The node, and those within it from which a step of the child or attribute axis can select something.
Sequence holdersFor(Host& host, const NodePtr& from, const xml::XPathStep& step, const Context& context);
/// That the node passes the step's node test.
ir::Expr passes(Host& host, const NodePtr& node, const xml::XPathStep& step);

using Selection = std::function<Sequence(const Member&, const Context&)>;
/// All that `select` gives for the members of `from`, one item at a time. With `keepsRepeats`, a node that several
/// items give counts for each.
Sequence selectFromEach(Host& host, const Sequence& from, const Context& context, const Selection& select,
                        bool keepsRepeats = false);

} // namespace lowerc::xpath

// Runs a body once for each item of a sequence, as `xsl:for-each` and `xsl:apply-templates` do. The first items of a
// list get a round each. For the rest, one round on an item that guesses pick stands for any, and is run anew for each
// item of the result that is looked at.
#pragma once

#include "frontends/common/xslt/output.h"

namespace lowerc::xslt {

using Round = std::function<Outputs(const xpath::Focus&)>;

/// `round` may be called as long as the outputs are in use. With `isSorted`, the order of the rounds is not known.
Outputs forEachItem(xpath::Host& host, const xpath::Sequence& items, bool isSorted, const Round& round);

} // namespace lowerc::xslt

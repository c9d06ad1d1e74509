// Fields for what properties compute from a variable or message, such as `count(order.body/line)`. Each step that
// writes to the data evaluates the path again.
#pragma once

#include "frontends/bpel/lower/data/pieces.h"

namespace lowerc::bpel {

/// Gives `object` a field for each name that is more than a plain path. It must come before the round's rules.
void addViews(Pieces& pieces, ir::Id object, xml::Schemas& schemas, const std::vector<std::string>& names);
bool isView(Pieces& pieces, const std::string& name);

} // namespace lowerc::bpel

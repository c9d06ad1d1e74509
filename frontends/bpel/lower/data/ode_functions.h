// What Apache ODE adds to XPath.
#pragma once

#include "frontends/bpel/lower/data/stored.h"
#include "frontends/common/xpath/host.h"

namespace lowerc::bpel {

/// ODE holds a message variable as an element `message`, with a child for each part.
xpath::NodePtr messageAsElement(DataReader& reader, Store& variable);

/// Nothing if the call is of none that is known.
std::optional<xpath::Sequence> callOdeFunction(xpath::Host& host, Transaction& transaction, const xml::XPath& call,
                                               const xpath::Context& context);
/// The same for those that change a list.
std::optional<xpath::Sequence> callOdeEdit(xpath::Host& host, const xml::XPath& call, const xpath::Context& context);

} // namespace lowerc::bpel

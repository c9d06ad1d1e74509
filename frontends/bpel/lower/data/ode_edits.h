// The functions by which a process for ODE grows and shrinks lists. Each gives a changed copy of one element.
#pragma once

#include "frontends/common/xpath/host.h"

namespace lowerc::bpel {

/// Nothing if the call is of none of them.
std::optional<xpath::Sequence> callOdeEdit(xpath::Host& host, const xml::XPath& call, const xpath::Context& context);

} // namespace lowerc::bpel

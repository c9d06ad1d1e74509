// The functions that name a variable, and a path into it, by strings.
#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

/// The path that the arguments `(variable, part?, path?)` stand for. The last may be put together by `concat`. Nothing
/// if they are computed in any other way.
std::optional<xml::XPath> selectedBy(Reading& reading, const xml::Node& holder,
                                     const std::vector<xml::XPath>& arguments);

/// For Oracle's `countNodes` and `getElement`, and for the settings and ids that an instance keeps, each of which gets
/// a variable. Nothing for any other call.
std::optional<xml::XPath> oracleVariableCall(Reading& reading, const xml::Node& holder, const xml::XPath& call,
                                             Expression& expression);

} // namespace lowerc::bpel

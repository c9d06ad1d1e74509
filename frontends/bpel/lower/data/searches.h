#pragma once

#include "frontends/bpel/lower/data/contents.h"
#include "frontends/bpel/lower/data/variables.h"
#include "frontends/common/xpath/host.h"

namespace lowerc::bpel {

/// Makes what a path of `expression` has found among the later items of lists agree with what other statements have
/// found there, since the variables in the path were last written.
void rememberSearches(xpath::Host& host, Contents& contents, const Expression& expression, const Variables& variables,
                      const xpath::PathSoFar& path, xpath::Sequence& found, const xpath::Context& context);

/// For a variable that is written.
void forgetSearches(const Store& variable, Transaction& transaction);

} // namespace lowerc::bpel

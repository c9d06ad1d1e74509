#pragma once

#include "backends/common/engine.h"
#include "frontends/common/frontend.h"
#include "passes/common/pass.h"

namespace lowerc::test {

frontends::Frontend toyFrontend();
passes::Pass toyPass();
backends::Engine toyEngine();

} // namespace lowerc::test

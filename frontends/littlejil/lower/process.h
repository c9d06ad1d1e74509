#pragma once

#include "frontends/littlejil/lower/code.h"

namespace lowerc::jil {

/// Lowers one instance of the root step, and adds the built-in properties.
void runProcess(Code& code);

} // namespace lowerc::jil

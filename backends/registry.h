#pragma once

#include "backends/common/emitter.h"

namespace lowerc::backends {

/// Those that `--engine` and `--emit` can name. A program may add its own.
std::vector<Engine>& engines();
std::vector<Emitter>& emitters();

/// The name must be among them.
Engine engineNamed(const std::string& name);
Emitter emitterNamed(const std::string& name);

} // namespace lowerc::backends

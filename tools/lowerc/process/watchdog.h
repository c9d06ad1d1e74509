#pragma once

#include "backends/common/resources.h"

#include <thread>

namespace lowerc::driver {

/// While it exists, a thread asks the work that uses `resources` to stop, at the deadline or upon an interruption. An
/// engine that obliges keeps the answers that it has.
class Watchdog {
public:
  Watchdog(backends::Resources& resources, backends::Supervision& supervision);

private:
  std::jthread thread_;
};

} // namespace lowerc::driver

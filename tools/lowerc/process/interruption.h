// What asks the work to stop: Ctrl-C and SIGTERM, and the deadline.
#pragma once

#include "backends/common/resources.h"

#include <chrono>
#include <thread>

namespace lowerc::driver {

using Clock = std::chrono::steady_clock;

/// From now on, the first such signal is only noted. Another one, a second later, ends the process.
void catchInterruptions();
/// To be called before waiting for a reader. Such a signal ends the process again; if one has been noted already, the
/// process ends in two seconds.
void stopCatchingInterruptions();

/// The largest time if there has been none.
Clock::time_point interruptionTime();
inline bool isInterrupted() {
  return interruptionTime() != Clock::time_point::max();
}

/// While it exists, a thread asks the work that uses `resources` to stop, at the deadline or upon an interruption. An
/// engine that obliges keeps the answers that it has.
class Watchdog {
public:
  Watchdog(backends::Resources& resources, backends::Supervision& supervision);

private:
  std::jthread thread_;
};

} // namespace lowerc::driver

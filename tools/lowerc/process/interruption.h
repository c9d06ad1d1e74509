// Ctrl-C and SIGTERM.
#pragma once

#include <chrono>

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

} // namespace lowerc::driver

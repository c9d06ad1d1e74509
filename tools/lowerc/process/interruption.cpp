#include "tools/lowerc/process/interruption.h"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace lowerc::driver {

namespace {

std::atomic<Clock::time_point> interruptedAt = Clock::time_point::max();

/// A signal that follows at once is only the first one again: a whole group gets it, and passes it on.
void onInterruption(int signal) {
  Clock::time_point first = Clock::time_point::max();
  if (!interruptedAt.compare_exchange_strong(first, Clock::now()) && Clock::now() > first + std::chrono::seconds(1)) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

} // namespace

void catchInterruptions() {
  std::signal(SIGINT, onInterruption);
  std::signal(SIGTERM, onInterruption);
  sigset_t both;
  sigemptyset(&both);
  sigaddset(&both, SIGINT);
  sigaddset(&both, SIGTERM);
  pthread_sigmask(SIG_UNBLOCK, &both, nullptr);
}

void stopCatchingInterruptions() {
  if (isInterrupted()) {
    std::signal(SIGALRM, [](int /*signal*/) { onInterruption(SIGTERM); });
    alarm(2);
  } else {
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
  }
}

Clock::time_point interruptionTime() {
  return interruptedAt;
}

} // namespace lowerc::driver

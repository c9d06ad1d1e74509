#include "tools/lowerc/process/interruption.h"

#include <condition_variable>
#include <mutex>

namespace lowerc::driver {

Watchdog::Watchdog(backends::Resources& resources, backends::Supervision& supervision)
    : thread_([&supervision, deadline = resources.deadline](const std::stop_token& dismissal) {
        constexpr std::chrono::milliseconds tick(10);
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any alarm;
        while (!alarm.wait_for(lock, dismissal, tick, [&] { return dismissal.stop_requested(); })) {
          supervision.isInterrupted = isInterrupted();
          if (supervision.isInterrupted || Clock::now() > deadline) {
            supervision.end.request_stop();
          }
        }
      }) {
  resources.supervision = &supervision;
}

} // namespace lowerc::driver

#pragma once

#include "backends/resources.h"
#include "tools/lowerc/console.h"

#include <string>
#include <thread>

namespace lowerc::driver {

/// While it exists, a thread watches the work that uses `resources`. It ends that work at the deadline, or when the
/// process is asked to stop, and once a second has passed it shows progress.
class Supervisor {
public:
  Supervisor(backends::Resources& resources, const Console& console, bool showsProgress);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  /// Whether the process has been asked to stop.
  static bool isInterrupted();

private:
  void watch(const std::stop_token& dismissal, std::chrono::steady_clock::time_point deadline);
  std::string progressAfter(std::chrono::seconds taken) const;

  backends::Resources& resources_;
  const Console& console_;
  bool showsProgress_;
  backends::Oversight oversight_;
  std::jthread thread_;
};

} // namespace lowerc::driver

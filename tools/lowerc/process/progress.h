#pragma once

#include "backends/common/resources.h"
#include "tools/lowerc/process/console.h"
#include "tools/lowerc/process/interruption.h"

#include <string>

namespace lowerc::driver {

/// Says on standard error what is at work, once a second has passed. It never waits for a reader while there is work to
/// watch.
class ProgressLine {
public:
  ProgressLine(const Console& console, bool isWanted)
      : console_(console), isShown_(isWanted && console.showsProgress) {}

  /// Does nothing until a line is due.
  void show(const backends::Supervision& work);
  /// Keeps what a worker has printed for `finish`.
  void defer(std::string_view text) { deferred_ += text; }
  /// To be called before anything else is written.
  void finish();

private:
  const Console& console_;
  bool isShown_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_ = start_ + std::chrono::seconds(1);
  bool isOnTerminal_ = false;
  std::string deferred_;
};

} // namespace lowerc::driver

// Work in processes of its own. That is how limits hold whatever the work is doing: the parent only watches, and kills
// a worker that has grown too large, or has not stopped by itself in time. Threads would not do: one cannot be killed,
// BuDDy's state is global, and one model's crash or lack of memory must not cost the others their results.
#pragma once

#include "backends/common/resources.h"
#include "tools/lowerc/process/interruption.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::driver {

struct Limits {
  Clock::time_point deadline = Clock::time_point::max();
  /// If set, each worker has this long from its own start instead.
  std::optional<Clock::duration> timeForEach;
  /// What a worker may have in memory, with what it has sent.
  std::size_t memoryBytes = SIZE_MAX;
  /// How long a worker may go on after its deadline, or after an interruption.
  Clock::duration grace{};
  /// If set, a worker is started even after an interruption, and has at least this long.
  std::optional<Clock::duration> leastTime;
};

using Send = std::function<void(std::string_view)>;

struct Work {
  /// Runs in the worker.
  std::function<void(backends::Supervision&, const Send&)> run;
  /// These two run in the parent: with each message that has arrived whole, and with what the worker has written to
  /// standard output or error. Without the second, the worker writes to the parent's own.
  std::function<void(std::string)> onMessage;
  std::function<void(std::string_view)> onOutput;
};

/// The stop and the crash are empty if the work has finished.
struct Ending {
  /// The limit that has ended it.
  backends::Stop stop;
  std::string crash;
  /// What it was doing last; null if it never started.
  const char* activity = nullptr;
};

/// Is told now and then how many workers have ended, and what the oldest of the others is doing.
using OnProgress = std::function<void(std::size_t, const backends::Supervision&)>;

/// Runs each in a fork, at most `width` at once. An interruption is passed on to them.
std::vector<Ending> runInWorkers(const std::vector<Work>& all, unsigned width, const Limits& limits,
                                 const OnProgress& observe = nullptr);

/// To be called when an allocation fails. Not every library survives that, so a worker that then dies or reports an
/// error has run out of memory.
void noteFailedAllocation() noexcept;
bool hasFailedAllocation();

} // namespace lowerc::driver

// Jobs in processes of their own. Threads would not do: BuDDy's state is global, and one model's crash or lack of
// memory must not cost the others their results.
#pragma once

#include "backends/resources.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::driver {

struct Delivery {
  /// What the job has returned, unless there is a failure.
  std::string bytes;
  std::string failure;
  bool wasStarted = false;
};

/// Runs each job below `count` in a fork, at most `width` at once. A job is killed if it takes much longer than
/// `allowed`. Once `resources` are interrupted, so are the jobs, and no more are started.
std::vector<Delivery> runInWorkers(std::size_t count, unsigned width, std::optional<std::chrono::milliseconds> allowed,
                                   const backends::Resources& resources,
                                   const std::function<std::string(std::size_t)>& job);

} // namespace lowerc::driver

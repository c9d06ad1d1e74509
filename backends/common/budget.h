#pragma once

#include "backends/common/answer.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <stdexcept>
#include <vector>

namespace lowerc::backends {

inline void checkBudget(const Resources& resources, std::size_t bytesInUse = 0) {
  if (bytesInUse > resources.memoryBytes) {
    throw OutOfBudget(Stop::byMemoryLimit());
  }
  if (const std::optional<Stop> why = resources.whyOver()) {
    throw OutOfBudget(*why);
  }
}

/// Calls `work(index)` for each index below `count`, on up to `threads` threads.
template <class Work>
void parallelFor(std::size_t count, unsigned threads, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      work(index);
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t thread = 1; thread < std::min<std::size_t>(threads, count); ++thread) {
    helpers.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (std::future<void>& helper : helpers) {
    helper.get();
  }
}

} // namespace lowerc::backends

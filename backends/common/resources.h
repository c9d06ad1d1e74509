// What an engine may use up, and how it is watched and stopped.
#pragma once

#include "backends/common/stop.h"

#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <stop_token>

namespace lowerc::backends {

class Cluster;

/// Shared with a thread that shows progress, and that ends the work at the deadline or at the user's wish.
struct Supervision {
  /// For work that cannot look at a clock, such as that of a library.
  std::stop_source end;
  std::atomic<bool> isInterrupted = false;
  static constexpr const char* reading = "reading";
  /// The texts are literals.
  std::atomic<const char*> activity = reading;
  std::atomic<const char*> unit = nullptr;
  std::atomic<std::uint64_t> count = 0;
};

struct Resources {
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  std::size_t memoryBytes = std::numeric_limits<std::size_t>::max();
  unsigned threads = 1;
  /// Further processes that can take a share of a search, or null.
  Cluster* cluster = nullptr;
  /// May be null.
  Supervision* supervision = nullptr;

  /// Nothing while there is time.
  std::optional<Stop> whyOver() const {
    if (supervision != nullptr && supervision->isInterrupted) {
      return Stop::byUser();
    }
    return std::chrono::steady_clock::now() > deadline ? std::optional(Stop::byTime()) : std::nullopt;
  }
  bool isOver() const { return whyOver().has_value(); }
  std::stop_token end() const { return supervision != nullptr ? supervision->end.get_token() : std::stop_token(); }

  void showActivity(const char* activity) const {
    if (supervision != nullptr) {
      supervision->unit = nullptr;
      supervision->activity = activity;
    }
  }
  void showCount(std::uint64_t count, const char* unit) const {
    if (supervision != nullptr) {
      supervision->count = count;
      supervision->unit = unit;
    }
  }
};

} // namespace lowerc::backends

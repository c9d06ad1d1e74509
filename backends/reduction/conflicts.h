#pragma once

#include "backends/reduction/system.h"

#include <deque>
#include <mutex>

namespace lowerc::backends::reduction {

/// Which actions a transition may not be swapped with. Threads may ask at once.
class Conflicts {
public:
  explicit Conflicts(const System& system);

  const std::vector<ir::Id>& of(ir::Id transition) const;

private:
  struct Entry {
    std::once_flag isKnown;
    std::vector<ir::Id> rivals;
  };

  std::vector<ir::Id> find(ir::Id transition) const;

  const System& system_;
  std::vector<std::vector<ir::Id>> reads_;
  /// The actions that read, and that assign, each variable.
  std::vector<std::vector<ir::Id>> readers_;
  std::vector<std::vector<ir::Id>> writers_;
  /// Most transitions of a large model are never asked about.
  mutable std::deque<Entry> entries_;
};

} // namespace lowerc::backends::reduction

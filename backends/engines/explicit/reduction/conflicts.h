#pragma once

#include "backends/engines/explicit/reduction/system.h"

#include <llvm/ADT/ArrayRef.h>

#include <deque>
#include <mutex>
#include <optional>

namespace lowerc::backends::reduction {

/// Which actions a transition may not be swapped with. Threads may ask at once.
class Conflicts {
public:
  Conflicts(const System& system, ir::Work perTransition, ir::WorkBudget& budget);

  /// Nothing if it takes too much work to tell. Each transition has a budget of its own, so the answer does not depend
  /// on which were asked about before. What the first answer costs is also spent from `payer`, if that is given.
  const std::optional<std::vector<ir::Id>>& of(ir::Id transition, ir::WorkBudget* payer) const;

private:
  struct Entry {
    std::once_flag isKnown;
    std::optional<std::vector<ir::Id>> rivals;
  };

  std::vector<llvm::ArrayRef<ir::Id>> neighboursOf(ir::Id transition) const;
  std::optional<std::vector<ir::Id>> find(ir::Id transition, ir::WorkBudget& budget) const;

  const System& system_;
  ir::Work perTransition_;
  std::vector<std::vector<ir::Id>> reads_;
  /// The actions that read, and that assign, each variable.
  std::vector<std::vector<ir::Id>> readers_;
  std::vector<std::vector<ir::Id>> writers_;
  /// Most transitions of a large model are never asked about.
  mutable std::deque<Entry> entries_;
};

} // namespace lowerc::backends::reduction

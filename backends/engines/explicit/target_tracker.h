#pragma once

#include "backends/engines/explicit/reduction/reducer.h"
#include "backends/engines/explicit/search.h"

#include <memory>

namespace lowerc::backends {

/// Tells what a search has found, and by which runs, whether or not it is reduced.
class TargetTracker {
public:
  struct Hit {
    ir::Trace trace;
    /// The state in which the watch holds.
    std::vector<Word> state;
  };

  TargetTracker(Search& search, bool reduces) : search_(search), reduces_(reduces) {}

  /// As for `Search`.
  std::size_t watch(const ir::Expr& condition, bool onlyIfStuck, ir::Id transition = ir::none);
  /// To be called between the last watch and a search of up to `mostStates`. Throws `OutOfBudget`.
  void prepare(std::uint64_t mostStates);

  /// Null if the search leaves nothing out.
  reduction::Reducer* reducer() const { return reducer_.get(); }
  bool hasFound(std::size_t watch) const;
  /// A short run to one of the watches, of which some has been found.
  Hit nearest(std::vector<std::size_t> watches) const;
  /// Runs, not always short ones, that together pass each of these watches that has been found.
  std::vector<Hit> passing(const std::vector<std::size_t>& watches) const;

private:
  /// The watch of its orbit that the search has found nearest to the start, and how near.
  std::pair<std::size_t, std::size_t> nearestImage(std::size_t watch) const;

  Search& search_;
  bool reduces_;
  std::vector<reduction::Watch> watches_;
  /// For each watch, the transition that it waits for, or `none`.
  std::vector<ir::Id> transitions_;
  std::unique_ptr<reduction::Reducer> reducer_;
};

} // namespace lowerc::backends

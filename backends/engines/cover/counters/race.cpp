#include "backends/common/budget.h"
#include "backends/engines/cover/counters/search.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

#include <mutex>

namespace lowerc::backends::counters {

namespace {

/// Threads take turns at the search that has done the least. Once one has concluded, the others go on only until they
/// have done as much.
class Race {
public:
  Race(std::vector<std::unique_ptr<Search>> searches, const Resources& resources) : resources_(resources) {
    resources_.memoryBytes /= searches.size();
    for (std::unique_ptr<Search>& search : searches) {
      lanes_.emplace_back().search = std::move(search);
    }
  }

  RaceResult run(std::uint64_t mostWork) {
    // Most nets are done before a thread could be started.
    constexpr std::uint64_t workAlone = 1'000'000;
    drive(std::min(workAlone, mostWork));
    if (nextLane(mostWork) != nullptr) {
      parallelFor(lanes_.size(), resources_.threads, [&](std::size_t /*index*/) { drive(mostWork); });
    }
    std::vector<std::string> reasons;
    Stop::Cause cause = Stop::Cause::Incomplete;
    std::string obstacle;
    for (Lane& lane : lanes_) {
      if (lane.hasAnswer() && lane.work == winningWork_) {
        return std::move(lane.result);
      }
      obstacle += lane.search != nullptr ? lane.search->obstacle() : lane.result.obstacle;
      const auto* gaveUp = std::get_if<GaveUp>(&lane.result.conclusion);
      if (gaveUp != nullptr && !gaveUp->stop.reason.empty() && !llvm::is_contained(reasons, gaveUp->stop.reason)) {
        reasons.push_back(gaveUp->stop.reason);
        cause = std::max(cause, gaveUp->stop.cause);
      }
    }
    return {GaveUp{{cause, ir::join(reasons, "; ")}}, "", obstacle};
  }

private:
  struct Lane {
    /// Null once it has ended.
    std::unique_ptr<Search> search;
    std::uint64_t work = 0;
    bool isTaken = false;
    RaceResult result;

    bool hasAnswer() const { return !std::holds_alternative<GaveUp>(result.conclusion); }
  };

  Lane* nextLane(std::uint64_t limit) {
    Lane* next = nullptr;
    for (Lane& lane : lanes_) {
      const bool isReady = !lane.isTaken && lane.search != nullptr && lane.work < std::min(limit, winningWork_);
      if (isReady && (next == nullptr || lane.work < next->work)) {
        next = &lane;
      }
    }
    return next;
  }

  /// The limits are checked at points that the search's own work fixes.
  void takeTurn(Lane& lane) const {
    constexpr std::uint64_t workPerTurn = 200'000;
    std::optional<Conclusion> conclusion;
    try {
      checkBudget(resources_, lane.search->bytes());
      while (!conclusion && lane.search->work() < lane.work + workPerTurn) {
        conclusion = lane.search->step();
      }
    } catch (const OutOfBudget& reason) {
      conclusion = GaveUp{reason.stop()};
    }
    // A turn always counts, so that a search which has only drawn level with the winner cannot tie with it.
    lane.work = std::max(lane.work + 1, lane.search->work());
    if (conclusion) {
      lane.result = {std::move(*conclusion), lane.search->method(), lane.search->obstacle()};
      lane.search.reset();
    }
  }

  void drive(std::uint64_t limit) {
    std::unique_lock lock(mutex_);
    while (Lane* lane = nextLane(limit)) {
      lane->isTaken = true;
      lock.unlock();
      takeTurn(*lane);
      lock.lock();
      lane->isTaken = false;
      if (lane->hasAnswer()) {
        winningWork_ = std::min(winningWork_, lane->work);
      }
    }
  }

  Resources resources_;
  std::vector<Lane> lanes_;
  std::mutex mutex_;
  std::uint64_t winningWork_ = std::numeric_limits<std::uint64_t>::max();
};

} // namespace

RaceResult race(std::vector<std::unique_ptr<Search>> searches, const Resources& resources, std::uint64_t mostWork) {
  return Race(std::move(searches), resources).run(mostWork);
}

} // namespace lowerc::backends::counters

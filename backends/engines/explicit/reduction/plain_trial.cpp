#include "backends/engines/explicit/reduction/plain_trial.h"

#include "backends/common/budget.h"

namespace lowerc::backends::reduction {

PlainTrial::PlainTrial(const Stepper& stepper, const Resources& resources)
    : search_(std::in_place, stepper, resources, nullptr) {}

bool PlainTrial::endsWithin(ir::Work work) {
  constexpr ir::Work mostWork = 100'000'000;
  if (!search_) {
    return false;
  }
  const std::uint64_t mostStates = mostWork / search_->workToStore();
  try {
    const auto goesOn = [&](SideSearch::Index) { return search_->work() < std::min(work, mostWork); };
    if (search_->run(mostStates, goesOn)) {
      return true;
    }
    if (search_->work() >= mostWork || search_->size() > mostStates) {
      search_.reset();
    }
  } catch (const OutOfBudget&) {
    search_.reset(); // The reduced search may still fit into the memory.
  }
  return false;
}

} // namespace lowerc::backends::reduction

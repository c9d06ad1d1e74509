#include "backends/emitters/common/exactness.h"

#include "backends/engines/explicit/engine.h"
#include "backends/engines/symbolic/engine.h"
#include "backends/flat/flat_model.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;

bool isSoonSeenToBeExact(const Model& model, const Resources& resources) {
  constexpr Work fewStates = 20'000;
  constexpr Work fewNodes = 1'000'000;
  if (llvm::none_of(model.rules, [](const Rule& rule) { return rule.isApproximate() || rule.marksBound(); })) {
    return true;
  }
  if (!hasWideInput(model)) {
    return isExactWhereReached(model, {resources, fewStates});
  }
  Model probed = model;
  probed.fairness.clear();
  probed.queries = {{.isProbe = true}};
  Warnings unasked;
  const Answer answer = solve(symbolicEngine(), probed, {resources, fewNodes}, unasked).answers.front();
  return answer.resolution == Resolution::Proved && answer.approximateRule == none && answer.boundRule == none;
}

} // namespace lowerc::backends

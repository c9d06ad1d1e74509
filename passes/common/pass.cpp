#include "passes/common/pass.h"

#include "ir/analysis/verifier.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Why the pass must not run on the model; empty if it may.
std::string obstacleTo(const Pass& pass, const Model& model) {
  if (!pass.needsAbsent.empty()) {
    if (const FeatureSet present = structureOf(model) & pass.needsAbsent; !present.empty()) {
      return std::string("does not take ") + describe(present.first());
    }
  }
  const Aspects lost = Observation(model).aspects() - pass.preserves;
  return lost.empty() || model.queries.empty() ? "" : std::string("does not preserve ") + describe(lost.first());
}

void verifyDirection(const Pass& pass, const Model& before, const Model& after) {
  const auto adds = [&](bool (Rule::*isMarked)() const) {
    return llvm::any_of(after.rules, std::mem_fn(isMarked)) && llvm::none_of(before.rules, std::mem_fn(isMarked));
  };
  if ((pass.direction == Direction::Exact && adds(&Rule::isApproximate)) ||
      (pass.direction < Direction::Bounded && adds(&Rule::marksBound))) {
    throw Error(code::invalidModel, {}, "it has marked a rule in a way that its direction does not allow");
  }
}

} // namespace

void Transformed::then(Transformed next) {
  model = std::move(next.model);
  lift = [outer = std::move(lift), inner = std::move(next.lift)](const Trace& trace, const Aim& aim) {
    return outer(inner(trace, aim), aim);
  };
  direction = std::max(direction, next.direction);
  llvm::append_range(log, next.log);
}

Transformed runPass(const Model& model, const Pass& pass, const Bounds& bounds) {
  const std::string name = pass.name;
  const auto skipped = [&](const std::string& why) {
    return Transformed{.model = model, .log = {name + " (skipped: it " + why + ")"}};
  };
  if (const std::string obstacle = obstacleTo(pass, model); !obstacle.empty()) {
    if (pass.role == Pass::Role::Lowering) {
      throw Error(code::unsupported, {}, "the pass " + name + " " + obstacle);
    }
    return skipped(obstacle);
  }
  Transformed result;
  try {
    result = pass.run(model, bounds);
  } catch (const Error& error) {
    // A number or an expression that outgrows its limit here need not do so in any run.
    if (pass.role != Pass::Role::Optimising || error.diagnostic().code != code::limit) {
      throw;
    }
    return skipped("has met a limit");
  }
  try {
    verify(result.model);
    verifyDirection(pass, model, result.model);
  } catch (const Error& broken) {
    throw Error(code::internal, broken.diagnostic().place, "the pass " + name + " broke the model: " + broken.what());
  }
  result.direction = pass.direction;
  result.log = {name};
  return result;
}

Transformed runPasses(const Model& model, const std::vector<Pass>& passes, const Bounds& bounds) {
  Transformed result{passes.empty() ? model : Model()};
  for (const Pass& pass : passes) {
    result.then(runPass(&pass == passes.data() ? model : result.model, pass, bounds));
  }
  return result;
}

} // namespace lowerc::passes

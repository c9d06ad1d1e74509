#include "tools/lowerc/check/pipeline.h"

#include "backends/common/budget.h"
#include "ir/text/lir.h"
#include "passes/common/select.h"
#include "passes/registry.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

bool isOptimising(const passes::Pass& pass) {
  return pass.role == passes::Pass::Role::Optimising;
}

} // namespace

const passes::Transformed& Prepared::made() const {
  if (!transformed) {
    throw Error({failure.value_or(Diagnostic())});
  }
  return *transformed;
}

Pipeline::Pipeline(const Options& options, std::ostream& log) : options_(options), log_(log) {
  if (options.passes) {
    chosen_ = mapToVector(*options.passes, passes::passNamed);
  }
}

/// Without a query, the states are what is asked for.
bool Pipeline::mayOptimise(const Model& model) const {
  return options_.level != 0 && !options_.passes && !model.queries.empty() && !model.haltsWhenStuck;
}

std::vector<passes::Pass> Pipeline::passesFor(const Model& model, const Preparation& preparation) const {
  if (options_.passes && preparation.further.empty()) {
    return chosen_;
  }
  // `-O0` is for counting states, which only a finite model has.
  const bool slices = options_.level != 0 || !preparation.fragment.isFinite();
  std::vector<passes::Pass> passes =
      passes::pipelineFor(model, preparation.fragment, slices, preparation.cutsRecursion);
  if (preparation.optimises && mayOptimise(model)) {
    llvm::append_range(passes, passes::optimisingPasses());
  }
  llvm::append_range(passes, preparation.further);
  return passes;
}

passes::Transformed Pipeline::runEach(const Model& model, llvm::ArrayRef<passes::Pass> passes, bool isShown) const {
  using Clock = std::chrono::steady_clock;
  // That an engine does not take a model says more than that time ran out, and is usually known at once.
  constexpr std::chrono::milliseconds grace(200);
  const bool isMeasured = isShown && options_.passStatistics;
  std::optional<passes::Transformed> result;
  for (const passes::Pass& pass : passes) {
    options_.resources.showActivity(pass.name);
    if (const std::optional<backends::Stop> stop = options_.resources.whyOver();
        stop && options_.command != Command::Emit) {
      if (isOptimising(pass)) {
        continue;
      }
      if (stop->cause != backends::Stop::Cause::Time || Clock::now() - grace > options_.resources.deadline) {
        throw backends::OutOfBudget(*stop + (std::string(" before the pass ") + pass.name));
      }
    }
    const Model& input = result ? result->model : model;
    const passes::Size before = isMeasured ? passes::sizeOf(input) : passes::Size();
    const Clock::time_point start = Clock::now();
    passes::Transformed next = passes::runPass(input, pass, options_.bounds);
    if (isMeasured) {
      const std::chrono::duration<double> taken = Clock::now() - start;
      passes::addRun(*options_.passStatistics, pass.name, taken.count(), before, passes::sizeOf(next.model));
    }
    if (isShown && options_.printAfterAll) {
      log_ << "// ---- after " << next.log.front() << ", which " << pass.summary << "\n" << print(next.model) << "\n";
    }
    (result ? *result : result.emplace()).then(std::move(next));
  }
  return result ? std::move(*result) : passes::Transformed{model};
}

passes::Transformed Pipeline::run(const Model& model, const Preparation& preparation) const {
  return runEach(model, passesFor(model, preparation), preparation.isShown);
}

passes::Transformed Pipeline::optimiseAgain(const Prepared& prepared, const Model& variant) const {
  if (!prepared.unoptimised) {
    return {variant};
  }
  const std::vector<passes::Pass> all = options_.passes ? chosen_ : passes::optimisingPasses();
  return runEach(variant, llvm::makeArrayRef(all).drop_until(isOptimising), false);
}

std::optional<Diagnostic> Pipeline::refusal(const Model& model, const std::vector<Id>& queries,
                                            const Preparation& preparation) const try {
  const Model selected = passes::selectQueries(model, queries);
  std::vector<passes::Pass> needed = passesFor(selected, preparation);
  std::erase_if(needed, isOptimising);
  runEach(selected, needed, false);
  return std::nullopt;
} catch (const Error& error) {
  return error.diagnostic();
}

Prepared Pipeline::prepare(const Model& model, const std::vector<Id>& queries, const Preparation& preparation) const {
  Prepared prepared{queries, passes::selectQueries(model, queries)};
  Diagnostic failure;
  try {
    const std::vector<passes::Pass> all = passesFor(prepared.original, preparation);
    const llvm::ArrayRef<passes::Pass> rest = llvm::makeArrayRef(all).drop_until(isOptimising);
    passes::Transformed made =
        runEach(prepared.original, llvm::makeArrayRef(all).drop_back(rest.size()), preparation.isShown);
    if (!rest.empty()) {
      passes::Transformed optimised = made.with({});
      optimised.then(runEach(made.model, rest, preparation.isShown));
      prepared.unoptimised = std::exchange(made, std::move(optimised));
    }
    prepared.transformed = std::move(made);
    return prepared;
  } catch (const Error& error) {
    if (error.diagnostic().code == code::internal) {
      throw;
    }
    failure = error.diagnostic();
  }
  // Only the main attempts are worth the time that it takes to find the query at fault.
  const bool isModelAtFault = !preparation.isShown || refusal(model, {}, preparation).has_value();
  std::vector<Id> accepted;
  for (const Id query : queries) {
    if (const std::optional<Diagnostic> own = isModelAtFault ? failure : refusal(model, {query}, preparation)) {
      prepared.refused.emplace(query, *own);
    } else {
      accepted.push_back(query);
    }
  }
  if (isModelAtFault || prepared.refused.empty()) {
    for (const Id query : accepted) {
      prepared.refused.emplace(query, failure);
    }
    prepared.failure = failure;
    return prepared;
  }
  Prepared rest = prepare(model, accepted, preparation);
  rest.refused.merge(prepared.refused);
  return rest;
}

} // namespace lowerc::driver

#include "tools/lowerc/check/pipeline.h"

#include "ir/text/printer.h"
#include "passes/common/select.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <numeric>

namespace lowerc::driver {

using namespace ir;

namespace {

constexpr const char* beforePass = " before the pass ";

llvm::ArrayRef<passes::Pass> fromFirstOptional(llvm::ArrayRef<passes::Pass> all) {
  return all.drop_until(std::mem_fn(&passes::Pass::isOptional));
}

} // namespace

const passes::Transformed& Prepared::made() const {
  if (!transformed) {
    throw Error({failure.value_or(Diagnostic())});
  }
  return *transformed;
}

std::vector<Id> allQueries(const Model& model) {
  std::vector<Id> queries(model.queries.size());
  std::iota(queries.begin(), queries.end(), 0);
  return queries;
}

Pipeline::Pipeline(const Options& options, std::ostream& log) : options_(options), log_(log) {
  for (const std::string& name : options.passes.value_or(std::vector<std::string>())) {
    chosen_.push_back(passes::passNamed(name, bounds()));
  }
}

Pipeline Pipeline::keeping(Keeps keeps) const {
  Pipeline other = *this;
  other.keeps_ = keeps;
  return other;
}

passes::Bounds Pipeline::bounds() const {
  passes::Bounds bounds = options_.bounds;
  bounds.cutsRecursion = keeps_ == Keeps::StackToDepth;
  return bounds;
}

std::vector<passes::Pass> Pipeline::passesFor(const Model& model) const {
  if (options_.passes) {
    return chosen_;
  }
  switch (keeps_) {
  case Keeps::Stack:
    return passes::passesKeepingStack(model);
  case Keeps::Objects:
    return passes::passesKeepingObjects(model);
  case Keeps::Data:
    return passes::passesKeepingData(model, bounds());
  default:
    break;
  }
  std::vector<passes::Pass> passes = passes::defaultPipeline(model, options_.level != 0, bounds());
  if (optimises(model)) {
    llvm::append_range(passes, passes::optimisingPasses());
  }
  return passes;
}

/// Translations and flow graphs are read beside the source, so they keep its steps. Without a query, the states are
/// what is asked for.
bool Pipeline::optimises(const Model& model) const {
  const bool searches = options_.command == Command::Emit ? options_.emit == "ir" : options_.engine != Engine::Flavers;
  return searches && options_.level != 0 && !model.queries.empty() && !model.haltsWhenStuck;
}

passes::Transformed Pipeline::runEach(const Model& model, llvm::ArrayRef<passes::Pass> passes, bool isSeen) const {
  using Clock = std::chrono::steady_clock;
  // That an engine does not take a model says more than that time ran out, and is usually known at once.
  constexpr std::chrono::milliseconds grace(200);
  const bool isMeasured = isSeen && options_.passStatistics;
  std::optional<passes::Transformed> result;
  for (const passes::Pass& pass : passes) {
    options_.resources.showActivity(pass.name);
    if (const char* why = options_.command != Command::Emit ? options_.resources.whyOver() : nullptr) {
      if (pass.isOptional) {
        continue;
      }
      if (why != backends::stop::byTime || Clock::now() - grace > options_.resources.deadline) {
        throw Error(code::limit, {}, why + std::string(beforePass) + pass.name);
      }
    }
    const Model& input = result ? result->model : model;
    const passes::Size before = isMeasured ? passes::sizeOf(input) : passes::Size();
    const Clock::time_point start = Clock::now();
    passes::Transformed next = passes::runPasses(input, {pass}, [&](const passes::Pass& /*pass*/, const Model& made) {
      if (isMeasured) {
        const std::chrono::duration<double> taken = Clock::now() - start;
        passes::addRun(*options_.passStatistics, pass.name, taken.count(), before, passes::sizeOf(made));
      }
      if (isSeen && options_.printAfterAll) {
        log_ << "// ---- after " << pass.name << ", which " << pass.summary << "\n" << print(made) << "\n";
      }
    });
    (result ? *result : result.emplace()).then(std::move(next));
  }
  return result ? std::move(*result) : passes::Transformed{model};
}

passes::Transformed Pipeline::run(const Model& model) const {
  return runEach(model, passesFor(model), true);
}

passes::Transformed Pipeline::optimiseAgain(const Model& selected, const Model& variant) const {
  return runEach(variant, fromFirstOptional(passesFor(selected)), false);
}

std::optional<Diagnostic> Pipeline::refusal(const Model& model, const std::vector<Id>& queries) const {
  try {
    const Model selected = passes::selectQueries(model, queries);
    std::vector<passes::Pass> needed = passesFor(selected);
    std::erase_if(needed, std::mem_fn(&passes::Pass::isOptional));
    runEach(selected, needed, false);
    return std::nullopt;
  } catch (const Error& error) {
    return error.diagnostic();
  }
}

Prepared Pipeline::prepare(const Model& model, const std::vector<Id>& queries) const {
  Prepared prepared{queries, passes::selectQueries(model, queries)};
  std::optional<Diagnostic> failure;
  try {
    const std::vector<passes::Pass> all = passesFor(prepared.selected);
    const llvm::ArrayRef<passes::Pass> rest = fromFirstOptional(all);
    passes::Transformed made = runEach(prepared.selected, llvm::makeArrayRef(all).drop_back(rest.size()), true);
    if (!rest.empty()) {
      passes::Transformed optimised{{}, made.lift};
      optimised.then(runEach(made.model, rest, true));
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
  // One query that a pass cannot take must not cost the others their verdicts.
  const bool modelIsAtFault = llvm::StringRef(failure->message).contains(beforePass) || refusal(model, {}).has_value();
  std::vector<Id> accepted;
  for (const Id query : queries) {
    if (const std::optional<Diagnostic> own = modelIsAtFault ? failure : refusal(model, {query})) {
      prepared.refused.emplace(query, *own);
    } else {
      accepted.push_back(query);
    }
  }
  if (modelIsAtFault || prepared.refused.empty()) {
    for (const Id query : accepted) {
      prepared.refused.emplace(query, *failure);
    }
    prepared.failure = failure;
    return prepared;
  }
  Prepared rest = prepare(model, accepted);
  rest.refused.merge(prepared.refused);
  return rest;
}

} // namespace lowerc::driver

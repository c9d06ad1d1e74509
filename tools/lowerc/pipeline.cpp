#include "tools/lowerc/pipeline.h"

#include "ir/printer.h"
#include "passes/select.h"

#include <numeric>

namespace lowerc::driver {

using namespace ir;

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
    return passes::defaultPipeline(model, options_.level != 0, bounds());
  }
}

passes::Transformed Pipeline::run(const Model& model) const {
  return passes::runPasses(model, passesFor(model), [&](const passes::Pass& pass, const Model& result) {
    if (options_.printAfterAll) {
      log_ << "// ---- after " << pass.name << ", which " << pass.summary << "\n" << print(result) << "\n";
    }
  });
}

std::optional<Diagnostic> Pipeline::refusal(const Model& model, const std::vector<Id>& queries) const {
  try {
    const Model selected = passes::selectQueries(model, queries);
    passes::runPasses(selected, passesFor(selected));
    return std::nullopt;
  } catch (const Error& error) {
    return error.diagnostic();
  }
}

Prepared Pipeline::prepare(const Model& model, const std::vector<Id>& queries) const {
  Prepared prepared{queries, passes::selectQueries(model, queries)};
  std::optional<Diagnostic> failure;
  try {
    prepared.transformed = run(prepared.selected);
    return prepared;
  } catch (const Error& error) {
    if (error.diagnostic().code == code::internal) {
      throw;
    }
    failure = error.diagnostic();
  }
  // One query that a pass cannot take must not cost the others their verdicts.
  const bool modelIsAtFault = refusal(model, {}).has_value();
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

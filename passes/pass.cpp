#include "passes/pass.h"

#include "ir/diagnostics.h"
#include "ir/features.h"
#include "ir/verifier.h"
#include "passes/abstract_data.h"
#include "passes/slice.h"

namespace lowerc::passes {

using namespace ir;

void Transformed::then(Transformed next) {
  model = std::move(next.model);
  lift = [outer = std::move(lift), inner = std::move(next.lift)](const Trace& trace) { return outer(inner(trace)); };
}

const std::vector<Pass>& allPasses() {
  static const std::vector<Pass> passes = {
      {"slice", "drops the fields and parameters that reach no guard or query; exact", slice},
      {"abstract-data", "makes numbers and strings finite; exact unless it marks a rule as approximate", abstractData},
  };
  return passes;
}

const Pass& passNamed(const std::string& name) {
  std::vector<std::string> names;
  for (const Pass& pass : allPasses()) {
    if (pass.name == name) {
      return pass;
    }
    names.emplace_back(pass.name);
  }
  throw Error(code::badCommandLine, {}, unknownNameMessage("pass", name, names));
}

std::vector<Pass> defaultPipeline(const Model& model, bool optimise) {
  std::vector<Pass> passes;
  if (optimise) {
    passes.push_back(passNamed("slice"));
  }
  if (Features(model).use(Feature::UnboundedData) != nullptr) {
    passes.push_back(passNamed("abstract-data"));
  }
  return passes;
}

Transformed runPasses(const Model& model, const std::vector<Pass>& passes, const PassObserver& observer) {
  Transformed result{passes.empty() ? model : Model()};
  for (const Pass& pass : passes) {
    result.then(pass.run(&pass == passes.data() ? model : result.model));
    if (observer) {
      observer(pass, result.model);
    }
    try {
      verify(result.model);
    } catch (const Error& broken) {
      throw Error(code::internal, broken.diagnostic().place,
                  "the pass " + std::string(pass.name) + " broke the model: " + broken.what());
    }
  }
  return result;
}

} // namespace lowerc::passes

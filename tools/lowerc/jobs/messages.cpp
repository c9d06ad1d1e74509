// The XML messages of runs, in the languages that have any.
#include "ir/core/ranges.h"
#include "tools/lowerc/jobs/subject.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

void renderTrace(const Loaded& loaded, SourceTrace& trace, Warnings& warnings) {
  const std::vector<Step> fired = mapToVector(trace.steps, [&](const SourceStep& step) { return step.fired; });
  const std::vector<std::string> messages = loaded.renderMessages(loaded.model, fired, warnings);
  for (auto [step, message] : llvm::zip(trace.steps, messages)) {
    step.message = message;
  }
  if (messages.size() < fired.size()) {
    warnings.add(code::approximation, trace.steps[messages.size()].place,
                 "the messages of a run cannot be written out from this step on");
  }
}

} // namespace

void renderMessages(const Loaded& loaded, std::vector<Result>& results, Warnings& warnings) {
  if (!loaded.renderMessages) {
    return;
  }
  const auto render = [&](SourceTrace& trace) { renderTrace(loaded, trace, warnings); };
  for (Result& result : results) {
    if (result.trace) {
      render(*result.trace);
    }
    for (Result::Finding& each : result.findings) {
      render(each.trace);
    }
    for (Result::IndistinguishableRun& each : result.indistinguishable) {
      render(each.trace);
    }
    for (auto& item : llvm::make_second_range(result.witnesses)) {
      render(item);
    }
  }
}

} // namespace lowerc::driver

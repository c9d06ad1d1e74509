#include "tools/lowerc/messages.h"

#include "ir/semantics/interpreter.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

/// A correlation set puts values of the state into a message, so the run is replayed.
void renderPartnerMessages(const Loaded& loaded, SourceTrace& trace, Warnings& warnings) {
  const Interpreter interpreter(loaded.model);
  std::optional<State> state = interpreter.start({});
  for (SourceStep& step : trace.steps) {
    if (!state || step.fired.rule == none || !interpreter.advance(*state, step.fired)) {
      warnings.add(code::approximation, step.place, "the messages of a run cannot be written out from this step on");
      return;
    }
    step.message = loaded.partnerMessages(loaded.model, loaded.model.rules[step.fired.rule], *state, warnings);
  }
}

} // namespace

void renderMessages(const Loaded& loaded, std::vector<Result>& results, Warnings& warnings) {
  const auto render = [&](SourceTrace& trace) {
    if (loaded.partnerMessages) {
      renderPartnerMessages(loaded, trace, warnings);
    } else if (loaded.conversation != nullptr) {
      for (SourceStep& step : trace.steps) {
        step.message = loaded.conversation->render(step.fired, warnings);
      }
    }
  };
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

#include "tools/lowerc/report/trace_text.h"
#include "tools/lowerc/run/run.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

std::string formatReplays(const Report& report, const Palette& palette) {
  std::string traces;
  std::string summary;
  for (const Result& result : report.results) {
    const bool hasSteps = result.trace && !result.trace->steps.empty();
    traces += hasSteps ? palette.bold(oneLine(result.property)) + ":\n" + formatTrace(*result.trace) + "\n" : "";
    const char* word = result.verdict == Verdict::Holds      ? "replays    "
                       : result.verdict == Verdict::Violated ? "differs    "
                                                             : "undecided  ";
    summary += palette.of(result.verdict, word) + oneLine(result.property) +
               (result.reason.empty() ? "" : ": " + oneLine(result.reason)) + "\n";
  }
  return traces + summary;
}

} // namespace

std::string formatRun(const Report& report, const Palette& palette) {
  if (report.results.front().method == replayMethod) {
    return formatReplays(report, palette);
  }
  const Result& run = report.results.front();
  std::string text = run.trace && !run.trace->steps.empty() ? formatTrace(*run.trace) + "\n" : "";
  for (const Result& result : llvm::drop_begin(report.results)) {
    const char* word = result.verdict == Verdict::Holds      ? "met        "
                       : result.verdict == Verdict::Violated ? "not met    "
                                                             : "undecided  ";
    text += palette.of(result.verdict, word) + oneLine(result.property) + "\n";
    if (!result.reason.empty() && result.reason != run.reason) {
      text += "           " + oneLine(result.reason) + "\n";
    }
  }
  if (run.verdict != Verdict::Holds) {
    text += run.verdict == Verdict::Violated
                ? (run.method == recordingMethod ? "The recording breaks the conversation: "
                                                 : "The run breaks the scenario: ")
                : "The run is undecided: ";
    text += oneLine(run.reason) + "\n";
  }
  return text + formatNotes(report);
}

} // namespace lowerc::driver

#include "tools/lowerc/presentation.h"

#include "tools/lowerc/page/page.h"
#include "tools/lowerc/process/memory.h"
#include "tools/lowerc/report/json.h"
#include "tools/lowerc/report/text.h"
#include "tools/lowerc/run/run.h"

#include <llvm/ADT/STLExtras.h>
#include <unistd.h>

namespace lowerc::driver {

using namespace ir;

namespace {

std::string textOf(const Report& report, const Options& options, const Palette& palette) {
  switch (options.command) {
  case Command::Emit:
    return report.output.value_or("");
  case Command::Lint:
    return formatDiagnostics(report, palette) + formatNotes(report);
  case Command::Run:
    return options.isInteractive && options.output.empty() && !report.isCutShort ? "" : formatRun(report, palette);
  case Command::Match:
    return formatMatches(report, palette);
  default:
    return options.each ? formatEach(report, palette) : formatResults(report, palette);
  }
}

Status statusOf(Report& report, const Options& options, const Gate& gate) {
  if (report.hasBadInput) {
    return Status::BadInput;
  }
  if (report.isCutShort && options.command == Command::Emit) {
    return Status::Undecided;
  }
  const Status status = report.matches && !report.matches->empty() ? Status::Success : gate.statusOf(report);
  // The gate has weighed the unknown results of a check that is cut short, but not the files that it still owes.
  const bool owesFiles = options.command == Command::Check && !(options.certificate + options.messages).empty();
  const bool isUnfinished = isInterrupted() || (report.isCutShort && (options.command == Command::Lint || owesFiles));
  return status == Status::Success && isUnfinished ? Status::Undecided : status;
}

Presentation present(Report& report, const Options& options, const Gate& gate, const Console& console,
                     const Limits& limits) {
  Presentation shown;
  // What a limit leaves of a check are unknown results, which a baseline can accept like any others.
  const bool lacksFindings = report.isCutShort && options.command == Command::Lint;
  shown.baseline = gate.review(report, !report.hasBadInput && !lacksFindings && !isInterrupted());
  shown.status = statusOf(report, options, gate);
  shown.text = render(report, shown.status, options, console, limits);
  // Those of `lint` are what was asked for, so they are the output.
  if (options.command != Command::Lint) {
    shown.diagnostics = diagnosticsBeside(report, options, console);
  }
  return shown;
}

/// What tells findings apart stays.
void dropSteps(SourceTrace& trace) {
  const std::uint64_t length = trace.steps.size() + (trace.gap ? trace.gap->count : 0);
  trace = {.controlLocations = std::move(trace.controlLocations), .gap = SourceTrace::Gap{0, length}};
}

void dropTracesAndPictures(Report& report) {
  for (Result& result : report.results) {
    if (result.trace) {
      dropSteps(*result.trace);
    }
    for (Result::Finding& finding : result.findings) {
      dropSteps(finding.trace);
    }
    result.witness.reset();
    result.witnesses.clear();
    result.indistinguishable.clear();
    result.strategies.clear();
  }
  for (Subject& subject : llvm::make_second_range(report.subjects)) {
    subject.picture.clear();
  }
}

/// The work before has had half of the second that a limit leaves.
Limits limitsOfPresenting(const Report& report, const Options& options) {
  using namespace std::chrono_literals;
  Limits limits{.deadline = options.resources.deadline,
                .memoryBytes = options.resources.memoryBytes,
                .grace = 850ms,
                .leastTime = 250ms};
  if (options.hasManyModels()) {
    // The limits are for each model, and the report may use the time that the models have left.
    if (options.timeLimit) {
      constexpr std::chrono::hours farOff(100'000);
      const std::chrono::duration<double> further =
          *options.timeLimit * (std::max<double>(report.models.size(), 1) - 1);
      limits.deadline +=
          std::chrono::duration_cast<Clock::duration>(std::min<std::chrono::duration<double>>(further, farOff));
      limits.deadline = std::max(limits.deadline, Clock::now() - 500ms);
    }
    limits.memoryBytes += options.hasMemoryLimit ? residentBytes(getpid()) : 0;
  }
  return limits;
}

} // namespace

std::string render(Report& report, Status status, const Options& options, const Console& console,
                   const Limits& limits) {
  switch (options.format) {
  case Format::Json:
    return formatJson(report);
  case Format::Sarif:
    return formatSarif(report, status, !options.baseline.empty());
  case Format::Html:
    return formatPage(report, options.files, limits);
  default:
    return textOf(report, options, {console.allowsColour && console.outIsTerminal && options.output.empty()});
  }
}

std::string diagnosticsBeside(const Report& report, const Options& options, const Console& console) {
  return options.format == Format::Json ? ""
                                        : formatDiagnostics(report, {console.allowsColour && console.errIsTerminal});
}

Presentation presentWithinLimits(Report& report, const Options& options, const Gate& gate, const Console& console,
                                 ProgressLine& progress) {
  const Limits limits = limitsOfPresenting(report, options);
  if (!console.ownsProcess || report.results.empty()) {
    return present(report, options, gate, console, limits);
  }
  std::vector<std::string> parts;
  std::string output;
  const Work work{[&](backends::Supervision& supervision, const Send& send) {
                    supervision.activity = "writing the report";
                    const Presentation shown = present(report, options, gate, console, limits);
                    send(std::to_string(static_cast<int>(shown.status)));
                    send(shown.diagnostics);
                    send(shown.baseline.value_or(""));
                    send(shown.text);
                  },
                  [&](std::string part) { parts.push_back(std::move(part)); },
                  [&](std::string_view text) { output += text; }};
  const auto observe = [&](std::size_t /*done*/, const backends::Supervision& supervision) {
    progress.show(supervision);
  };
  const Ending ending = runInWorkers({work}, 1, limits, observe).front();
  if (parts.size() == 4) {
    return {static_cast<Status>(std::stoi(parts[0])), std::move(parts[3]), std::move(parts[1]),
            parts[2].empty() ? std::nullopt : std::optional(std::move(parts[2]))};
  }
  if (ending.stop.empty()) {
    throw Error(code::internal, {}, "writing the report has crashed: " + ending.crash + "; " + oneLine(output));
  }
  dropTracesAndPictures(report);
  report.notes.push_back("Traces and pictures are left out, since " + ending.stop.reason +
                         " while the report was written.");
  return present(report, options, gate, console, limits);
}

} // namespace lowerc::driver

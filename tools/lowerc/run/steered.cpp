#include "tools/lowerc/run/steered.h"

#include "backends/simulation/solver.h"
#include "tools/lowerc/input/inputs.h"
#include "tools/lowerc/jobs/subject.h"
#include "tools/lowerc/output/files.h"
#include "tools/lowerc/report/json.h"
#include "tools/lowerc/run/run.h"

#include <ostream>

namespace lowerc::driver {

using namespace ir;

namespace {

/// `--property` picks traces here. Property files count only for the data that they name.
Loaded loadForSteering(Options options, Warnings& warnings) {
  options.properties.clear();
  return loadInputs(options, warnings);
}

void finishReport(const Loaded& loaded, const Options& options, Report& report, Warnings& warnings) {
  renderMessages(loaded, report.results, warnings);
  report.subjects[""] = subjectOf(loaded.model, options, warnings);
}

Report reportOfRun(SourceTrace trace) {
  return {.results = {{.property = "run", .verdict = Verdict::Holds, .engine = "run", .trace = std::move(trace)}}};
}

} // namespace

Report replayReport(const std::string& path, const Options& options, Warnings& warnings) {
  if (options.seed || options.steps) {
    throw Error(code::badCommandLine, {}, "a trace is replayed as it is, without --seed or --steps");
  }
  const std::vector<SavedTrace> traces = readSavedTraces(path, options);
  const Loaded loaded = loadForSteering(options, warnings);
  const Walker walker(loaded.model);
  options.resources.showActivity("replaying");
  Report report;
  for (const auto& [name, saved] : traces) {
    const Replayed replayed = replaySaved(walker, saved, options.resources);
    Result result{.property = name,
                  .verdict = replayed.verdict,
                  .engine = "run",
                  .reason = replayed.reason,
                  .method = replayMethod};
    if (replayed.initial) {
      result.trace = walker.traceOf(*replayed.initial, replayed.steps);
    }
    if (saved.gap && result.verdict == Verdict::Holds) {
      result.verdict = Verdict::Unknown;
      result.reason = "the report leaves out the steps after the first " + std::to_string(saved.steps.size());
    }
    report.results.push_back(std::move(result));
  }
  finishReport(loaded, options, report, warnings);
  return report;
}

Report runByHand(const std::optional<std::string>& saved, const Options& options, const Console& console,
                 Warnings& warnings) {
  if (options.steps || options.timeLimit) {
    throw Error(code::badCommandLine, {}, "a run by hand ends when you say, without --steps or --time-limit");
  }
  std::ostream& out = options.format == Format::Text || !options.output.empty() ? console.out : console.err;
  const std::vector<SavedTrace> traces = saved ? readSavedTraces(*saved, options) : std::vector<SavedTrace>();
  const FilesRead read;
  const Loaded loaded = loadForSteering(options, warnings);
  const Walker walker(loaded.model);
  Replayed guide;
  if (!traces.empty()) {
    guide = replaySaved(walker, traces.front().trace, options.resources);
    out << "Enter follows the trace of " << oneLine(traces.front().name)
        << (traces.size() > 1 ? "; --property picks another" : "")
        << (guide.reason.empty() ? "" : ". But " + guide.reason) << ".\n";
  }
  std::mt19937_64 random(options.seed.value_or(0));
  const State initial = guide.initial ? *guide.initial : backends::chooseStart(loaded.model, random);
  const auto save = [&](const SourceTrace& trace, const std::string& path) {
    Report report = reportOfRun(trace);
    finishReport(loaded, options, report, warnings);
    requireReplaceable(path, read.paths);
    writeWhole(path, formatJson(report));
  };
  Report report = reportOfRun(stepByHand(walker, initial, guide.steps, options, {console.in, out, save}));
  finishReport(loaded, options, report, warnings);
  return report;
}

} // namespace lowerc::driver

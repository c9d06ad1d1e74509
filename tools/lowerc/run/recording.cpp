#include "tools/lowerc/input/inputs.h"
#include "tools/lowerc/jobs/subject.h"
#include "tools/lowerc/run/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <filesystem>

namespace lowerc::driver {

using namespace ir;

namespace {

/// Numbers compare as numbers, with or without zeros before them.
bool isEarlierName(const std::string& left, const std::string& right) {
  const auto withoutZeros = [](const std::string& name) {
    std::string bare;
    for (std::size_t index = 0; index < name.size(); ++index) {
      const bool leads = bare.empty() || std::isdigit(static_cast<unsigned char>(bare.back())) == 0;
      if (name[index] != '0' || !leads || std::isdigit(static_cast<unsigned char>(name[index + 1])) == 0) {
        bare += name[index];
      }
    }
    return bare;
  };
  const int order = llvm::StringRef(withoutZeros(left)).compare_numeric(withoutZeros(right));
  return order != 0 ? order < 0 : left < right;
}

std::vector<std::string> messageFilesIn(const std::string& folder, Warnings& warnings) {
  std::vector<std::string> paths;
  std::error_code problem;
  for (std::filesystem::directory_iterator entry(folder, problem); !problem && entry != end(entry);
       entry.increment(problem)) {
    if (!entry->path().filename().string().starts_with('.')) {
      paths.push_back(entry->path().string());
    }
  }
  llvm::sort(paths, isEarlierName);
  std::erase_if(paths, [&](const std::string& path) {
    const bool isMessage = extensionOf(path) == ".xml" || extensionOf(path) == ".soap";
    if (!isMessage) {
      warnings.add(code::ignoredExtension, wholeFile(path), "only .xml and .soap files are taken for messages");
    }
    return !isMessage;
  });
  if (problem || paths.empty()) {
    throw Error(code::unreadableFile, wholeFile(folder),
                problem ? "cannot read the folder: " + problem.message()
                        : "there is no .xml or .soap file in this folder");
  }
  return paths;
}

/// Each message stands at its own file.
SourceTrace traceOf(const Model& model, const frontends::Playback& playback) {
  SourceTrace trace;
  TraceWriter writer(model, playback.run.initial, none, {});
  for (std::size_t index = 0; index < playback.run.steps.size(); ++index) {
    for (SourceStep& step : writer.describe(playback.run.stateAfter(index), playback.run.steps[index])) {
      if (playback.places[index]) {
        step.place = playback.places[index];
      }
      trace.steps.push_back(std::move(step));
    }
  }
  if (!playback.hasEnded && !playback.breach) {
    trace.controlLocations = controlLocationsIn(model, playback.run.finalState());
  }
  return trace;
}

} // namespace

Report checkRecording(const std::string& folder, const Options& options, Warnings& warnings) {
  if (options.seed || options.steps || !options.givenBounds.empty()) {
    throw Error(code::badCommandLine, {}, "a recording is checked as it is, without --seed, --steps or --bound");
  }
  const Loaded loaded = loadInputs(options, warnings, {.recording = messageFilesIn(folder, warnings)});
  const frontends::Playback playback = loaded.playRecording();
  Report report{.notes = loaded.model.notes, .subjects = {{"", subjectOf(loaded.model, options, warnings)}}};
  Result run{.property = "run",
             .verdict = Verdict::Holds,
             .engine = "run",
             .trace = traceOf(loaded.model, playback),
             .method = recordingMethod};
  if (playback.breach) {
    run.verdict = Verdict::Violated;
    run.reason = playback.breach->message;
    report.diagnostics.push_back(*playback.breach);
  } else if (playback.undecided) {
    run.verdict = Verdict::Unknown;
    run.reason = playback.undecided->message + " (" + playback.undecided->place.str() + ")";
  } else {
    report.notes.emplace_back(playback.hasEnded ? "The recording keeps to the conversation, and ends where it may."
                                                : "The recording keeps to the conversation, but stops before its end.");
  }
  report.results.push_back(std::move(run));
  return report;
}

} // namespace lowerc::driver

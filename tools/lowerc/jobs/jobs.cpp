#include "tools/lowerc/jobs/jobs.h"

#include "backends/common/budget.h"
#include "tools/lowerc/input/file_kinds.h"
#include "tools/lowerc/jobs/worker_result.h"
#include "tools/lowerc/process/interruption.h"
#include "tools/lowerc/report/advice.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>
#include <iostream>

namespace lowerc::driver {

using namespace ir;
using backends::Stop;

namespace {

/// Within a `catch`: the limit that has been met, or nothing.
Stop stopThrown() {
  try {
    throw;
  } catch (const backends::OutOfBudget& limit) {
    return limit.stop();
  } catch (const std::bad_alloc&) {
    return Stop::byLackOfMemory();
  } catch (const std::system_error& error) {
    // There was no room for the stack of a thread.
    return error.code() == std::errc::resource_unavailable_try_again ? Stop::byLackOfMemory() : Stop();
  } catch (...) {
    return hasFailedAllocation() ? Stop::byLackOfMemory() : Stop();
  }
}

Stop inPhase(const Stop& stop, const char* activity) {
  return activity == nullptr ? stop : stop + (" in the phase " + inQuotes(activity));
}

void runJob(Job& job, bool isOneOfMany, backends::Supervision& supervision, std::ostream& log,
            const std::function<void(WorkerResult)>& send) {
  Options& options = job.options;
  if (isOneOfMany) {
    options.startClock();
  }
  if (options.passStatistics) {
    options.passStatistics = std::make_shared<std::vector<passes::PassStatistics>>();
  }
  const FilesRead read;
  Warnings warnings;
  const auto resultOf = [&](WorkerResult::Kind kind, Report report) {
    report.diagnostics.insert(report.diagnostics.begin(), warnings.all().begin(), warnings.all().end());
    if (options.passStatistics) {
      report.passes = *options.passStatistics;
    }
    return WorkerResult{.kind = kind, .report = std::move(report), .filesRead = read.paths};
  };
  const auto saveReport = [&](Report report) { send(resultOf(WorkerResult::Kind::Checkpoint, std::move(report))); };
  const auto saveResult = [&](std::size_t position, Result result) {
    WorkerResult sent{.kind = WorkerResult::Kind::OneResult, .position = position};
    sent.report.results.push_back(std::move(result));
    send(std::move(sent));
  };
  try {
    const Watchdog watchdog(options.resources, supervision);
    Report report = job.run({options, log, warnings, saveReport, saveResult});
    // A library may have blamed the input for its own lack of memory.
    if (report.hasErrors() && hasFailedAllocation()) {
      throw std::bad_alloc();
    }
    send(resultOf(WorkerResult::Kind::Finished, std::move(report)));
  } catch (...) {
    WorkerResult sent = resultOf(WorkerResult::Kind::Failed, {});
    if (const Stop stop = stopThrown(); !stop.empty()) {
      sent.stop = inPhase(stop, supervision.activity);
    } else {
      sent.errors = errorsThrown();
    }
    send(std::move(sent));
  }
}

/// Says in the report what a limit has left undone.
void noteStop(const Stop& stop, const Options& options, Report& report) {
  report.isCutShort = true;
  const auto model = llvm::find_if_not(options.files, holdsProperties);
  const Place place = model == options.files.end() ? Place() : wholeFile(*model);
  if (options.command == Command::Emit) {
    report.diagnostics.push_back({Severity::Error, code::limit, place, "nothing is written, since " + stop.reason});
    return;
  }
  if (options.command == Command::Lint) {
    report.diagnostics.push_back({Severity::Warning, code::limit, place, "it is not checked, since " + stop.reason});
    return;
  }
  if (report.results.empty() && place) {
    report.subjects[""] = {std::filesystem::path(*model).stem().string(), {place}};
  }
  if (report.results.empty() && options.command == Command::Run) {
    report.results.push_back({.property = "run", .engine = "run"});
  } else if (report.results.empty()) {
    for (const std::string& name : options.properties) {
      report.results.push_back({.property = name, .engine = "none"});
    }
    if (options.properties.empty()) {
      report.results.push_back({.property = "all-properties", .engine = "none"});
    }
  }
  bool isExplained = false;
  for (Result& result : report.results) {
    if (result.verdict == Verdict::Unknown && result.reason.empty()) {
      result.setStop(stop);
      isExplained = true;
    }
  }
  if (!isExplained) {
    report.notes.push_back("Further sites, warnings and explanations may be missing, since " + stop.reason + ".");
  }
  addAdvice(options, report.results);
}

/// Puts a job's outcome together from the results that its worker sends.
class Collector {
public:
  bool hasEnded() const { return hasEnded_; }
  void takeOutput(std::string_view text) { output_ += text; }
  const std::string& output() const { return output_; }

  void take(WorkerResult sent) {
    if (sent.kind == WorkerResult::Kind::OneResult) {
      outcome_.report.results.at(sent.position) = std::move(sent.report.results.front());
      return;
    }
    hasEnded_ = sent.kind != WorkerResult::Kind::Checkpoint;
    outcome_.filesRead = std::move(sent.filesRead);
    if (sent.kind == WorkerResult::Kind::Failed) {
      outcome_.report.diagnostics = std::move(sent.report.diagnostics);
      outcome_.errors = std::move(sent.errors);
      stop_ = std::move(sent.stop);
    } else {
      outcome_.report = std::move(sent.report);
    }
  }

  JobOutcome finish(const Ending& ending, const Options& options) {
    if (!hasEnded_ && !ending.stop.empty()) {
      stop_ = inPhase(ending.stop, ending.activity);
    } else if (!hasEnded_) {
      const std::string crash =
          inPhase({.reason = "the work has crashed"}, ending.activity).reason + ": " + ending.crash;
      outcome_.errors = {{Severity::Error, code::internal, {}, crash}};
    }
    if (!outcome_.errors.empty()) {
      outcome_.report = {.diagnostics = std::move(outcome_.report.diagnostics)};
    } else if (!stop_.empty()) {
      noteStop(stop_, options, outcome_.report);
    }
    return std::move(outcome_);
  }

private:
  JobOutcome outcome_;
  bool hasEnded_ = false;
  Stop stop_;
  std::string output_;
};

class JobRunner {
public:
  JobRunner(std::vector<Job> jobs, const Options& options, const Console& console, ProgressLine& progress)
      : jobs_(std::move(jobs)), options_(options), console_(console), progress_(progress),
        areMany_(options.hasManyModels()), collectors_(jobs_.size()), endings_(jobs_.size()) {}

  std::vector<JobOutcome> run() {
    if (console_.catchesSignals && !options_.isInteractive) {
      catchInterruptions();
    }
    const bool areShort = options_.command == Command::Lint;
    if (!console_.ownsProcess && (!areMany_ || areShort)) {
      runInThisProcess();
    } else if (areShort) {
      runInBatches();
    } else {
      runSideBySide();
    }
    std::vector<JobOutcome> outcomes;
    outcomes.reserve(jobs_.size());
    for (auto [job, collector, ending] : llvm::zip(jobs_, collectors_, endings_)) {
      outcomes.push_back(collector.finish(ending, job.options));
      progress_.defer(collector.output());
    }
    return outcomes;
  }

private:
  /// Only the work's own checks keep to the limits here.
  void runInThisProcess() {
    for (std::size_t index = 0; index < jobs_.size(); ++index) {
      backends::Supervision supervision;
      runJob(jobs_[index], areMany_, supervision, console_.err,
             [&](WorkerResult sent) { collectors_[index].take(std::move(sent)); });
    }
  }

  /// A fork takes longer than most of these jobs, so a worker goes on to the next job while it is young.
  void runInBatches() {
    constexpr std::chrono::milliseconds youth(100);
    for (std::size_t next = 0; next < jobs_.size();) {
      WorkerCodec codec;
      const auto runSome = [&](backends::Supervision& supervision, const Send& send) {
        const Clock::time_point start = Clock::now();
        do {
          runInWorker(jobs_[next], codec, supervision, send);
        } while (++next < jobs_.size() && Clock::now() < start + youth && !isInterrupted() && !hasFailedAllocation());
      };
      const auto take = [&](const std::string& bytes) {
        collectors_[next].take(codec.unpack(bytes));
        next += collectors_[next].hasEnded() ? 1 : 0;
      };
      const auto observe = [&](std::size_t /*done*/, const backends::Supervision& /*oldest*/) { showModelsDone(next); };
      const auto takeOutput = [&](std::string_view text) { progress_.defer(text); };
      const Ending ending = runInWorkers({{runSome, take, takeOutput}}, 1, limitsFor(1), observe).front();
      if (next < jobs_.size() && !(ending.stop.reason + ending.crash).empty()) {
        endings_[next++] = ending;
      }
    }
  }

  void runSideBySide() {
    const auto width = static_cast<unsigned>(std::clamp<std::size_t>(jobs_.size(), 1, options_.resources.threads));
    const Limits limits = limitsFor(width);
    std::vector<WorkerCodec> codecs(jobs_.size());
    std::vector<Work> all(jobs_.size());
    for (std::size_t index = 0; index < jobs_.size(); ++index) {
      jobs_[index].options.resources.threads /= width;
      jobs_[index].options.resources.memoryBytes = limits.memoryBytes;
      all[index].run = [&, index](backends::Supervision& supervision, const Send& send) {
        runInWorker(jobs_[index], codecs[index], supervision, send);
      };
      all[index].onMessage = [&, index](const std::string& bytes) {
        collectors_[index].take(codecs[index].unpack(bytes));
      };
      // What is written as the work goes on must not pass through the parent, whose reader could then hold it up.
      if (areMany_ || !(options_.isInteractive || options_.printAfterAll)) {
        all[index].onOutput = [&, index](std::string_view text) { collectors_[index].takeOutput(text); };
      }
    }
    endings_ = runInWorkers(all, width, limits, [&](std::size_t done, const backends::Supervision& oldest) {
      if (areMany_) {
        showModelsDone(done);
      } else {
        progress_.show(oldest);
      }
    });
  }

  void runInWorker(Job& job, WorkerCodec& codec, backends::Supervision& supervision, const Send& send) const {
    runJob(job, areMany_, supervision, std::cerr, [&](WorkerResult sent) { send(codec.pack(std::move(sent))); });
    std::cout.flush();
  }

  /// An engine that is asked to stop needs a moment to replay its traces.
  Limits limitsFor(unsigned width) const {
    return {.deadline = options_.resources.deadline,
            .timeForEach = areMany_ ? options_.timeLimit : std::nullopt,
            .memoryBytes = options_.resources.memoryBytes / (options_.hasMemoryLimit ? 1 : width),
            .grace = std::chrono::milliseconds(500)};
  }

  void showModelsDone(std::size_t count) {
    overall_.activity = "checking";
    overall_.unit = "models done";
    overall_.count = count;
    progress_.show(overall_);
  }

  std::vector<Job> jobs_;
  const Options& options_;
  const Console& console_;
  ProgressLine& progress_;
  bool areMany_;
  std::vector<Collector> collectors_;
  std::vector<Ending> endings_;
  backends::Supervision overall_;
};

} // namespace

std::vector<JobOutcome> runJobs(std::vector<Job> jobs, const Options& options, const Console& console,
                                ProgressLine& progress) {
  return JobRunner(std::move(jobs), options, console, progress).run();
}

std::vector<Diagnostic> errorsThrown() {
  try {
    throw;
  } catch (const Error& error) {
    return error.diagnostics();
  } catch (const std::bad_alloc&) {
    return {{Severity::Error, code::limit, {}, Stop::byLackOfMemory().reason}};
  } catch (const std::exception& error) {
    return {{Severity::Error, code::internal, {}, error.what()}};
  }
}

} // namespace lowerc::driver

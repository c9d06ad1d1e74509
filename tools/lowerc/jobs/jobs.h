// The work on one model, from its files to its report, and what is left of that work if a limit ends it.
#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/process/progress.h"
#include "tools/lowerc/process/workers.h"
#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

/// What a job is given. The job can be ended at any moment, and its report is then made of its checkpoints.
struct JobContext {
  Options& options;
  std::ostream& log;
  ir::Warnings& warnings;
  /// Checkpoints: the whole report so far, in which a result without a reason is open; and one result of that report.
  std::function<void(Report)> saveReport;
  std::function<void(std::size_t, Result)> saveResult;
};

struct Job {
  Options options;
  /// The context's warnings are added to the report.
  std::function<Report(const JobContext&)> run;
};

struct JobOutcome {
  /// Unless the job has finished, what it had by then, with its open results unknown.
  Report report;
  /// Why the input cannot be taken. The report does not have these.
  std::vector<ir::Diagnostic> errors;
  std::vector<std::string> filesRead;
};

/// Runs the jobs within the limits that `options` set for each.
std::vector<JobOutcome> runJobs(std::vector<Job> jobs, const Options& options, const Console& console,
                                ProgressLine& progress);

/// Within a `catch`: what to tell the user.
std::vector<ir::Diagnostic> errorsThrown();

} // namespace lowerc::driver

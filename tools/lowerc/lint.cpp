#include "tools/lowerc/commands.h"
#include "tools/lowerc/input/inputs.h"
#include "tools/lowerc/jobs/jobs.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <filesystem>

namespace lowerc::driver {

using namespace ir;
namespace fs = std::filesystem;

namespace {

Report reportOfLint(LintReport found) {
  return {.diagnostics = std::move(found.diagnostics), .hasBadInput = !found.wasRead};
}

/// The static checks of a model in a text file are those of its reader and verifier.
Report lintByReading(const JobContext& context) try {
  Warnings warnings;
  loadModel(context.options, warnings);
  return reportOfLint({warnings.all()});
} catch (const Error& error) {
  return reportOfLint({error.diagnostics(), error.diagnostic().code != code::unreadableFile});
}

/// A file that means nothing without those that it composes with is only listed under `models`.
Report lintModel(const JobContext& context, const std::vector<std::string>& definitions) {
  const std::vector<std::string>& files = context.options.files;
  const frontends::Frontend& frontend = frontendOf(files.front(), context.options);
  if (!frontend.lint) {
    return frontend.composes ? Report{.models = files} : lintByReading(context);
  }
  frontends::Request request{files, definitions};
  addSettings(context.options, frontend, request);
  return reportOfLint(frontend.lint(request));
}

class Linter {
public:
  Linter(const Options& options, const Console& console, ProgressLine& progress, std::vector<std::string>& filesRead)
      : options_(options), console_(console), progress_(progress), filesRead_(filesRead) {
    options_.files.clear();
    for (const std::string& path : options.files) {
      if (std::error_code problem; fs::is_directory(path, problem)) {
        llvm::append_range(models_, modelsUnder(path, report_.diagnostics));
      } else if (holdsProperties(path)) {
        throw Error(code::badCommandLine, wholeFile(path), "properties need their model; give both to 'check'");
      } else {
        (holdsDefinitions(path) ? definitions_ : models_).push_back(path);
      }
    }
  }

  /// Without a model, each WSDL file stands alone.
  Report run() {
    std::vector<Job> jobs = models_.empty() ? jobsForServices() : std::vector<Job>();
    for (const std::string& path : models_) {
      jobs.push_back(jobFor({path}, [this](const JobContext& context) { return lintModel(context, definitions_); }));
    }
    if (jobs.empty()) {
      throw Error(code::badCommandLine, {}, "no model is given; name some files, or a folder");
    }
    perform(std::move(jobs));
    for (auto& [frontend, files] : std::exchange(composed_, {})) {
      if (frontend->takesDefinitions) {
        files.insert(files.begin(), definitions_.begin(), definitions_.end());
      }
      perform({jobFor(files, lintByReading)});
    }
    return std::move(report_);
  }

private:
  Job jobFor(std::vector<std::string> files, std::function<Report(const JobContext&)> work) const {
    Job job{options_, std::move(work)};
    job.options.files = std::move(files);
    return job;
  }

  std::vector<Job> jobsForServices() const {
    std::vector<Job> jobs;
    for (const std::string& path : definitions_) {
      if (extensionOf(path) == ".wsdl") {
        std::vector<std::string> paths = definitions_;
        std::erase_if(paths, [&](const std::string& other) { return other != path && extensionOf(other) == ".wsdl"; });
        jobs.push_back(jobFor(paths, lintByReading));
      }
    }
    return jobs;
  }

  void perform(std::vector<Job> jobs) {
    for (JobOutcome& outcome : runJobs(std::move(jobs), options_, console_, progress_)) {
      llvm::append_range(filesRead_, outcome.filesRead);
      for (const std::string& path : outcome.report.models) {
        composed_[&frontendOf(path, options_)].push_back(path);
      }
      llvm::append_range(outcome.report.diagnostics, outcome.errors);
      report_.hasBadInput = report_.hasBadInput || outcome.report.hasBadInput || !outcome.errors.empty();
      report_.isCutShort = report_.isCutShort || outcome.report.isCutShort;
      for (Diagnostic& each : outcome.report.diagnostics) {
        // Processes that share a WSDL file would each repeat what is wrong with it.
        if (said_.insert(each.place.str() + each.code + each.message).second) {
          report_.diagnostics.push_back(std::move(each));
        }
      }
    }
  }

  Options options_;
  const Console& console_;
  ProgressLine& progress_;
  std::vector<std::string>& filesRead_;
  std::vector<std::string> definitions_;
  std::vector<std::string> models_;
  std::map<const frontends::Frontend*, std::vector<std::string>> composed_;
  std::set<std::string> said_;
  Report report_;
};

} // namespace

Report lint(const Options& options, const Console& console, ProgressLine& progress,
            std::vector<std::string>& filesRead) {
  return Linter(options, console, progress, filesRead).run();
}

} // namespace lowerc::driver

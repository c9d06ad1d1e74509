#include "tools/lowerc/driver.h"

#include "backends/common/budget.h"
#include "backends/engines/explicit/engine.h"
#include "backends/engines/explicit/jobs.h"
#include "tools/lowerc/check/certificates.h"
#include "tools/lowerc/commands.h"
#include "tools/lowerc/input/inputs.h"
#include "tools/lowerc/jobs/subject.h"
#include "tools/lowerc/output/files.h"
#include "tools/lowerc/presentation.h"
#include "tools/lowerc/process/memory.h"
#include "tools/lowerc/report/text.h"
#include "tools/lowerc/run/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Errno.h>
#include <pthread.h>

#include <ostream>

namespace lowerc::driver {

using namespace ir;

namespace {

Report emit(const JobContext& context) {
  const Options& options = context.options;
  const Pipeline pipeline(options, context.log);
  const Model model = loadModel(options, context.warnings);
  options.resources.showActivity("translating");
  Report report{.output = translate(model, options, pipeline, context.warnings)};
  // An analysis that was cut short may have made the translation a worse one.
  backends::checkBudget(options.resources);
  return report;
}

class Invocation {
public:
  Invocation(const std::vector<std::string>& arguments, const Console& console, JoinCluster join)
      : arguments_(arguments), console_(console), join_(std::move(join)), options_{.format = formatIn(arguments)} {}

  Status run() {
    Status status = Status::BadInput;
    try {
      status = work();
    } catch (...) {
      fail(errorsThrown());
    }
    if (!console_.out.flush()) {
      const Diagnostic lost{
          Severity::Error, code::unwritableFile, {}, "cannot write to standard output: " + writeError_};
      console_.err << formatDiagnostic(lost);
      return Status::BadInput;
    }
    return status;
  }

private:
  Status work() {
    try {
      options_ = parseOptions(arguments_);
      gate_.emplace(options_);
      requireOutputsWritable(options_, read_.paths);
    } catch (const Error&) {
      releaseCluster();
      throw;
    }
    if (!options_.message.empty()) {
      releaseCluster();
      print(options_.message);
      return Status::Success;
    }
    ProgressLine& progress = progress_.emplace(console_, options_.showsProgress && !options_.isInteractive);
    Report report = perform(progress);
    const bool isCut = report.isCutShort || isInterrupted();
    std::vector<std::pair<std::string, std::string>> files;
    if (options_.command == Command::Check && !options_.certificate.empty() && !isCut) {
      files.emplace_back(options_.certificate, formatCertificate(report));
    }
    if (isCut && options_.command == Command::Check && !(options_.certificate + options_.messages).empty()) {
      report.notes.emplace_back("No certificate or message is written, since not everything was checked.");
    }
    requireOutputsWritable(options_, read_.paths);
    if (!options_.messages.empty() && !isCut) {
      writeMessages(report.results, options_.messages);
    }
    if (options_.command == Command::Emit && !options_.output.empty()) {
      // Any JSON about a translation goes to standard output.
      const std::string path = std::exchange(options_.output, {});
      if (std::optional<std::string> text = std::exchange(report.output, std::nullopt)) {
        files.emplace_back(path, std::move(*text));
      }
    }
    Presentation shown = presentWithinLimits(report, options_, *gate_, console_, progress);
    if (shown.baseline) {
      files.emplace_back(options_.newBaseline, std::move(*shown.baseline));
    }
    if (!options_.output.empty()) {
      files.emplace_back(options_.output, std::exchange(shown.text, {}));
    }
    const auto streams = llvm::partition(files, [](const auto& file) { return !isStream(file.first); });
    for (const auto& [path, text] : llvm::make_range(files.begin(), streams)) {
      writeWhole(path, text);
    }
    beginDelivery();
    for (const auto& [path, text] : llvm::make_range(streams, files.end())) {
      writeWhole(path, text);
    }
    console_.err << shown.diagnostics;
    print(shown.text);
    if (report.passes && options_.format != Format::Json) {
      console_.err << passes::formatPassStatistics(*report.passes);
    }
    return shown.status == Status::Success && isInterrupted() ? Status::Undecided : shown.status;
  }

  Report perform(ProgressLine& progress) {
    if (options_.hasManyModels()) {
      releaseCluster();
      return options_.command == Command::Lint ? lint(options_, console_, progress, read_.paths)
                                               : checkEach(options_, console_, progress, read_.paths);
    }
    const Job job{options_, [this, join = std::exchange(join_, nullptr)](const JobContext& context) {
                    return performOnCluster(join, context);
                  }};
    JobOutcome outcome = std::move(runJobs({job}, options_, console_, progress).front());
    llvm::append_range(read_.paths, outcome.filesRead);
    if (!outcome.errors.empty()) {
      warnings_ = std::move(outcome.report.diagnostics);
      throw Error(outcome.errors);
    }
    return std::move(outcome.report);
  }

  Report performOnCluster(const JoinCluster& join, const JobContext& context) const {
    if (!join) {
      return performOne(context);
    }
    const std::shared_ptr<backends::Cluster> cluster = join();
    const auto dismissal = llvm::make_scope_exit([&] { backends::dismiss(*cluster); });
    context.options.resources.cluster = cluster.get();
    return performOne(context);
  }

  Report performOne(const JobContext& context) const {
    switch (options_.command) {
    case Command::Run:
      return performRun(context);
    case Command::Emit:
      return emit(context);
    default:
      return checkSubject(context);
    }
  }

  Report performRun(const JobContext& context) const {
    Report report = simulate(context.options, console_, context.warnings);
    // A run by hand has written as it went.
    if (!console_.out.flush()) {
      throw Error(code::unwritableFile, {}, "cannot write to standard output");
    }
    return report;
  }

  /// Whoever reads the report may take any time over it.
  void beginDelivery() {
    if (console_.catchesSignals) {
      stopCatchingInterruptions();
    }
    if (progress_) {
      progress_->finish();
    }
  }

  /// MPI starts only once, so it serves only a command that is one job. Otherwise the other ranks are sent home.
  void releaseCluster() {
    if (const JoinCluster join = std::exchange(join_, nullptr)) {
      backends::dismiss(*join());
    }
  }

  void print(const std::string& text) {
    if (!(console_.out << text).flush()) {
      writeError_ = llvm::sys::StrError();
    }
  }

  void fail(const std::vector<Diagnostic>& errors) {
    Report report{.diagnostics = warnings_, .hasBadInput = true};
    llvm::append_range(report.diagnostics, errors);
    addFingerprints(report);
    beginDelivery();
    console_.err << diagnosticsBeside(report, options_, console_);
    if (options_.format == Format::Json || (options_.format != Format::Text && options_.output.empty())) {
      print(render(report, Status::BadInput, options_, console_, {}));
    } else if (options_.format != Format::Text && errors.front().code != std::string(code::unwritableFile)) {
      replaceStaleReport(report);
    }
  }

  /// Only under the name of a report, since any other file may be an import that reading has not come to.
  void replaceStaleReport(Report& report) const try {
    const std::string extension = extensionOf(options_.output);
    if (extension == ".sarif" || extension == ".html") {
      requireOutputsWritable(options_, read_.paths);
      writeWhole(options_.output, render(report, Status::BadInput, options_, console_, {}));
    }
  } catch (const Error& error) {
    console_.err << diagnosticsBeside({.diagnostics = error.diagnostics()}, options_, console_);
  }

  const std::vector<std::string>& arguments_;
  const Console& console_;
  /// Null once it has been used.
  JoinCluster join_;
  Options options_;
  FilesRead read_;
  std::optional<Gate> gate_;
  std::optional<ProgressLine> progress_;
  /// Those that came before an error.
  std::vector<Diagnostic> warnings_;
  std::string writeError_ = "the stream has failed";
};

/// Readers and passes recurse as deeply as the limits allow, whatever the caller's own stack.
void onLargeStack(std::function<void()> work) {
  const std::size_t stackBytes = std::min<std::size_t>(1024U << 20U, addressSpaceBytes() / 8);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  // Threads that share the work run passes too.
  pthread_attr_setstacksize(&attributes, std::min<std::size_t>(stackBytes, 16U << 20U));
  pthread_setattr_default_np(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  // Where memory is too short for another stack, the caller's own has to do.
  if (pthread_t thread{}; pthread_create(&thread, &attributes, start, &work) == 0) {
    pthread_join(thread, nullptr);
  } else {
    work();
  }
  pthread_attr_destroy(&attributes);
}

} // namespace

int run(const std::vector<std::string>& arguments, const Console& console, const JoinCluster& join) {
  Status status = Status::Success;
  onLargeStack([&] { status = Invocation(arguments, console, join).run(); });
  return static_cast<int>(status);
}

void serve(backends::Cluster& cluster) {
  onLargeStack([&] { backends::serveExplorations(cluster); });
}

} // namespace lowerc::driver

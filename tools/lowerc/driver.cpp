#include "tools/lowerc/driver.h"

#include "backends/cluster/jobs.h"
#include "backends/explicit/engine.h"
#include "tools/lowerc/checking/certificates.h"
#include "tools/lowerc/each.h"
#include "tools/lowerc/inputs.h"
#include "tools/lowerc/lint.h"
#include "tools/lowerc/output_file.h"
#include "tools/lowerc/page/page.h"
#include "tools/lowerc/reports/json.h"
#include "tools/lowerc/reports/sarif.h"
#include "tools/lowerc/reports/text.h"
#include "tools/lowerc/run/run.h"
#include "tools/lowerc/subject.h"
#include "tools/lowerc/supervisor.h"
#include "tools/lowerc/translation/translate.h"

#include <llvm/Support/thread.h>

#include <ostream>

namespace lowerc::driver {

using namespace ir;

namespace {

class Invocation {
public:
  Invocation(const std::vector<std::string>& arguments, const Console& console, backends::Cluster* cluster)
      : arguments_(arguments), console_(console), cluster_(cluster), options_{.format = formatIn(arguments)} {}

  Status run() {
    try {
      const Status status = work();
      return console_.out.flush() ? status : Status::BadInput;
    } catch (...) {
      fail(errorsThrown());
      return Status::BadInput;
    }
  }

private:
  Status work() {
    options_ = parseOptions(arguments_);
    options_.resources.cluster = cluster_;
    if (!options_.message.empty()) {
      console_.out << options_.message;
      return Status::Success;
    }
    const Gate gate(options_);
    requireOutputsWritable();
    Report report = perform();
    if (options_.passStatistics) {
      report.passes = *options_.passStatistics;
    }
    const std::optional<std::string> baseline = gate.review(report, isWhole_ && !Supervisor::isInterrupted());
    const Status status = statusOf(report, gate);
    const std::string text = render(report, status);
    requireOutputsWritable();
    if (baseline) {
      writeWhole(options_.newBaseline, *baseline);
    }
    deliver(report, text);
    return status;
  }

  Report perform() {
    Report report;
    if (options_.command == Command::Match || (options_.command == Command::Check && options_.each)) {
      report = checkEach(options_, console_, read_.paths);
      isWhole_ = !report.hasErrors();
      return report;
    }
    switch (options_.command) {
    case Command::Lint:
      isWhole_ = lint(options_, report);
      return report;
    case Command::Run:
      return runModel();
    case Command::Emit:
      return emit();
    default:
      return checkModel();
    }
  }

  Report checkModel() {
    const Supervisor supervisor(options_.resources, console_, options_.showsProgress);
    Report report = checkSubject(options_, console_.err, warnings_);
    if (options_.command == Command::Check && !options_.certificate.empty()) {
      requireOutputsWritable();
      writeWhole(options_.certificate, formatCertificate(report.results, warnings_));
    }
    report.diagnostics = warnings_.all();
    return report;
  }

  Report runModel() {
    std::optional<Supervisor> supervisor;
    if (!options_.isInteractive) {
      supervisor.emplace(options_.resources, console_, options_.showsProgress);
    }
    return simulate(options_, console_, warnings_);
  }

  Report emit() {
    Console unsignalled = console_;
    unsignalled.catchesSignals = false; // Half a translation is of no use.
    const Supervisor supervisor(options_.resources, unsignalled, options_.showsProgress);
    const Pipeline pipeline(options_, console_.err);
    std::string text = translate(loadModel(options_, warnings_), options_, pipeline, warnings_);
    Report report;
    if (options_.output.empty()) {
      report.output = std::move(text);
    } else {
      requireOutputsWritable();
      // Any JSON about it goes to standard output.
      writeWhole(std::exchange(options_.output, {}), text);
    }
    report.diagnostics = warnings_.all();
    return report;
  }

  Status statusOf(Report& report, const Gate& gate) const {
    if (!isWhole_) {
      return Status::BadInput;
    }
    const Status status = report.matches && !report.matches->empty() ? Status::Success : gate.statusOf(report);
    return status == Status::Success && Supervisor::isInterrupted() ? Status::Undecided : status;
  }

  /// Once before the work, and again when the imports are known.
  void requireOutputsWritable() const {
    std::vector<std::string> taken = options_.files;
    llvm::append_range(taken, read_.paths);
    const std::string certificate = options_.command == Command::Check ? options_.certificate : "";
    for (const std::string& path : {options_.output, certificate}) {
      if (!path.empty()) {
        requireWritable(path, taken);
      }
    }
    if (!options_.newBaseline.empty()) {
      requireWritable(options_.newBaseline, options_.files);
    }
  }

  std::string render(Report& report, Status status) const {
    switch (options_.format) {
    case Format::Json:
      return formatJson(report);
    case Format::Sarif:
      return formatSarif(report, status, !options_.baseline.empty());
    case Format::Html:
      return formatPage(report, options_.files);
    default:
      return textOf(report, {console_.allowsColour && console_.outIsTerminal && options_.output.empty()});
    }
  }

  std::string textOf(const Report& report, const Palette& palette) const {
    switch (options_.command) {
    case Command::Emit:
      return report.output.value_or("");
    case Command::Lint:
      return formatDiagnostics(report, palette) + formatNotes(report);
    case Command::Run:
      return options_.isInteractive && options_.output.empty() ? "" : formatRun(report, palette);
    case Command::Match:
      return formatMatches(report, palette);
    default:
      return options_.each ? formatEach(report, palette) : formatResults(report, palette);
    }
  }

  void deliver(const Report& report, const std::string& text) {
    if (!options_.output.empty()) {
      writeWhole(options_.output, text);
    }
    // Those of `lint` are what was asked for, so they are the output.
    if (options_.command != Command::Lint) {
      showDiagnostics(report);
    }
    console_.out << (options_.output.empty() ? text : "");
    if (report.passes && options_.format != Format::Json) {
      console_.err << formatPassStatistics(*report.passes);
    }
  }

  void fail(const std::vector<Diagnostic>& errors) {
    Report report{.diagnostics = warnings_.all()};
    llvm::append_range(report.diagnostics, errors);
    addFingerprints(report);
    showDiagnostics(report);
    if (options_.format == Format::Json || (options_.format != Format::Text && options_.output.empty())) {
      console_.out << render(report, Status::BadInput);
    } else if (options_.format != Format::Text && errors.front().code != std::string(code::unwritableFile)) {
      replaceStaleReport(report);
    }
  }

  /// Only under the name of a report, since any other file may be an import that reading has not come to.
  void replaceStaleReport(Report& report) const try {
    const std::string extension = extensionOf(options_.output);
    if (extension == ".sarif" || extension == ".html") {
      requireOutputsWritable();
      writeWhole(options_.output, render(report, Status::BadInput));
    }
  } catch (const Error& error) {
    showDiagnostics({.diagnostics = error.diagnostics()});
  }

  void showDiagnostics(const Report& report) const {
    if (options_.format != Format::Json) {
      console_.err << formatDiagnostics(report, {console_.allowsColour && console_.errIsTerminal});
    }
  }

  const std::vector<std::string>& arguments_;
  const Console& console_;
  backends::Cluster* cluster_;
  Options options_;
  Warnings warnings_;
  FilesRead read_;
  /// Whether all of the input could be read.
  bool isWhole_ = true;
};

} // namespace

int run(const std::vector<std::string>& arguments, const Console& console, backends::Cluster* cluster) {
  // Readers and passes recurse as deeply as the limits allow, whatever the caller's own stack.
  constexpr unsigned stackBytes = 1024U << 20U;
  Status status = Status::Success;
  llvm::thread(llvm::Optional<unsigned>(stackBytes), [&] {
    if (cluster != nullptr && cluster->rank() != backends::Cluster::leader) {
      backends::serveExplorations(*cluster);
      return;
    }
    status = Invocation(arguments, console, cluster).run();
    if (cluster != nullptr) {
      backends::dismiss(*cluster);
    }
  }).join();
  return static_cast<int>(status);
}

} // namespace lowerc::driver

#include "tools/lowerc/driver.h"

#include "backends/alloy/emitter.h"
#include "backends/bpa/engine.h"
#include "backends/bsts/emitter.h"
#include "backends/cluster/jobs.h"
#include "backends/explicit/engine.h"
#include "backends/flavers/emitter.h"
#include "backends/ispl/emitter.h"
#include "backends/ocl/emitter.h"
#include "ir/printer.h"
#include "tools/lowerc/checking/certificates.h"
#include "tools/lowerc/checking/check.h"
#include "tools/lowerc/drawing.h"
#include "tools/lowerc/each.h"
#include "tools/lowerc/inputs.h"
#include "tools/lowerc/lint.h"
#include "tools/lowerc/promela.h"
#include "tools/lowerc/run/run.h"
#include "tools/lowerc/traces/messages.h"

#include <llvm/Support/thread.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

namespace {

enum class Status { Success = 0, Violated = 1, BadInput = 2, Undecided = 3 };

/// The model made finite for the queries. `refusal` says what it means that one is left out.
Model finite(const Model& model, const std::vector<Id>& queries, const Pipeline& pipeline, const std::string& refusal,
             Warnings& warnings) {
  const Prepared prepared = pipeline.prepare(model, queries);
  Model made = prepared.made().model;
  for (const auto& [query, why] : prepared.refused) {
    warnings.add(code::omittedProperty, why.place,
                 refusal + ir::inQuotes(model.queries[query].name) + ": " + why.message);
  }
  return made;
}

std::string ispl(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings) {
  constexpr std::uint64_t quickLook = 20'000;
  const Model made = finite(model, allQueries(model), pipeline, "ISPL cannot state ", warnings);
  return backends::emitIspl(made, backends::isExactWhereReached(made, {options.resources, false, quickLook}), warnings);
}

/// A graph for each monitor that the user has asked about, or else the whole one.
std::string traceFlowGraphs(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings) {
  const auto graphFor = [&](const std::vector<Id>& queries) {
    return backends::emitTraceFlowGraph(finite(model, queries, pipeline, "there is no graph for ", warnings),
                                        options.emit == "dot" ? backends::GraphStyle::Dot : backends::GraphStyle::Text,
                                        options.resources);
  };
  std::vector<std::string> graphs;
  for (Id id = 0; id < countOf(model.queries); ++id) {
    const Place& place = model.queries[id].origin.place;
    if (model.queries[id].monitor != none &&
        (!options.properties.empty() || (place && holdsProperties(place.file->name())))) {
      graphs.push_back(graphFor({id}));
    }
  }
  return graphs.empty() ? graphFor({}) : join(graphs, "\n");
}

std::string translate(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings) {
  if (options.emit == "ispl") {
    return ispl(model, options, pipeline, warnings);
  }
  if (options.emit == "promela") {
    return toPromela(model, options, pipeline, warnings);
  }
  if (options.emit == "alloy") {
    return backends::emitAlloy(model, options.history, warnings);
  }
  if (options.emit == "ocl") {
    return backends::emitOcl(model, warnings);
  }
  if (options.emit == "bpa") {
    return backends::emitBpa(finite(model, allQueries(model), pipeline.keeping(Pipeline::Keeps::Stack),
                                    "the equations have no witnesses for ", warnings));
  }
  if (options.emit == "dot" && hasConfigurations(model)) {
    return drawConfigurations(model, options, pipeline, warnings);
  }
  if (options.emit == "tfg" || options.emit == "dot") {
    return traceFlowGraphs(model, options, pipeline, warnings);
  }
  // These two are for reading, so they show what the front end made unless passes are asked for by name or level.
  const bool showsPasses = options.passes || options.level == 2;
  const Model transformed =
      showsPasses || options.printAfterAll || options.passStatistics ? pipeline.run(model).model : Model();
  const Model& shown = showsPasses ? transformed : model;
  return options.emit == "ir" ? print(shown) : backends::emitBsts(shown);
}

void writeFile(const Options& options, const std::string& path, const std::string& text) {
  for (const std::string& input : options.files) {
    if (std::error_code problem; std::filesystem::equivalent(input, path, problem)) {
      throw Error(code::unwritableFile, wholeFile(path), "this is one of the inputs, and is not overwritten");
    }
  }
  std::ofstream file(path, std::ios::binary);
  if (!(file << text).flush()) {
    throw Error(code::unwritableFile, wholeFile(path),
                "cannot write the file: " + std::generic_category().message(errno));
  }
}

void addPassStatistics(const Options& options, Report& report) {
  if (options.passStatistics) {
    report.passes = *options.passStatistics;
  }
}

Status statusOf(const Report& report) {
  const auto has = [&](Verdict verdict) {
    return std::any_of(report.results.begin(), report.results.end(),
                       [&](const Result& result) { return result.verdict == verdict; });
  };
  const auto isError = [](const Diagnostic& each) { return each.severity == Severity::Error; };
  if (has(Verdict::Violated) || std::any_of(report.diagnostics.begin(), report.diagnostics.end(), isError)) {
    return Status::Violated;
  }
  return has(Verdict::Unknown) || has(Verdict::Bounded) ? Status::Undecided : Status::Success;
}

class Invocation {
public:
  Invocation(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err,
             backends::Cluster* cluster)
      : arguments_(arguments), json_(wantsJson(arguments)), out_(out), err_(err), cluster_(cluster) {}

  Status run() {
    try {
      return work();
    } catch (const Error& error) {
      return fail(error.diagnostics());
    } catch (const std::bad_alloc&) {
      return fail({{Severity::Error, code::limit, {}, "memory ran out"}});
    } catch (const std::exception& error) {
      return fail({{Severity::Error, code::internal, {}, error.what()}});
    }
  }

private:
  Status work() {
    Options options = parseOptions(arguments_);
    options.resources.cluster = cluster_;
    if (!options.message.empty()) {
      out_ << options.message;
      return Status::Success;
    }
    switch (options.command) {
    case Command::Lint:
      return lintFiles(options);
    case Command::Run:
      return runModel(options);
    case Command::Emit:
      return emit(options);
    default:
      return options.each || options.command == Command::Match ? checkModels(options)
                                                               : checkModel(withDefaultsOfLanguage(options));
    }
  }

  Status checkModel(const Options& options) {
    const Pipeline pipeline(options, err_);
    Report report;
    if (options.command == Command::Certify) {
      report.results = certify(loadModel(options, warnings_), options, pipeline);
    } else {
      const Loaded loaded = loadInputs(options, warnings_);
      check(loaded.model, options, pipeline, warnings_, report);
      addMessages(loaded, options, report.results, warnings_);
    }
    if (options.command == Command::Check && !options.certificate.empty()) {
      writeFile(options, options.certificate, formatCertificate(report.results, warnings_));
    }
    report.diagnostics = warnings_.all();
    addPassStatistics(options, report);
    return deliver(options, report, json_ ? formatJson(report) : formatResults(report), statusOf(report));
  }

  Status checkModels(const Options& options) {
    Report report = checkEach(options, err_);
    addPassStatistics(options, report);
    const auto isError = [](const Diagnostic& each) { return each.severity == Severity::Error; };
    Status status = report.matches && !report.matches->empty() ? Status::Success : statusOf(report);
    status = std::any_of(report.diagnostics.begin(), report.diagnostics.end(), isError) ? Status::BadInput : status;
    return deliver(options, report,
                   json_            ? formatJson(report)
                   : report.matches ? formatMatches(report)
                                    : formatEach(report),
                   status);
  }

  Status runModel(const Options& options) {
    const Report report = simulate(options, warnings_);
    return deliver(options, report, json_ ? formatJson(report) : formatRun(report), statusOf(report));
  }

  Status emit(const Options& options) {
    const Pipeline pipeline(options, err_);
    Report report{.output = translate(loadModel(options, warnings_), options, pipeline, warnings_)};
    if (!options.output.empty()) {
      writeFile(options, options.output, *report.output);
      report.output.reset();
    }
    report.diagnostics = warnings_.all();
    addPassStatistics(options, report);
    show(report, json_ ? formatJson(report) : report.output.value_or(""));
    return out_.flush() ? Status::Success : Status::BadInput;
  }

  Status lintFiles(const Options& options) {
    Report report;
    const Status status = lint(options, report) ? statusOf(report) : Status::BadInput;
    if (json_) {
      return deliver(options, report, formatJson(report), status);
    }
    // The diagnostics are what was asked for, so they are the output.
    std::string text;
    for (const Diagnostic& diagnostic : report.diagnostics) {
      text += formatDiagnostic(diagnostic);
    }
    return deliver(options, {}, text, status);
  }

  Status deliver(const Options& options, const Report& report, const std::string& text, Status status) {
    if (!options.output.empty()) {
      writeFile(options, options.output, text);
    }
    show(report, options.output.empty() ? text : "");
    return out_.flush() ? status : Status::BadInput;
  }

  Status fail(const std::vector<Diagnostic>& errors) {
    Report report{.diagnostics = warnings_.all()};
    report.diagnostics.insert(report.diagnostics.end(), errors.begin(), errors.end());
    show(report, json_ ? formatJson(report) : "");
    return Status::BadInput;
  }

  void show(const Report& report, const std::string& text) {
    for (const Diagnostic& diagnostic : json_ ? std::vector<Diagnostic>() : report.diagnostics) {
      err_ << formatDiagnostic(diagnostic);
    }
    out_ << text;
    if (report.passes && !json_) {
      err_ << formatPassStatistics(*report.passes);
    }
  }

  const std::vector<std::string>& arguments_;
  bool json_;
  std::ostream& out_;
  std::ostream& err_;
  backends::Cluster* cluster_;
  Warnings warnings_;
};

} // namespace

int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err, backends::Cluster* cluster) {
  // Readers and passes recurse as deeply as the limits allow, whatever the caller's own stack.
  constexpr unsigned stackBytes = 1024U << 20U;
  Status status = Status::Success;
  llvm::thread(llvm::Optional<unsigned>(stackBytes), [&] {
    if (cluster != nullptr && cluster->rank() != backends::Cluster::leader) {
      backends::serveExplorations(*cluster);
      return;
    }
    status = Invocation(arguments, out, err, cluster).run();
    if (cluster != nullptr) {
      backends::dismiss(*cluster);
    }
  }).join();
  return static_cast<int>(status);
}

} // namespace lowerc::driver

#include "tools/lowerc/driver.h"

#include "backends/bsts/emitter.h"
#include "backends/ispl/emitter.h"
#include "ir/printer.h"
#include "tools/lowerc/check.h"
#include "tools/lowerc/inputs.h"

#include <llvm/Support/thread.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <numeric>

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

namespace {

enum class Status { Success = 0, Violated = 1, BadInput = 2, Undecided = 3 };

std::string ispl(const Model& model, const Pipeline& pipeline, Warnings& warnings) {
  std::vector<Id> queries(model.queries.size());
  std::iota(queries.begin(), queries.end(), 0);
  const Prepared prepared = pipeline.prepare(model, queries);
  if (!prepared.transformed) {
    const Diagnostic failure = prepared.failure.value_or(Diagnostic());
    throw Error(failure.code, failure.place, failure.message);
  }
  for (const auto& [query, refusal] : prepared.refused) {
    warnings.add(code::omittedProperty, refusal.place,
                 "ISPL cannot state " + ir::inQuotes(model.queries[query].name) + ": " + refusal.message);
  }
  return backends::emitIspl(prepared.transformed->model, warnings);
}

std::string translate(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings) {
  if (options.emit == "ispl") {
    return ispl(model, pipeline, warnings);
  }
  // These two are for reading, so they show what the front end made unless passes are asked for by name or level.
  const bool showsPasses = options.passes || options.level == 2;
  const Model transformed = showsPasses || options.printAfterAll ? pipeline.run(model).model : Model();
  const Model& shown = showsPasses ? transformed : model;
  return options.emit == "ir" ? print(shown) : backends::emitBsts(shown);
}

void writeFile(const Options& options, const std::string& text) {
  for (const std::string& input : options.files) {
    if (std::error_code problem; std::filesystem::equivalent(input, options.output, problem)) {
      throw Error(code::unwritableFile, wholeFile(options.output), "this is one of the inputs, and is not overwritten");
    }
  }
  std::ofstream file(options.output, std::ios::binary);
  if (!(file << text).flush()) {
    throw Error(code::unwritableFile, wholeFile(options.output),
                "cannot write the file: " + std::generic_category().message(errno));
  }
}

Status statusOf(const Report& report) {
  const auto has = [&](Verdict verdict) {
    return std::any_of(report.results.begin(), report.results.end(),
                       [&](const Result& result) { return result.verdict == verdict; });
  };
  return has(Verdict::Violated) ? Status::Violated : has(Verdict::Unknown) ? Status::Undecided : Status::Success;
}

class Invocation {
public:
  Invocation(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err)
      : arguments_(arguments), json_(wantsJson(arguments)), out_(out), err_(err) {}

  Status run() {
    try {
      return work();
    } catch (const Error& error) {
      return fail(error.diagnostic());
    } catch (const std::bad_alloc&) {
      return fail({Severity::Error, code::limit, {}, "memory ran out"});
    } catch (const std::exception& error) {
      return fail({Severity::Error, code::internal, {}, error.what()});
    }
  }

private:
  Status work() {
    const Options options = parseOptions(arguments_);
    if (!options.message.empty()) {
      out_ << options.message;
      return Status::Success;
    }
    const Pipeline pipeline(options, err_);
    Model model = loadModel(options, warnings_);
    Report report;
    if (options.emit.empty()) {
      check(std::move(model), options, pipeline, warnings_, report);
    } else if (options.output.empty()) {
      report.output = translate(model, options, pipeline, warnings_);
    } else {
      writeFile(options, translate(model, options, pipeline, warnings_));
    }
    report.diagnostics = warnings_.all();
    const std::string text = json_                  ? formatJson(report)
                             : options.emit.empty() ? formatResults(report)
                                                    : report.output.value_or("");
    const bool toFile = options.emit.empty() && !options.output.empty();
    if (toFile) {
      writeFile(options, text);
    }
    show(report, toFile ? "" : text);
    return out_.flush() ? statusOf(report) : Status::BadInput;
  }

  Status fail(const Diagnostic& error) {
    Report report{.diagnostics = warnings_.all()};
    report.diagnostics.push_back(error);
    show(report, json_ ? formatJson(report) : "");
    return Status::BadInput;
  }

  void show(const Report& report, const std::string& text) {
    for (const Diagnostic& diagnostic : json_ ? std::vector<Diagnostic>() : report.diagnostics) {
      err_ << formatDiagnostic(diagnostic);
    }
    out_ << text;
  }

  const std::vector<std::string>& arguments_;
  bool json_;
  std::ostream& out_;
  std::ostream& err_;
  Warnings warnings_;
};

} // namespace

int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err) {
  // Readers and passes recurse as deeply as the limits allow, whatever the caller's own stack.
  constexpr unsigned stackBytes = 256U << 20U;
  Status status = Status::BadInput;
  llvm::thread(llvm::Optional<unsigned>(stackBytes), [&] { status = Invocation(arguments, out, err).run(); }).join();
  return static_cast<int>(status);
}

} // namespace lowerc::driver

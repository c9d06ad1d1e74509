#include "tools/lowerc/subject.h"

#include "backends/dot/picture.h"
#include "tools/lowerc/checking/certificates.h"
#include "tools/lowerc/checking/check.h"
#include "tools/lowerc/inputs.h"
#include "tools/lowerc/reports/advice.h"
#include "tools/lowerc/traces/messages.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::driver {

using namespace ir;

Subject subjectOf(const Model& model, const Options& options, Warnings& warnings) {
  Subject subject{model.name};
  std::set<const SourceFile*> seen;
  const auto add = [&](const Place& place) {
    if (place && seen.insert(place.file.get()).second) {
      subject.files.push_back(place);
    }
  };
  llvm::for_each(model.outline, [&](const Element& each) { add(each.place); });
  llvm::for_each(model.rules, [&](const Rule& each) { add(each.origin.place); });
  try {
    subject.picture = options.format == Format::Html ? backends::drawModel(model) : "";
  } catch (const Error& error) {
    warnings.add(code::noPicture, subject.files.empty() ? Place() : subject.files.front(), error.what());
  }
  return subject;
}

std::vector<Diagnostic> errorsThrown() {
  try {
    throw;
  } catch (const Error& error) {
    return error.diagnostics();
  } catch (const std::bad_alloc&) {
    return {{Severity::Error, code::limit, {}, "memory ran out"}};
  } catch (const std::exception& error) {
    return {{Severity::Error, code::internal, {}, error.what()}};
  }
}

Report checkSubject(const Options& given, std::ostream& log, Warnings& warnings) {
  const Options options = withDefaultsOfLanguage(given);
  const Pipeline pipeline(options, log);
  const Loaded loaded = loadInputs(options, warnings);
  options.resources.showActivity("checking");
  Report report;
  if (options.command == Command::Certify) {
    report.results = certify(loaded.model, options, pipeline);
  } else {
    check(loaded.model, options, pipeline, warnings, report);
    addMessages(loaded, options, report.results, warnings);
  }
  addAdvice(given, report.results);
  report.subjects[""] = subjectOf(loaded.model, options, warnings);
  return report;
}

} // namespace lowerc::driver

// `<!-- lowerc-ignore NAME: reason -->`
#include "frontends/common/xml/comments.h"
#include "ir/core/ranges.h"
#include "tools/lowerc/report/gate.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

struct Ignore {
  std::string name;
  std::string reason;
  xml::Comment comment;

  bool covers(const Place& place) const {
    const std::size_t offset = place.line > 0 ? place.file->offsetOf(place.line, place.column) : 0;
    return place && place.file->name() == comment.place.file->name() &&
           (comment.isAboutRoot || (offset >= comment.from && offset < comment.to));
  }

  bool accepts(const Alert& alert) const {
    const auto isWithin = [&](const Place& place) { return covers(place); };
    const bool isAboutModel = comment.isAboutRoot && alert.subject != nullptr && alert.path.empty() &&
                              llvm::any_of(alert.subject->files, isWithin);
    return alert.name == name &&
           (isAboutModel || covers(alert.place) ||
            llvm::any_of(alert.related, [&](const ControlLocation& each) { return covers(each.place); }));
  }
};

void readIgnores(const Source& source, std::vector<Ignore>& ignores, Warnings& warnings) {
  for (const auto& [names, reason, comment] : xml::directivesIn(source, "lowerc-ignore", ":")) {
    if (names.empty()) {
      warnings.add(code::badIgnore, comment.place, "this accepts nothing; write <!-- lowerc-ignore NAME: reason -->");
    }
    for (const std::string& name : names) {
      ignores.push_back({name, reason, comment});
    }
  }
}

std::map<std::string, Source> sourcesOf(const Report& report) {
  std::map<std::string, Source> sources;
  const auto add = [&](const Place& place) {
    if (place && !place.file->text().empty()) {
      sources.emplace(place.file->name(), place.file);
    }
  };
  for (const auto& subject : report.subjects) {
    for (const auto& each : subject.second.files) {
      add(each);
    }
  }
  for (const Diagnostic& each : report.diagnostics) {
    add(each.place);
  }
  return sources;
}

/// Those that were checked for a model that has the comment's file.
std::vector<std::string> propertiesAround(const Ignore& ignore, const Report& report) {
  const auto isItsFile = [&](const Place& place) { return place.file->name() == ignore.comment.place.file->name(); };
  std::vector<std::string> names;
  for (const Result& result : report.results) {
    const Subject* subject = lookupOrNull(report.subjects, result.model);
    if (subject != nullptr && llvm::any_of(subject->files, isItsFile)) {
      names.push_back(result.property);
    }
  }
  return names;
}

/// A name that is not known here may be one for another command, or for a property file that is not given.
void warnOfIdle(const Ignore& ignore, const Report& report, Warnings& warnings) {
  constexpr unsigned mostTypos = 2;
  const std::vector<std::string> properties = propertiesAround(ignore, report);
  const auto isNear = [&](const std::string& name) {
    return name.size() > 4 * mostTypos && llvm::StringRef(name).edit_distance(ignore.name) <= mostTypos;
  };
  if (llvm::is_contained(properties, ignore.name)) {
    warnings.add(code::badIgnore, ignore.comment.place,
                 "this accepts nothing: no finding of " + inQuotes(ignore.name) +
                     " lies in the element that it stands at");
  } else if (llvm::any_of(properties, isNear)) {
    warnings.add(code::badIgnore, ignore.comment.place, unknownNameMessage("property", ignore.name, properties));
  }
}

} // namespace

void applyIgnoreComments(Report& report) {
  Warnings warnings;
  std::vector<Ignore> ignores;
  for (const auto& source : sourcesOf(report)) {
    readIgnores(source.second, ignores, warnings);
  }
  const std::vector<Alert> alerts = ignores.empty() ? std::vector<Alert>() : alertsOf(report);
  for (const Ignore& ignore : ignores) {
    bool isUsed = false;
    for (const Alert& alert : alerts) {
      if (ignore.accepts(alert)) {
        alert.mark->acceptance = Acceptance{Acceptance::By::Comment, ignore.reason};
        isUsed = true;
      }
    }
    if (!isUsed) {
      warnOfIdle(ignore, report, warnings);
    }
  }
  llvm::append_range(report.diagnostics, warnings.all());
}

} // namespace lowerc::driver

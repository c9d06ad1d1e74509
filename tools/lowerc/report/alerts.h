// The things in a report that count towards the exit status, one by one, whatever their kind.
#pragma once

#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

struct Alert {
  /// The property, or the code of a diagnostic.
  std::string name;
  /// A verdict, or a severity.
  std::string level;
  std::string message;
  /// Its site, or else the property's declaration.
  ir::Place place;
  std::string path;
  /// Other places that have a part in it.
  std::vector<ControlLocation> related;
  /// Null for a diagnostic.
  const Subject* subject = nullptr;
  const Result* result = nullptr;
  const SourceTrace* trace = nullptr;
  const Result::Unreached* goal = nullptr;
  /// What tells it from others, without lines or folders.
  std::string identity;
  Mark* mark = nullptr;

  /// That of its model, or else of its place.
  std::string file() const;
};

/// They point into the report.
std::vector<Alert> alertsOf(Report& report);

/// Gives one to each alert, and to each result that does not hold.
void addFingerprints(Report& report);

} // namespace lowerc::driver

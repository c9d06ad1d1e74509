// From a report to an exit status: which findings are accepted, and which of the others fail. Nothing here changes a
// verdict.
#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/report/alerts.h"

namespace lowerc::driver {

enum class Status { Success = 0, Violated = 1, BadInput = 2, Undecided = 3 };

/// The findings that a project has come to terms with, as a file.
class Baseline {
public:
  /// Throws an `ir::Error` if the file is none.
  explicit Baseline(const std::string& path);

  /// Each entry accepts one alert: that of its own file or, since files move, of another if its own is not `checked`.
  /// Returns how many entries for those files are left over.
  std::size_t accept(const std::vector<Alert>& alerts, const std::vector<std::string>& checked) const;

  /// The text of a baseline at `path` that accepts these.
  static std::string format(const std::vector<Alert>& alerts, const std::string& path);

private:
  struct Entry {
    std::string fingerprint;
    /// From the baseline's folder.
    std::string file;
  };

  std::string path_;
  std::vector<Entry> entries_;
};

/// Accepts the alerts that comments in the sources speak of. Warns of a comment that is malformed, or that names a
/// property and accepts nothing.
void applyIgnoreComments(Report& report);

class Gate {
public:
  /// Reads the baseline, so that a bad one is refused before the work.
  explicit Gate(const Options& options);

  /// Gives the alerts their fingerprints, and marks those that are accepted. Returns the text of a new baseline, if one
  /// is asked for and `isWhole` says that nothing has cut the work short.
  std::optional<std::string> review(Report& report, bool isWhole) const;
  /// By the alerts that are not accepted.
  Status statusOf(Report& report) const;

private:
  void applySkips(Report& report) const;

  const Options& options_;
  std::optional<Baseline> baseline_;
};

} // namespace lowerc::driver

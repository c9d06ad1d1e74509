// The findings that a project has come to terms with, as a file.
#pragma once

#include "tools/lowerc/report/alerts.h"

namespace lowerc::driver {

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

} // namespace lowerc::driver

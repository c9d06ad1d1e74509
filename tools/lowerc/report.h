#pragma once

#include "backends/answer.h"
#include "ir/diagnostics.h"
#include "tools/lowerc/source_trace.h"

#include <optional>
#include <string>
#include <vector>

namespace lowerc::driver {

/// What is known about one property of the model as written.
struct Result {
  struct Lookalike {
    std::vector<std::string> agents;
    SourceTrace trace;
  };
  struct Unreached {
    std::string what;
    ir::Place place;
    std::string path;
  };

  std::string property;
  backends::Verdict verdict = backends::Verdict::Unknown;
  std::string engine = "explicit";
  /// Why it is unknown.
  std::string reason;
  std::optional<SourceTrace> trace;
  std::vector<Lookalike> lookalikes;
  std::vector<Unreached> unreached;
};

struct Report {
  std::vector<Result> results;
  std::vector<ir::Diagnostic> diagnostics;
  /// What the model takes for granted.
  std::vector<std::string> notes;
  std::optional<backends::Statistics> statistics;
  /// A translation.
  std::optional<std::string> output;
};

inline const char* wordFor(backends::Verdict verdict) {
  return verdict == backends::Verdict::Holds      ? "holds"
         : verdict == backends::Verdict::Violated ? "violated"
                                                  : "unknown";
}

inline const char* wordFor(ir::Severity severity) {
  return severity == ir::Severity::Error ? "error" : "warning";
}

/// The place, the message, the code, and the source line with a caret.
std::string formatDiagnostic(const ir::Diagnostic& diagnostic);
std::string formatResults(const Report& report);
std::string formatJson(const Report& report);

} // namespace lowerc::driver

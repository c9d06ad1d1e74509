// Runs whose steps come from a saved trace, or from the user.
#pragma once

#include "tools/lowerc/cli/options.h"
#include "tools/lowerc/report/report.h"
#include "tools/lowerc/run/walker.h"

#include <functional>

namespace lowerc::driver {

struct SavedTrace {
  std::string name;
  /// Its start, its gap and, of each step, what the JSON has. A value that the JSON does not tell is `unknownValue`.
  SourceTrace trace;
};

/// The traces in a report that `--format=json` has written: those about the options' model and properties. Throws an
/// `ir::Error` if there is none.
std::vector<SavedTrace> readSavedTraces(const std::string& path, const Options& options);

struct Replayed {
  /// `Violated` if the model cannot take a step of the trace, and `Unknown` if no way was found.
  Verdict verdict = Verdict::Holds;
  std::string reason;
  /// Nothing if the model cannot start as the trace does.
  std::optional<ir::State> initial;
  /// As far as it has come.
  std::vector<Advance> steps;
};

Replayed replaySaved(const Walker& walker, const SourceTrace& saved, const backends::Resources& resources);

struct Dialogue {
  std::istream& in;
  std::ostream& out;
  /// Writes the run so far to the file that the user has named. It may throw an `ir::Error`.
  std::function<void(const SourceTrace&, const std::string&)> save;
};

/// Lets the user pick step after step until the input ends, and returns the run. `guide` is a run to follow by default.
SourceTrace stepByHand(const Walker& walker, const ir::State& initial, const std::vector<Advance>& guide,
                       const Options& options, const Dialogue& dialogue);

} // namespace lowerc::driver

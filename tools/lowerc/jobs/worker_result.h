// What the process that works on a model hands back.
#pragma once

#include "tools/lowerc/report/report.h"

namespace lowerc::driver {

struct WorkerResult {
  enum class Kind {
    Checkpoint, ///< The report so far.
    OneResult,  ///< The report's one result takes the place of that at `position` in the checkpoint.
    Finished,   ///< The whole report.
    Failed,     ///< Either `errors`, or the limit that `stop` names. The report has only the warnings.
  };

  Kind kind = Kind::Finished;
  /// Packing loses the arguments of the model's own steps.
  Report report;
  std::size_t position = 0;
  std::vector<ir::Diagnostic> errors;
  backends::Stop stop;
  std::vector<std::string> filesRead;
};

/// One end of a stream of results, in which each source file goes once. The other end must be a fork of this process.
class WorkerCodec {
public:
  std::string pack(WorkerResult sent);
  WorkerResult unpack(std::string_view packed);

private:
  std::vector<ir::Source> files_ = {nullptr};
};

} // namespace lowerc::driver

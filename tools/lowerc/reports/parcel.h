// What the process that checks one of many models hands back.
#pragma once

#include "tools/lowerc/reports/report.h"

namespace lowerc::driver {

struct Parcel {
  /// Without proofs, and without the arguments of the model's own steps.
  Report report;
  /// What `--print-after-all` has printed.
  std::string log;
  std::vector<std::string> filesRead;
  /// Whether its error would be the same for every model.
  bool isFatal = false;
};

/// Only a fork of this process can unpack it.
std::string pack(Parcel parcel);
Parcel unpack(std::string_view bytes);

} // namespace lowerc::driver

#pragma once

#include "ir/core/diagnostics.h"

#include <string>

namespace lowerc::bpel {

/// Collects what is wrong with a process, so that reading goes on and everything is reported at once.
class Findings {
public:
  explicit Findings(ir::Warnings& warnings) : warnings_(warnings) {}

  /// A broken rule that leaves the process a meaning.
  void flaw(std::string code, ir::Place place, std::string message) {
    warnings_.add(std::move(code), std::move(place), std::move(message));
  }
  /// One that leaves it none.
  void fatal(std::string code, ir::Place place, std::string message) {
    fatal_.add(std::move(code), std::move(place), std::move(message));
  }
  void report(bool isFatal, std::string code, ir::Place place, std::string message) {
    (isFatal ? fatal_ : warnings_).add(std::move(code), std::move(place), std::move(message));
  }

  ir::Warnings& warnings() { return warnings_; }
  const std::vector<ir::Diagnostic>& fatal() const { return fatal_.all(); }

private:
  ir::Warnings& warnings_;
  ir::Warnings fatal_;
};

} // namespace lowerc::bpel

#pragma once

#include "ir/core/model.h"

#include <string>
#include <vector>

namespace lowerc::driver {

/// A further query that, if it holds, shows that `subject` holds for a reason its author cannot have meant.
struct VacuityProbe {
  ir::Id subject;
  ir::Id probe;
  std::string finding;
};

/// Adds probes for all queries, those for outer implications first.
std::vector<VacuityProbe> addVacuityProbes(ir::Model& model);

} // namespace lowerc::driver

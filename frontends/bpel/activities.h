#pragma once

#include "frontends/bpel/round.h"

namespace lowerc::bpel {

/// Lowers the whole process into the round's model.
void lowerActivities(Round& round);

} // namespace lowerc::bpel

#pragma once

#include "frontends/bpel/lower/control/partners.h"

namespace lowerc::bpel {

/// Adds the rules of the partners that are not given as processes, once the instance has used all that it will.
void addOpenPartners(const Partners& partners);

/// The event of a partner's answer.
ir::Event answerEvent(const xml::Operation& operation, const Answer& answer);

} // namespace lowerc::bpel

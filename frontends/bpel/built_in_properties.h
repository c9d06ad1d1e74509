#pragma once

#include "frontends/bpel/control.h"

namespace lowerc::bpel {

/// An activity outside fault handlers, and the condition that it is about to start.
struct Start {
  ir::Origin origin;
  ir::Expr condition;
};

/// Adds the eight queries that every process is checked for. docs/bpel.md says what they mean.
void addBuiltInProperties(Round& round, const Control& control, const ir::Expr& owesReply,
                          const std::vector<Start>& starts);

} // namespace lowerc::bpel

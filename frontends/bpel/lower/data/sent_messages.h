// The XML that a partner sends in a step, made from the fields of its record.
#pragma once

#include "frontends/bpel/lower/data/named_data.h"
#include "ir/core/diagnostics.h"
#include "ir/semantics/state.h"

namespace lowerc::bpel {

/// Empty unless a partner sends a message by this rule. `pieces` are those of the model's last round. A message that
/// is not one element is wrapped in an element with the message's name.
std::string writeSentMessage(Pieces& pieces, const SchemasOfObjects& schemas, const ir::Model& model,
                             const ir::Rule& rule, const ir::State& after, ir::Warnings& warnings);

} // namespace lowerc::bpel

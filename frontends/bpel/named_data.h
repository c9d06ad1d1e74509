// Pieces that get fields although the process itself does not name them.
#pragma once

#include "frontends/bpel/pieces.h"

#include <string>
#include <vector>

namespace lowerc::bpel {

/// Tracks the piece of this source name, such as `customer.sent.request.amount`. Where the name leads nowhere, tracks
/// the pieces near it, so that a suggestion can be made.
void trackName(Pieces& pieces, xml::Schemas& schemas, const std::string& name);

/// Tracks all that partners see of their messages: what they know depends on every piece.
void trackWholeMessages(Pieces& pieces, xml::Schemas& schemas);

} // namespace lowerc::bpel

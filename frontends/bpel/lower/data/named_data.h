// Pieces that get fields although the process itself does not name them.
#pragma once

#include "frontends/bpel/lower/data/pieces.h"

#include <string>
#include <vector>

namespace lowerc::bpel {

/// The definitions behind the stores of each object.
using SchemasOfObjects = std::map<ir::Id, xml::Schemas*>;

/// Tracks the piece of this source name, such as `customer.sent.request.amount`. Where the name leads nowhere, tracks
/// the pieces near it, so that a suggestion can be made. With `NAME=TEXT`, the piece can hold that text as it is
/// written.
void trackName(Pieces& pieces, const SchemasOfObjects& schemas, const std::string& name);

/// Tracks all that partners see of their messages: what they know depends on every piece.
void trackWholeMessages(Pieces& pieces, const SchemasOfObjects& schemas);

} // namespace lowerc::bpel

// The fields that properties need although the process itself does not name their data.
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

/// Gives `object` a field for each name that is more than a plain path. It must come before the round's rules.
void addViews(Pieces& pieces, ir::Id object, xml::Schemas& schemas, const std::vector<std::string>& names);
bool isView(Pieces& pieces, const std::string& name);

} // namespace lowerc::bpel

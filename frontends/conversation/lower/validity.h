#pragma once

#include "frontends/conversation/lower/parts.h"

namespace lowerc::conversation {

/// What the schema asks of the parameters of a message.
struct Validity {
  ir::Expr sure;
  ir::Expr possible;
  /// Why the two differ, if they do.
  std::string doubt;
};

Validity validityOf(Histories& histories, History& history);

/// Why the slots of the message may be too few for a verdict, for each family for which they may.
/// `keptFields` are the fields that anything reads after the message has been sent.
std::vector<std::pair<ir::Bound, ir::Place>> shortagesOf(Histories& histories, const History& history,
                                                         const std::set<ir::Id>& keptFields);

} // namespace lowerc::conversation

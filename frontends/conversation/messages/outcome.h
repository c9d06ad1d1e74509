#pragma once

#include "ir/semantics/replay.h"

namespace lowerc::conversation {

/// What has become of a recorded conversation.
struct Playback {
  /// As far as the messages are allowed.
  ir::Run run;
  /// For each of its steps, the message that it stands for, if any.
  std::vector<ir::Place> places;
  /// Why the next message, or the end, is not allowed.
  std::optional<ir::Diagnostic> breach;
  /// What could not be decided.
  std::optional<ir::Diagnostic> doubt;
  bool hasEnded = false;
};

} // namespace lowerc::conversation

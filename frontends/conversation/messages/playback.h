#pragma once

#include "frontends/common/frontend.h"
#include "frontends/conversation/lower/lowering.h"
#include "frontends/conversation/messages/recording.h"

namespace lowerc::conversation {

/// Runs the reference interpreter along the messages, in every way that the conversation can read them.
frontends::Playback playRecording(const std::vector<RecordedMessage>& messages, Automaton& automaton);

} // namespace lowerc::conversation

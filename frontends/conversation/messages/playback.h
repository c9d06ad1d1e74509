#pragma once

#include "frontends/conversation/automaton/lowering.h"
#include "frontends/conversation/frontend.h"
#include "frontends/conversation/messages/recording.h"

namespace lowerc::conversation {

/// Runs the reference interpreter along the messages, in every way that the conversation can read them.
Playback playRecording(const std::vector<RecordedMessage>& messages, Automaton& automaton);

} // namespace lowerc::conversation

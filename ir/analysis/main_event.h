// The event after which traces and pictures call a step.
#pragma once

#include "ir/core/model.h"

#include <algorithm>

namespace lowerc::ir {

/// The first of a step's events, of which there must be one. In a process, the start of activities comes before
/// what they do, and is passed over.
template <class EventType>
const EventType& mainEvent(const Model& model, const std::vector<EventType>& events) {
  const bool isProcess = !model.outline.empty() && model.shapeOf(0) == Shape::Process;
  const auto own = std::find_if(events.begin(), events.end(), [&](const EventType& event) {
    return !isProcess || model.roleOf(event.name) != EventRole::Start;
  });
  return own != events.end() ? *own : events.front();
}

} // namespace lowerc::ir

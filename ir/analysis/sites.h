// What events say about a step: which element of the outline it is about, and what traces and pictures call it.
#pragma once

#include "ir/core/model.h"

#include <algorithm>
#include <vector>

namespace lowerc::ir {

class Sites {
public:
  explicit Sites(const Model& model);

  /// Whether the model's events name their sites.
  bool areNamed() const { return enumeration_ != none; }
  /// Those that its members name.
  const std::vector<Id>& all() const { return elements_; }
  /// The element that a member of the enumeration of sites stands for; `none` for any other value.
  Id of(const Value& value) const;
  /// The element that one of the event's arguments names, or `none`.
  Id of(const Event& event) const;
  /// False for a site, which reports show as a place, and for a member that stands for no value.
  bool isShown(const Value& argument) const;
  /// The agent in the element's attributes, or empty.
  std::string agentAt(Id element) const { return model_.outline[element].attribute(attribute::agent); }

private:
  const Model& model_;
  Id enumeration_ = none;
  std::vector<Id> elements_;
};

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

// Events that say which element of the outline they are about.
#pragma once

#include "ir/core/model.h"

#include <vector>

namespace lowerc::ir {

/// The enumeration whose members are labels of the outline.
inline constexpr const char* siteEnumeration = "Site";
/// The attribute of an element that names the agent whose work it is.
inline constexpr const char* agentAttribute = "agent";
/// The kind of an element that the source has but the model does not use.
inline constexpr const char* unusedKind = "unused";
/// The kind of an element that puts a policy, by its name, in force for as long as a frame that belongs to it is live.
inline constexpr const char* framingKind = "framing";

class Sites {
public:
  explicit Sites(const Model& model);

  /// Whether the model's events name their sites.
  bool areNamed() const { return enumeration_ != none; }
  /// The element that a member of `Site` stands for; `none` for any other value.
  Id of(const Value& value) const;
  /// The element that one of the event's arguments names, or `none`.
  Id of(const Event& event) const;
  /// False for a site, which reports show as a place, and for the member `none` in a model that names its sites.
  bool isShown(const Value& argument) const;
  /// The agent in the element's attributes, or empty.
  std::string agentAt(Id element) const;

private:
  const Model& model_;
  Id enumeration_;
  std::vector<Id> elements_;
};

} // namespace lowerc::ir

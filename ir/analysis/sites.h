// Events that say which element of the outline they are about.
#pragma once

#include "ir/core/model.h"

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
  std::string agentAt(Id element) const;

private:
  const Model& model_;
  Id enumeration_ = none;
  std::vector<Id> elements_;
};

} // namespace lowerc::ir

#pragma once

#include "passes/optimise/slots.h"

#include <map>

namespace lowerc::passes {

/// Things by the settings that they have to do with. The code `none` stands for a whole slot.
class SettingIndex {
public:
  const std::set<ir::Id>& operator[](const Setting& setting) const;
  void set(const Setting& setting, ir::Id id, bool isListed);
  /// For each location that the expression names, and each field as a whole.
  void setReads(const Slots& slots, const ir::Expr& expr, ir::Id id, bool isListed);

private:
  std::map<Setting, std::set<ir::Id>> ids_;
};

/// The rules of a model that is being changed, by what they do with each slot.
struct RuleIndex {
  /// Those that fire only at this value.
  SettingIndex requiring;
  /// Those that give it, or under `none` some value that is computed.
  SettingIndex giving;
  SettingIndex reading;
  /// By whole slots: all that write it, and those that do so from any value.
  SettingIndex writing;
  SettingIndex overwriting;

  void set(const Slots& slots, const ir::Rule& rule, ir::Id id, bool isListed);
};

/// For each plain slot at only one value of which the rule can fire, that value.
std::map<ir::Id, ir::Id> requirementsOf(const Slots& slots, const ir::Rule& rule);

} // namespace lowerc::passes

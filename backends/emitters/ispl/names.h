#pragma once

#include "backends/emitters/common/identifiers.h"
#include "backends/emitters/ispl/choosers.h"

#include <map>
#include <string>
#include <vector>

namespace lowerc::backends {

/// Gives everything that is emitted a readable identifier that is no keyword and collides with nothing.
class IsplNames {
public:
  struct OfChooser {
    std::string agent;
    std::vector<std::string> actions;
  };

  IsplNames(const FlatModel& flat, const std::vector<Chooser>& choosers);

  /// For an atom, or anything else that the emitter adds.
  std::string declare(const std::string& wanted) { return declared_.take(cleanIdentifier(wanted)); }

  const std::string& agent(ir::Id id) const { return agents_[id]; }
  const std::string& group(ir::Id id) const { return groups_[id]; }
  /// The group together with the choosers of its members, which its strategies need.
  const std::string& coalition(ir::Id group) const { return coalitions_[group]; }
  const OfChooser& chooser(ir::Id id) const { return choosers_[id]; }
  /// For each value that an input can get, the tests of its chooser's action of which one then holds.
  const std::map<ir::Value, std::vector<std::string>>& choices(ir::Id input) const { return choices_.at(input); }
  const std::string& variable(ir::Id id) const { return variables_[id]; }
  const std::string& action(ir::Id transition) const { return actions_[transition]; }
  /// Environment's action that lets the agent move.
  const std::string& turn(ir::Id agent) const { return turns_[agent]; }
  /// A constant variable of every agent, since ISPL needs one even to say "always".
  const std::string& anchor() const { return anchor_; }
  std::string value(const ir::Value& value) const;

private:
  void nameValues(const Grounding& grounding, ir::Id variable);
  void nameChooser(const FlatModel& flat, const Chooser& chooser);

  ir::UniqueNames declared_{"_"};
  std::vector<std::string> agents_;
  std::vector<std::string> groups_;
  std::vector<std::string> coalitions_;
  std::vector<OfChooser> choosers_;
  std::map<ir::Id, std::map<ir::Value, std::vector<std::string>>> choices_;
  std::vector<std::string> variables_;
  std::vector<std::string> actions_;
  std::vector<std::string> turns_;
  std::string anchor_;
  std::map<ir::Value, std::string> values_;
};

} // namespace lowerc::backends

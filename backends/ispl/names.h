#pragma once

#include "backends/flat/flat_model.h"
#include "ir/builder.h"

#include <map>
#include <string>
#include <vector>

namespace lowerc::backends {

/// The nearest ISPL identifier: accents dropped, other scripts as code points, anything else as underscores.
std::string cleanIdentifier(const std::string& name);

/// Gives everything that is emitted a readable identifier that is no keyword and collides with nothing.
class IsplNames {
public:
  explicit IsplNames(const FlatModel& flat);

  /// For an atom, or anything else that the emitter adds.
  std::string declare(const std::string& wanted) { return declared_.take(cleanIdentifier(wanted)); }

  const std::string& agent(ir::Id id) const { return agents_[id]; }
  const std::string& group(ir::Id id) const { return groups_[id]; }
  const std::string& variable(ir::Id id) const { return variables_[id]; }
  const std::string& action(ir::Id transition) const { return actions_[transition]; }
  /// Environment's action that lets the agent move.
  const std::string& turn(ir::Id agent) const { return turns_[agent]; }
  /// A constant variable of every agent, since ISPL needs one even to say "always".
  const std::string& anchor() const { return anchor_; }
  std::string value(const ir::Value& value) const;

private:
  void nameValues(const Grounding& grounding, ir::Id variable);

  ir::UniqueNames declared_{"_"};
  std::vector<std::string> agents_;
  std::vector<std::string> groups_;
  std::vector<std::string> variables_;
  std::vector<std::string> actions_;
  std::vector<std::string> turns_;
  std::string anchor_;
  std::map<ir::Value, std::string> values_;
};

} // namespace lowerc::backends

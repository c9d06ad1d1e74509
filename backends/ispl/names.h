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
  IsplNames();

  /// For an agent, variable, atom or group.
  std::string declare(const std::string& wanted) { return declared_.take(cleanIdentifier(wanted)); }
  std::string action(const std::string& wanted) { return actions_.take(cleanIdentifier(wanted)); }
  /// Names the values of an enumerated variable. Call it after all variables are declared.
  void nameValues(const Grounding& grounding, ir::Id variable);
  std::string value(const ir::Value& value) const;

private:
  ir::UniqueNames declared_{"_"};
  ir::UniqueNames actions_{"_"};
  std::map<ir::Value, std::string> values_;
};

} // namespace lowerc::backends

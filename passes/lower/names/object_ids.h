#pragma once

#include "passes/common/pass.h"

#include <map>

namespace lowerc::passes {

/// Follows a trace of one model, and knows the ids that its objects have in another. The two have the same rules, but
/// may differ in their static objects and in which objects they make.
class ObjectIds {
public:
  ObjectIds(ir::Id staticsThere, ir::Id staticsHere) : nextThere_(staticsThere), nextHere_(staticsHere) {}

  /// Translates the step's arguments, and notes what it makes. Both lists name the objects that the rule makes.
  void follow(ir::Step& step, const std::vector<std::string>& madeThere, const std::vector<std::string>& madeHere);
  /// The id, there, that the next object will get.
  ir::Id next() const { return nextThere_; }

private:
  ir::Id nextThere_;
  ir::Id nextHere_;
  std::map<ir::Id, ir::Id> there_;
};

/// For each rule, the names of the objects that it makes, in order.
std::vector<std::vector<std::string>> creationsOf(const ir::Model& model);

/// The way back for the traces of a model that differs from `there` only as `ObjectIds` allows.
Lift renumbering(const ir::Model& there, const ir::Model& here);

} // namespace lowerc::passes

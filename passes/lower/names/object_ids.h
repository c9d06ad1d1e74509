#pragma once

#include "passes/common/pass.h"

#include <map>
#include <memory>

namespace lowerc::passes {

/// Takes the steps of a trace back to the model `there`, from which a pass has made the one `here`. The pass may have
/// added static objects and parameters, and dropped creations. A dropped creation may have become an added parameter.
class ObjectIds {
public:
  ObjectIds(const ir::Model& there, const ir::Model& here);

  /// Notes what the step makes, translates its arguments, and returns those that the pass has added.
  std::vector<ir::Value> follow(ir::Step& step);
  void translate(std::vector<ir::Value>& values) const;
  /// The id, there, that the next object will get.
  ir::Id next() const { return nextThere_; }

private:
  struct Signature {
    std::size_t arity;
    /// For each object that the rule makes there, whether it still does here.
    std::vector<bool> isMadeHere;
  };

  /// Copies share them.
  std::shared_ptr<const std::vector<Signature>> rules_;
  ir::Id nextThere_;
  ir::Id nextHere_;
  std::map<ir::Id, ir::Id> there_;
};

/// The names of the objects that the rule makes, in order.
std::vector<std::string> creationsOf(const ir::Rule& rule);
/// The way back for the traces of such a model. It leaves out the steps of added rules.
Lift renumbering(const ir::Model& there, const ir::Model& here);

} // namespace lowerc::passes

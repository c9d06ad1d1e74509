// The life cycle that steps of every kind share.
#pragma once

#include "frontends/littlejil/lower/code.h"

#include <functional>

namespace lowerc::jil {

/// What a step's parent makes of its start and its end.
struct Surroundings {
  /// Where it is posted. Its first step leaves from there.
  ir::Id posted = ir::none;
  /// Adds to the rule by which it leaves `posted`.
  std::function<void(ir::Rule&)> onLeaving = [](ir::Rule& /*rule*/) {};
  /// Adds to the rule by which it ends.
  std::function<void(ir::Rule&, Outcome)> onEnding = [](ir::Rule& /*rule*/, Outcome /*outcome*/) {};
  /// If set, the location after any outcome.
  ir::Id after = ir::none;
  /// Otherwise the location after each outcome. Those that are missing are added as they are needed.
  std::map<Outcome, ir::Id> exits;
};

Activation activate(Code& code, const Site& site, Activation* parent, const Carrier& carrier);

/// Makes `rule` post a new instance, if `condition` holds.
void post(Code& code, ir::Rule& rule, const Activation& step, const ir::Expr& condition = {});
/// The same for one that takes the place of a retracted instance.
void postAgain(Code& code, ir::Rule& rule, const Activation& step, const ir::Expr& condition);
/// Lowers a posted step from `starting` to its end.
void perform(Code& code, Activation& step, Surroundings& around);
/// Posts and performs a step that runs on its parent's thread. Returns the location after each outcome.
std::map<Outcome, ir::Id> runInline(Code& code, Activation& parent, const Site& site, ir::Id from,
                                    ir::Id completed = ir::none);
/// The rule by which the agent declines an optional instance.
ir::Rule optOut(Code& code, const Activation& step, ir::Id from, ir::Id to);

/// Where the step has done its work, and where it starts over.
ir::Id doneLocation(Code& code, Activation& step);
ir::Id restartLocation(Code& code, Activation& step);

} // namespace lowerc::jil

// Parameters, channels and the predicates that read them.
#pragma once

#include "frontends/littlejil/lower/code.h"

namespace lowerc::jil {

void declareData(Code& code, Activation& step);

/// Whether an empty channel can hold up the substep's posting.
bool waitsForChannel(const Site& site);
bool readsChannel(const Site& site);

/// Gives a step that is being posted its values. The rule waits for any channel that the step waits for.
void copyIn(ir::Rule& rule, const Activation& step);
/// The same for a step that was retracted, which keeps what it had from channels.
void copyInAgain(ir::Rule& rule, const Activation& step);
/// Lets the agent of a leaf choose its out-parameters, or of the root its in-parameters.
void chooseValues(ir::Rule& rule, const Activation& step, bool (Declaration::*isChosen)() const);
/// Hands on the results of a step that completes. Returns whether its channels have room for them.
ir::Expr copyOut(ir::Rule& rule, const Activation& step);

/// The predicate in the scope of `step`. What is not known becomes a parameter of the rule.
ir::Expr lowerCondition(Code& code, ir::Rule& rule, const Activation& step, const Connector& connector);

} // namespace lowerc::jil

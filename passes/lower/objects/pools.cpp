#include "passes/lower/objects/pools.h"

#include "ir/semantics/views.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

void extendClassView(Agent& agent, Id owner, Id field) {
  for (ClassView& seen : agent.observesClasses) {
    if (seen.owner == owner && field != none) {
      seen.fields.push_back(field);
    }
  }
}

Expr restricted(const Expr& quantifier, const Expr& isInUse) {
  const Expr body = quantifier.is(Op::Forall) ? !isInUse || quantifier[0] : isInUse && quantifier[0];
  return Expr::quantifier(quantifier.op(), quantifier.name(), quantifier.id(), body);
}

Allocator::Allocator(Builder& builder) : builder_(builder), isNeeded_(asksAboutAgents(builder.model())) {}

Id Allocator::chooserFor(const Rule& rule, Id owner, Id occupancy) {
  Model& model = builder_.model();
  const auto seesPool = [&](const Actor& actor) {
    return model.agents[actor.agent].observesAll || classViewOf(model.agents[actor.agent], owner) != nullptr;
  };
  if (!isNeeded_ || llvm::all_of(actorsOf(model, rule), seesPool)) {
    return none;
  }
  if (agent_ == none) {
    agent_ = builder_.addAgent("allocator", {});
  }
  Agent& agent = model.agents[agent_];
  if (classViewOf(agent, owner) == nullptr) {
    agent.observesClasses.push_back({owner});
    extendClassView(agent, owner, occupancy);
  }
  return agent_;
}

} // namespace lowerc::passes

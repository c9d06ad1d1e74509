#include "frontends/littlejil/lowering/process.h"

#include "frontends/littlejil/lowering/control.h"
#include "frontends/littlejil/lowering/parameters.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::jil {

using namespace ir;

namespace {

void runRoot(Code& code) {
  const Site& site = code.tree().front();
  const Carrier thread = code.addThread(site);
  Activation root = activate(code, site, nullptr, thread);
  Surroundings around{.posted = code.location(root, "posted"),
                      .after = code.builder().addLocation(thread.thread->object, "ended", none, true)};
  Rule posting = code.rule(root, "posted", thread.thread->idle, around.posted);
  post(code, posting, root);
  chooseValues(posting, root, &Declaration::comesIn);
  code.add(std::move(posting), thread);
  perform(code, root, around);
}

Expr allStart(Code& code) {
  std::set<const Step*> seen;
  std::vector<Expr> goals;
  for (const Site& site : code.tree()) {
    if (seen.insert(site.written).second) {
      const Expr starts = code.builder().addPredicate(site.step->name + " starts", anyOf(code.starts[site.written]),
                                                      Code::originOf(site));
      goals.push_back(Expr::apply(Op::EF, {starts}));
    }
  }
  return allOf(goals);
}

/// An agent sees what its own choices depend on, which includes the progress of each thread that it has work on.
void addObservations(Model& model) {
  std::vector<std::set<Cell>> seen(model.agents.size());
  for (const Rule& rule : model.rules) {
    const auto see = [&](const Expr& node) {
      if ((node.is(Op::At) || node.is(Op::Field)) && node[0].isConstant()) {
        seen[rule.agent].insert({node[0].value().object(), node.is(Op::At) ? none : node.id()});
      }
    };
    rule.guard.visit(see);
    for (const Move& move : rule.moves) {
      see(Expr::at(move.object, move.to));
    }
  }
  for (Id agent = environment + 1; agent < countOf(model.agents); ++agent) {
    model.agents[agent].observes.assign(seen[agent].begin(), seen[agent].end());
  }
}

bool acquiresResources(const Site& site) {
  return llvm::any_of(site.step->declarations, [](const Declaration& each) {
    return each.kind == Declaration::Kind::Resource && each.name != "agent";
  });
}

} // namespace

void runProcess(Code& code) {
  runRoot(code);
  connectMessages(code);
  Model& model = code.model();
  addObservations(model);
  const Origin origin = Code::originOf(code.tree().front());
  model.queries.push_back({"deadlock-free", Query::Kind::DeadlockFree, none, {}, origin});
  model.queries.push_back({"no-dead-activity", Query::Kind::Formula, none, allStart(code), origin});
  if (llvm::any_of(code.tree(), acquiresResources)) {
    model.notes.emplace_back("No step waits for a resource, and acquiring one fails only where the process declares or "
                             "handles that failure.");
  }
}

} // namespace lowerc::jil

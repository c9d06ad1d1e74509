#include "frontends/littlejil/lower/lowering.h"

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
  Rule posting = postingRule(code, root, thread.thread->idle, around.posted);
  chooseValues(posting, root, &Declaration::comesIn);
  code.add(std::move(posting), thread);
  perform(code, root, around);
}

Formula allStart(Code& code) {
  std::set<const Step*> seen;
  std::vector<Formula> goals;
  for (const Site& site : code.tree()) {
    if (seen.insert(site.written).second) {
      const Expr starts = code.builder().addPredicate(site.step->name + " starts", anyOf(code.starts[site.written]),
                                                      Code::originOf(site));
      goals.push_back(Formula::apply(EF, {starts}));
    }
  }
  return Formula::all(goals);
}

/// What one agent sees: of threads by their cells, and of frames by their classes.
class Sight {
public:
  void see(const Expr& object, Id field) {
    if (object.isConstant()) {
      cells_.insert({object.value().object(), field});
    } else if (std::set<Id>& fields = frames_[object.sort().id]; field != none) {
      fields.insert(field);
    }
  }

  /// A thread's progress is its location, and those of the frames on its stack.
  void seeProgressOf(const Thread& thread) {
    cells_.insert({thread.object, none});
    for (const Id owner : thread.frameClasses) {
      frames_.try_emplace(owner);
    }
  }

  void giveTo(Agent& agent) const {
    agent.observes.assign(cells_.begin(), cells_.end());
    for (const auto& [owner, fields] : frames_) {
      agent.observesClasses.push_back({owner, {fields.begin(), fields.end()}});
    }
  }

private:
  std::set<Cell> cells_;
  std::map<Id, std::set<Id>> frames_;
};

/// An agent sees what its own choices depend on, which includes the progress of each thread that it has work on.
void addObservations(Model& model, const std::deque<Thread>& threads) {
  std::map<Id, const Thread*> threadOfClass;
  for (const Thread& thread : threads) {
    threadOfClass[model.objects[thread.object].owner] = &thread;
    for (const Id owner : thread.frameClasses) {
      threadOfClass[owner] = &thread;
    }
  }
  std::vector<Sight> sights(model.agents.size());
  for (const Rule& rule : model.rules) {
    Sight& sight = sights[rule.agent];
    rule.guard.visit([&](const Expr& node) {
      if (node.is(Op::At) || node.is(Op::Field)) {
        sight.see(node[0], node.is(Op::At) ? none : node.id());
      }
    });
    for (const Move& move : rule.moves) {
      sight.see(move.object, none);
    }
    if (rule.agent != environment && !rule.moves.empty()) {
      sight.seeProgressOf(*threadOfClass.at(rule.moves.front().object.sort().id));
    }
  }
  for (Id agent = environment + 1; agent < countOf(model.agents); ++agent) {
    sights[agent].giveTo(model.agents[agent]);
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
  addObservations(model, code.threads());
  const Origin origin = Code::originOf(code.tree().front());
  model.queries.push_back({.name = "deadlock-free", .claim = DeadlockFreedom(), .origin = origin, .isBuiltIn = true});
  model.queries.push_back(
      {.name = "no-dead-activity", .claim = FairFormula{allStart(code)}, .origin = origin, .isBuiltIn = true});
  if (llvm::any_of(code.tree(), acquiresResources)) {
    model.notes.emplace_back("No step waits for a resource, and acquiring one fails only where the process declares or "
                             "handles that failure.");
  }
}

} // namespace lowerc::jil

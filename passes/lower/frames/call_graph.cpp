#include "passes/lower/frames/call_graph.h"

#include "ir/analysis/rules.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

void requireOfCalls(bool condition, const Place& place, const std::string& problem) {
  if (!condition) {
    throw Error(code::unsupported, place, "calls cannot be removed, since " + problem);
  }
}

} // namespace

Id CallSite::resumption(const std::string& exit) const {
  const auto found = llvm::find_if(call->exits, [&](const auto& each) { return each.first == exit; });
  return found == call->exits.end() ? none : found->second;
}

const Effect* returnOf(const Rule& rule) {
  return findOrNull(rule.effects, [](const Effect& each) { return each.kind == Effect::Kind::Return; });
}

CallGraph::CallGraph(const Model& model) : model_(model) {
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    addSites(rule);
  }
  std::map<Id, std::set<Id>> calls;
  for (const CallSite& site : sites_) {
    calls[site.caller()].insert(site.callee());
  }
  for (const Id owner : classes_) {
    std::set<Id>& reached = reaches_[owner];
    for (std::vector<Id> open = {owner}; !open.empty();) {
      const Id caller = open.back();
      open.pop_back();
      llvm::copy_if(calls[caller], std::back_inserter(open), [&](Id callee) { return reached.insert(callee).second; });
    }
  }
  checkUses();
  checkStacks();
}

void CallGraph::addSites(Id id) {
  const Rule& rule = model_.rules[id];
  requireOfCalls(llvm::count_if(rule.effects, changesStack) <= 1, rule.origin.place,
                 "rule " + inQuotes(rule.name) + " calls or returns more than once");
  for (const Effect& effect : rule.effects) {
    if (effect.kind == Effect::Kind::Call) {
      const auto move = llvm::find_if(rule.moves, [&](const Move& each) { return each.object == effect.object; });
      sites_.push_back({id, &effect, move->to});
      classes_.insert(effect.owner);
    }
  }
}

void CallGraph::checkUses() const {
  for (const Field& field : model_.fields) {
    requireOfCalls(!isFrame(field.sort), field.origin.place,
                   "the field " + inQuotes(field.name) + " refers to a frame");
  }
  for (const Object& object : model_.objects) {
    requireOfCalls(!classes_.contains(object.owner), object.origin.place,
                   inQuotes(object.name) + " is of a class that is also called");
  }
  for (const Monitor& monitor : model_.monitors) {
    requireOfCalls(llvm::none_of(monitor.parameters, [&](const Parameter& each) { return isFrame(each.sort); }),
                   monitor.origin.place, "the monitor " + inQuotes(monitor.name) + " is about frames");
  }
  for (const Rule& rule : model_.rules) {
    bool isPlain = true;
    forEachEffect(rule.effects, [&](const Effect& effect) {
      const bool isOnFrames = classes_.contains(effect.owner) || isFrame(effect.object.sort());
      isPlain = isPlain && (changesStack(effect) || effect.kind == Effect::Kind::Assign || !isOnFrames);
      isPlain = isPlain && (effect.kind != Effect::Kind::Return || isOnFrames);
    });
    for (const Event& event : rule.events) {
      isPlain = isPlain && llvm::none_of(event.arguments, [&](const Expr& each) { return isFrame(each.sort()); });
    }
    forEachEffect(rule.effects, [&](const Effect& effect) {
      const auto isCaller = [&](const CallSite& site) { return site.call->object.sort() == effect.object.sort(); };
      requireOfCalls(effect.kind != Effect::Kind::Delete || isFrame(effect.object.sort()) ||
                         llvm::none_of(sites_, isCaller),
                     rule.origin.place, "rule " + inQuotes(rule.name) + " deletes an object that calls");
    });
    requireOfCalls(isPlain, rule.origin.place, "rule " + inQuotes(rule.name) + " treats frames as other objects");
  }
}

void CallGraph::checkStacks() const {
  std::map<Id, Expr> bottoms;
  for (const CallSite& site : sites_) {
    const Place& place = model_.rules[site.rule].origin.place;
    requireOfCalls(!model_.classes[site.callee()].locations.empty(), place, "a frame has no location");
    requireOfCalls(!model_.classes[site.caller()].locations[site.waiting].final, place,
                   "a caller waits at a final location");
    if (classes_.contains(site.caller())) {
      continue;
    }
    const std::vector<Id> objects = model_.objectsOf(site.caller());
    const auto makesCaller = [&](const Rule& rule) {
      return llvm::any_of(rule.effects,
                          [&](const Effect& each) { return each.creates() && each.owner == site.caller(); });
    };
    requireOfCalls(site.call->object.isConstant() || (objects.size() == 1 && llvm::none_of(model_.rules, makesCaller)),
                   place, "a caller is not one static object");
    const Expr bottom = site.call->object.isConstant() ? site.call->object : model_.objectExpr(objects.front());
    std::set<Id> stacked = reaches_.at(site.callee());
    stacked.insert(site.callee());
    for (const Id owner : stacked) {
      requireOfCalls(bottoms.try_emplace(owner, bottom).first->second == bottom, place,
                     "two objects call " + inQuotes(model_.classes[owner].name));
    }
  }
}

Id CallGraph::cycleOf(Id owner) const {
  const std::set<Id>& reached = reaches_.at(owner);
  const auto first = llvm::find_if(reached, [&](Id other) { return reaches_.at(other).contains(owner); });
  return first == reached.end() ? owner : *first;
}

std::set<std::string> CallGraph::exitsOf(Id owner) const {
  std::set<std::string> exits;
  for (const Rule& rule : model_.rules) {
    if (const Effect* leaves = returnOf(rule); leaves != nullptr && leaves->object.sort().id == owner) {
      exits.insert(leaves->name);
    }
  }
  return exits;
}

std::optional<Place> CallGraph::lookIntoStack(Id owner) const {
  const auto showsOnlyTop = [&](const Expr& condition, const std::string& frame) {
    return llvm::any_of(condition.conjuncts(), [&](const Expr& part) {
      const auto waitsThere = [&](const CallSite& site) {
        return site.caller() == owner && site.waiting == part.id() && isRecursive(site);
      };
      return part.is(Op::At) && part[0].is(Op::Variable) && part[0].name() == frame &&
             llvm::none_of(sites_, waitsThere);
    });
  };
  std::optional<Place> found;
  forEachExpr(model_, [&](const Expr& expr, const Place& place) {
    const auto looks = [&](const Expr& node) {
      return isQuantifier(node.op()) && node.id() == owner &&
             (node.is(Op::Forall) || !showsOnlyTop(node[0], node.name()));
    };
    if (!found && expr.contains(looks)) {
      found = place;
    }
  });
  for (const Rule& rule : model_.rules) {
    for (const Parameter& parameter : rule.parameters) {
      const auto moves = [&](const Move& move) { return move.object == parameter.expr(); };
      if (parameter.sort == Sort::ref(owner) && llvm::none_of(rule.moves, moves) &&
          !showsOnlyTop(rule.guard, parameter.name)) {
        found = rule.origin.place;
      }
    }
  }
  return found;
}

namespace {

struct Flow {
  Id from;
  std::vector<Id> to;
  std::set<Id> written;
};

void spreadBackwards(const std::vector<Flow>& flows, std::vector<std::set<Id>>& live) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Flow& flow : llvm::reverse(flows)) {
      std::set<Id> needed;
      for (const Id to : flow.to) {
        needed.insert(live[to].begin(), live[to].end());
      }
      std::erase_if(needed, [&](Id field) { return flow.written.contains(field); });
      for (Id at = std::max(flow.from, 0); at < (flow.from == none ? countOf(live) : flow.from + 1); ++at) {
        changed = llvm::count_if(needed, [&](Id field) { return live[at].insert(field).second; }) > 0 || changed;
      }
    }
  }
}

} // namespace

std::vector<std::set<Id>> liveFields(const Model& model, Id owner) {
  std::vector<std::set<Id>> live(model.classes[owner].locations.size());
  std::vector<Flow> flows;
  const auto noteReads = [&](const Expr& expr, Id from) {
    expr.visit([&](const Expr& node) {
      for (Id at = 0; node.is(Op::Field) && model.fields[node.id()].owner == owner && at < countOf(live); ++at) {
        if (from == none || from == at) {
          live[at].insert(node.id());
        }
      }
    });
  };
  forEachSpecificationExpr(model, [&](const Expr& expr, const Place& /*place*/) { noteReads(expr, none); });
  for (const Rule& rule : model.rules) {
    const auto move = llvm::find_if(rule.moves, [&](const Move& each) { return each.object.sort().id == owner; });
    forEachRuleExpr(rule, [&](const Expr& expr) { noteReads(expr, move == rule.moves.end() ? none : move->from); });
    if (move == rule.moves.end() || returnOf(rule) != nullptr) {
      continue;
    }
    Flow& flow = flows.emplace_back(Flow{move->from, {move->to}});
    for (const Effect& effect : rule.effects) {
      llvm::append_range(flow.to, llvm::make_second_range(effect.exits));
      if (effect.kind == Effect::Kind::Assign && effect.object == move->object) {
        flow.written.insert(effect.field);
      }
    }
  }
  spreadBackwards(flows, live);
  return live;
}

void clearFrame(const Model& model, Rule& rule, const Expr& frame) {
  for (const Id id : model.classes[frame.sort().id].fields) {
    const Field& field = model.fields[id];
    assign(rule, Expr::field(frame, id, field.sort), Expr::constant(field.initial, field.sort));
  }
}

void replaceCallByJump(const Model& model, Rule& rule, const Effect& call) {
  std::erase_if(rule.effects, changesStack);
  llvm::find_if(rule.moves, [&](const Move& move) { return move.object == call.object; })->to = 0;
  clearFrame(model, rule, call.object);
  for (const Effect& given : call.body) {
    assign(rule, Expr::field(call.object, given.field, model.fields[given.field].sort), given.value);
  }
}

} // namespace lowerc::passes

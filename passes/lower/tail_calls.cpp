// Steele's tail-call elimination, where "nothing follows the call" means nothing that a query can see. The steps that
// would follow may change the exit, as a handler does, so the frame remembers what the dropped frames do to each exit.
#include "ir/analysis/relevance.h"
#include "ir/analysis/subterms.h"
#include "ir/build/builder.h"
#include "ir/core/ranges.h"
#include "passes/lower/frames/call_graph.h"
#include "passes/lower/lower.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// The rules by which a frame goes from one exit of its callee to its own.
struct Unwinding {
  std::vector<Id> rules;
  std::string exit;
};

using Tail = std::map<std::string, Unwinding>;
using ExitMap = std::map<std::string, std::string>;

struct TailRecord {
  Id statics = 0;
  /// For each rule of the result, the one that it was made from.
  std::vector<Id> origins;
  std::map<Id, Tail> tails;
  struct Stacking {
    int made = 0;
    /// The parameter that is the frame which calls in tail position, or returns.
    Id frame = none;
    std::string exit;
  };
  std::vector<Stacking> stackings;

  Trace lift(const Trace& trace) const;
};

Trace TailRecord::lift(const Trace& trace) const {
  Trace lifted = trace;
  lifted.steps.clear();
  // For each object here, the frames that it stands for, each with the rule that has called it in tail position.
  std::map<Id, std::vector<std::pair<Id, Id>>> stacks;
  Id nextHere = statics;
  Id nextThere = statics;
  for (std::size_t index = 0; index < trace.steps.size(); ++index) {
    if (trace.loopStart == index) {
      lifted.loopStart = lifted.steps.size();
    }
    Step step = trace.steps[index];
    step.rule = origins[step.rule];
    const Stacking& stacking = stackings[step.rule];
    auto* stack = stacking.frame == none ? nullptr : &stacks[step.arguments[stacking.frame].object()];
    for (Value& argument : step.arguments) {
      if (argument.isRef() && argument.object() >= statics) {
        argument = ObjectRef{stacks.at(argument.object()).back().first};
      }
    }
    lifted.steps.push_back(step);
    for (int count = 0; count < stacking.made; ++count) {
      const bool isTail = tails.contains(step.rule);
      (isTail ? *stack : stacks[nextHere++]).emplace_back(nextThere++, isTail ? step.rule : none);
    }
    for (std::string exit = stacking.exit; stack != nullptr && !exit.empty() && stack->size() > 1;) {
      const Unwinding& unwinding = tails.at(stack->back().second).at(exit);
      stack->pop_back();
      for (const Id rule : unwinding.rules) {
        lifted.steps.push_back({rule, {ObjectRef{stack->back().first}}});
      }
      exit = unwinding.exit;
    }
  }
  if (trace.loopStart == trace.steps.size()) {
    lifted.loopStart = lifted.steps.size();
  }
  return lifted;
}

class TailCallRemover {
public:
  explicit TailCallRemover(const Model& model) : before_(model), after_(model), graph_(model) {
    forEachSubterm(model, [&](const Expr& node) {
      if (node.is(Op::At)) {
        tested_.emplace(node[0].sort().id, node.id());
      }
    });
    for (Id id = 0; id < countOf(model.rules); ++id) {
      for (const Move& move : model.rules[id].moves) {
        leaving_[{move.object.sort().id, move.from}].push_back(id);
      }
    }
  }

  Transformed run() {
    record_.statics = countOf(before_.objects);
    record_.origins = idsOf(before_.rules);
    for (const Rule& rule : before_.rules) {
      const Effect* leaves = returnOf(rule);
      record_.stackings.push_back({static_cast<int>(llvm::count_if(rule.effects, std::mem_fn(&Effect::creates))),
                                   leaves != nullptr ? rule.findParameter(leaves->object.name()) : none,
                                   leaves != nullptr ? leaves->name : ""});
    }
    for (const Id owner : graph_.classes()) {
      if (graph_.isRecursive(owner) && !graph_.lookIntoStack(owner) && !leaving_.contains({owner, none})) {
        removeIn(owner);
      }
    }
    return {std::move(after_), [record = std::move(record_)](const Trace& trace) { return record.lift(trace); }};
  }

private:
  bool isInvisible(const Rule& rule) const {
    const auto staysInFrame = [&](const Effect& effect) {
      return effect.kind == Effect::Kind::Return ||
             (effect.kind == Effect::Kind::Assign && effect.object == rule.moves.front().object &&
              !mayBeOutOfRange(before_.fields[effect.field].sort, effect.value));
    };
    return rule.moves.size() == 1 && rule.parameters.size() == 1 && rule.guard.isTrue() && rule.approximate.empty() &&
           llvm::all_of(rule.effects, staysInFrame) && !observation_.watchesAnEventOf(rule);
  }

  std::optional<Unwinding> unwindingFrom(Id owner, Id location) const {
    Unwinding unwinding;
    while (location != none && unwinding.rules.size() < before_.classes[owner].locations.size()) {
      const auto next = leaving_.find({owner, location});
      if (tested_.contains({owner, location}) || next == leaving_.end() || next->second.size() != 1 ||
          !isInvisible(before_.rules[next->second.front()])) {
        break;
      }
      const Rule& rule = before_.rules[unwinding.rules.emplace_back(next->second.front())];
      if (const Effect* leaves = returnOf(rule)) {
        unwinding.exit = leaves->name;
        return unwinding;
      }
      location = rule.moves.front().to;
    }
    return std::nullopt;
  }

  std::optional<Tail> tailOf(const CallSite& site, const std::set<std::string>& exits) const {
    if (site.caller() != site.callee() || record_.stackings[site.rule].made != 1) {
      return std::nullopt;
    }
    Tail tail;
    for (const std::string& exit : exits) {
      const std::optional<Unwinding> unwinding = unwindingFrom(site.caller(), site.resumption(exit));
      if (!unwinding) {
        return std::nullopt;
      }
      tail[exit] = *unwinding;
    }
    return tail;
  }

  static ExitMap followedBy(const Tail& tail, const ExitMap& below) {
    ExitMap both;
    for (const auto& [exit, unwinding] : tail) {
      both[exit] = below.at(unwinding.exit);
    }
    return both;
  }

  void removeIn(Id owner) {
    constexpr std::size_t mostMaps = 64;
    const std::set<std::string> exits = graph_.exitsOf(owner);
    std::map<const CallSite*, Tail> tails;
    for (const CallSite& site : graph_.sites()) {
      if (const std::optional<Tail> tail = site.caller() == owner ? tailOf(site, exits) : std::nullopt) {
        tails[&site] = *tail;
      }
    }
    std::vector<ExitMap> maps(1);
    for (const std::string& exit : exits) {
      maps.front()[exit] = exit;
    }
    for (std::size_t index = 0; index < maps.size() && maps.size() <= mostMaps; ++index) {
      for (const Tail& tail : llvm::make_second_range(tails)) {
        addOnce(maps, followedBy(tail, maps[index]));
      }
    }
    // A return that the caller at the bottom does not list would be stuck at another location.
    const auto listsAll = [&](const CallSite& site) {
      return site.callee() != owner ||
             llvm::all_of(exits, [&](const std::string& exit) { return site.resumption(exit) != none; });
    };
    if (maps.size() <= mostMaps && llvm::all_of(graph_.sites(), listsAll)) {
      rewrite(owner, tails, maps);
    }
  }

  void rewrite(Id owner, const std::map<const CallSite*, Tail>& tails, const std::vector<ExitMap>& maps) {
    const Sort numbers = Sort::range(0, countOf(maps) - 1);
    const Id field =
        maps.size() == 1 ? none : builder_.addFieldTo(Expr::variable("", Sort::ref(owner)), "exits", numbers, {}).id();
    for (const auto& [site, tail] : tails) {
      Rule& rule = after_.rules[site->rule];
      replaceCallByJump(before_, rule, *site->call);
      record_.tails[site->rule] = tail;
      record_.stackings[site->rule].frame = rule.findParameter(site->call->object.name());
      for (Id number = 0; field != none && number < countOf(maps); ++number) {
        const Expr map = Expr::field(site->call->object, field, numbers);
        const Expr next = Expr::number(llvm::find(maps, followedBy(tail, maps[number])) - maps.begin());
        assign(rule, map,
               number == 0 ? next : ifThenElse(equal(map, Expr::number(number)), next, pendingValue(rule, map)));
      }
    }
    for (Id id = 0; field != none && id < countOf(before_.rules); ++id) {
      if (const Effect* leaves = returnOf(before_.rules[id]); leaves != nullptr && leaves->object.sort().id == owner) {
        redirect(id, *leaves, Expr::field(leaves->object, field, numbers), maps);
      }
    }
  }

  void redirect(Id id, const Effect& leaves, const Expr& map, const std::vector<ExitMap>& maps) {
    std::map<std::string, std::vector<Expr>> conditions;
    for (Id number = 0; number < countOf(maps); ++number) {
      conditions[maps[number].at(leaves.name)].push_back(equal(map, Expr::number(number)));
    }
    for (const auto& [exit, when] : conditions) {
      Rule rule = before_.rules[id];
      rule.guard = rule.guard && (conditions.size() == 1 ? Expr() : anyOf(when));
      rule.effects[&leaves - before_.rules[id].effects.data()].name = exit;
      if (exit == leaves.name) {
        after_.rules[id] = std::move(rule);
      } else {
        builder_.addRule(std::move(rule));
        record_.origins.push_back(id);
      }
    }
  }

  const Model& before_;
  Observation observation_{before_};
  Model after_;
  Builder builder_{after_};
  CallGraph graph_;
  std::set<std::pair<Id, Id>> tested_;
  std::map<std::pair<Id, Id>, std::vector<Id>> leaving_;
  TailRecord record_;
};

} // namespace

Transformed tailCalls(const Model& model) {
  return TailCallRemover(model).run();
}

} // namespace lowerc::passes

// Frames become static objects with one more location, `unused`. Rules already take their frame as a parameter, so only
// calls and returns change: a frame notes which call has made it, and a return has a copy for each. To forget the stack
// is to read the call graph as one flow graph, as context-insensitive dataflow analysis does.
#include "ir/analysis/rules.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/semantics/views.h"
#include "passes/lower/frames/saved_frames.h"
#include "passes/lower/lower.h"
#include "passes/lower/objects/pools.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Whether a frame that one of the calls has made behaves as if the other had.
bool resumeAlike(const CallSite& first, const CallSite& second) {
  const auto exitsOf = [](const CallSite& site) {
    return std::map<std::string, Id>(site.call->exits.begin(), site.call->exits.end());
  };
  return first.caller() == second.caller() && first.callee() == second.callee() && first.waiting == second.waiting &&
         exitsOf(first) == exitsOf(second);
}

struct FramesRecord {
  struct Origin {
    Id rule;
    /// The sorts of its own parameters.
    std::vector<Sort> parameters;
    /// The classes of the objects that it makes or calls, in order.
    std::vector<Id> creates;
    Id returns = none;
  };

  Id statics = 0;
  std::set<Id> classes;
  std::vector<Origin> origins;
  Id staticsAfter = 0;

  /// Only the topmost frame of a class can move. Where there is none, the trace is spurious and will not replay.
  Trace lift(Trace trace) const {
    std::map<Id, std::vector<Id>> stacks;
    // The other objects that are made, by their ids in the transformed model.
    std::map<Id, Id> others;
    Id next = statics;
    for (Step& step : trace.steps) {
      const Origin& origin = origins[step.rule];
      step.rule = origin.rule;
      step.arguments.resize(origin.parameters.size());
      for (const auto& [sort, argument] : llvm::zip(origin.parameters, step.arguments)) {
        if (sort.is(Sort::Kind::Ref) && classes.contains(sort.id)) {
          argument = ObjectRef{stacks[sort.id].empty() ? none : stacks[sort.id].back()};
        } else if (argument.isRef() && others.contains(argument.object())) {
          argument = ObjectRef{others.at(argument.object())};
        }
      }
      for (const Id owner : origin.creates) {
        if (classes.contains(owner)) {
          stacks[owner].push_back(next++);
        } else {
          others.emplace(staticsAfter + countOf(others), next++);
        }
      }
      if (origin.returns != none && !stacks[origin.returns].empty()) {
        stacks[origin.returns].pop_back();
      }
    }
    for (Value& argument : trace.monitorArguments) {
      if (argument.isRef() && argument.object() >= staticsAfter) {
        // An object that the run has not made comes after those that it has.
        const Id unmade = next + argument.object() - staticsAfter - countOf(others);
        argument = ObjectRef{lookupOr(others, argument.object(), unmade)};
      }
    }
    return trace;
  }
};

class StaticFrames {
public:
  /// A `depth` of 0 forgets the stack.
  StaticFrames(const Model& model, const CallGraph& graph, int depth)
      : before_(model), graph_(graph), depth_(depth), after_(model) {}

  Transformed run() {
    refuseToForgetWhatIsSeen();
    record_ = {countOf(before_.objects), graph_.classes()};
    for (const Id owner : graph_.classes()) {
      addObjects(owner);
    }
    for (const CallSite& site : graph_.sites()) {
      addBookkeeping(site);
    }
    forEachExpr(after_, [&](Expr& expr, const Place& /*place*/) {
      expr = expr.rewrite([&](const Expr& node) { return overFramesInUse(node); });
    });
    for (Id id = 0; id < countOf(before_.rules); ++id) {
      record_.origins.push_back(originOf(id));
      guardMoves(after_.rules[id]);
    }
    for (const CallSite& site : graph_.sites()) {
      rewriteCall(site);
    }
    for (Id id = 0; id < countOf(before_.rules); ++id) {
      if (const Effect* leaves = returnOf(before_.rules[id])) {
        rewriteReturn(id, *leaves);
      }
    }
    extendObservations();
    record_.staticsAfter = countOf(after_.objects);
    return {std::move(after_), [record = std::move(record_)](const Trace& trace) { return record.lift(trace); }};
  }

private:
  struct Frames {
    std::vector<Id> objects;
    Id unused = none;
    /// Which call has made the frame and, by its class, which frame has made the call.
    Id site = none;
    std::map<Id, Id> callers;
  };
  /// What is kept of the frames of one cycle of classes: the call that has entered it, and whether there is more than
  /// one.
  struct Summary {
    Id holder = none;
    Expr entry;
    Expr isDeeper;
    /// Where they can be counted; `isDeeper` then follows from the counts.
    std::optional<SavedFrames> saved;
  };

  bool forgets(Id owner) const { return depth_ == 0 && graph_.isRecursive(owner); }
  bool forgets(const CallSite& site) const { return depth_ == 0 && graph_.isRecursive(site); }
  Expr read(const Expr& object, Id field) const { return Expr::field(object, field, after_.fields[field].sort); }
  Expr isUnused(const Expr& frame) const { return Expr::at(frame, frames_.at(frame.sort().id).unused); }
  Expr numberOf(const CallSite& site) const { return Expr::number(numbers_.at(&site)); }

  Id addField(Id owner, const std::string& name, const Sort& sort) {
    return builder_.addFieldTo(Expr::variable("", Sort::ref(owner)), name, sort, {}).id();
  }

  void refuseToForgetWhatIsSeen() const {
    if (llvm::none_of(graph_.classes(), [&](Id owner) { return forgets(owner); })) {
      return;
    }
    if (const Agent* agent = viewerOfFrames(before_, graph_)) {
      throw Error(code::unsupported, agent->origin.place,
                  inQuotes(agent->name) + " observes frames, so the stack cannot be forgotten");
    }
  }

  void addObjects(Id owner) {
    const Class original = before_.classes[owner];
    if (const std::optional<Place> place = forgets(owner) ? graph_.lookIntoStack(owner) : std::nullopt) {
      throw Error(code::unsupported, *place,
                  "this looks at a frame that waits in a recursion, so the stack cannot be forgotten");
    }
    Frames& frames = frames_[owner];
    frames.unused = builder_.addLocationTo(owner, "unused", none, true);
    for (int copy = 1; copy <= (graph_.isRecursive(owner) ? std::max(depth_, 1) : 1); ++copy) {
      frames.objects.push_back(builder_.addObject(original.name + " " + std::to_string(copy), owner, original.origin));
      after_.objects.back().location = frames.unused;
    }
    const auto enters = [&](const CallSite& site) {
      return !forgets(site) &&
             (forgets(owner) ? graph_.cycleOf(site.callee()) == graph_.cycleOf(owner) : site.callee() == owner);
    };
    std::vector<const CallSite*> distinct;
    for (const CallSite& site : llvm::make_filter_range(graph_.sites(), enters)) {
      const auto alike = llvm::find_if(distinct, [&](const CallSite* earlier) { return resumeAlike(*earlier, site); });
      numbers_[&site] = static_cast<int>(alike - distinct.begin());
      if (alike == distinct.end()) {
        distinct.push_back(&site);
      } else {
        repeats_.insert(&site);
      }
    }
    const int count = countOf(distinct);
    const Sort numbers = Sort::range(0, std::max(count - 1, 0));
    if (!forgets(owner)) {
      frames.site = count > 1 ? addField(owner, "call", numbers) : none;
    } else if (graph_.cycleOf(owner) == owner) {
      const Id stack = builder_.addSingleton(original.name + " stack", original.origin);
      const std::optional<SavedFrames> saved = SavedFrames::make(before_, graph_, owner, builder_, stack);
      summaries_[owner] = {stack, count > 1 ? builder_.addField(stack, "entry", numbers, {}) : Expr::number(0),
                           saved ? saved->hasAny() : builder_.addField(stack, "is deeper", Sort::boolean(), {}), saved};
    }
  }

  void addBookkeeping(const CallSite& site) {
    const Id caller = site.caller();
    Frames& callee = frames_.at(site.callee());
    if (frames_.contains(caller) && frames_.at(caller).objects.size() > 1 && !callee.callers.contains(caller)) {
      callee.callers[caller] = addField(site.callee(), "caller", Sort::ref(caller));
    }
    const auto couldMoveIt = [&](const Rule& rule) {
      return llvm::any_of(rule.moves, [&](const Move& move) {
        return move.object.sort().id == caller && (move.from == none || move.from == site.waiting);
      });
    };
    const auto seesItWait = [&](Id viewer) {
      const Agent& agent = before_.agents[viewer];
      const auto isItsLocation = [&](const Cell& cell) {
        return cell.field == none && before_.objects[cell.object].owner == caller;
      };
      return classViewOf(agent, caller) != nullptr || llvm::any_of(agent.observes, isItsLocation);
    };
    if (!forgets(site) && !suspended_.contains(caller) &&
        (llvm::any_of(before_.rules, couldMoveIt) || llvm::any_of(viewers_, seesItWait))) {
      suspended_[caller] = addField(caller, "is suspended", Sort::boolean());
    }
  }

  Expr overFramesInUse(const Expr& node) const {
    if (!isQuantifier(node.op()) || !frames_.contains(node.id())) {
      return node;
    }
    return restricted(node, !isUnused(Expr::variable(node.name(), Sort::ref(node.id()))));
  }

  FramesRecord::Origin originOf(Id id) const {
    FramesRecord::Origin origin{id, mapToVector(before_.rules[id].parameters, &Parameter::sort)};
    for (const Effect& effect : before_.rules[id].effects) {
      if (effect.creates()) {
        origin.creates.push_back(effect.owner);
      }
      if (effect.kind == Effect::Kind::Return) {
        origin.returns = effect.object.sort().id;
      }
    }
    return origin;
  }

  /// Neither an unused frame nor a suspended caller may take part.
  void guardMoves(Rule& rule) const {
    for (const Parameter& parameter : rule.parameters) {
      const auto isPlaced = [&](const Move& move) { return move.object == parameter.expr() && move.from != none; };
      if (graph_.isFrame(parameter.sort) && llvm::none_of(rule.moves, isPlaced)) {
        rule.guard = rule.guard && !isUnused(parameter.expr());
      }
    }
    for (const Move& move : rule.moves) {
      const Id owner = move.object.sort().id;
      const auto waitsThere = [&](const CallSite& site) { return site.caller() == owner && site.waiting == move.from; };
      if (suspended_.contains(owner) && (move.from == none || llvm::any_of(graph_.sites(), waitsThere))) {
        rule.guard = rule.guard && !read(move.object, suspended_.at(owner));
      }
    }
  }

  void setSuspended(Rule& rule, const Expr& caller, bool isSuspended) const {
    if (const auto field = suspended_.find(caller.sort().id); field != suspended_.end()) {
      assign(rule, read(caller, field->second), Expr::boolean(isSuspended));
    }
  }

  static Move& moveOf(Rule& rule, const Expr& object) {
    return *llvm::find_if(rule.moves, [&](const Move& move) { return move.object == object; });
  }

  void vacate(Rule& rule, const Expr& frame) const {
    moveOf(rule, frame).to = frames_.at(frame.sort().id).unused;
    clearFrame(after_, rule, frame);
  }

  void rewriteCall(const CallSite& site) {
    Rule rule = after_.rules[site.rule];
    if (forgets(site)) {
      if (const Summary& summary = summaries_.at(graph_.cycleOf(site.callee())); summary.saved) {
        summary.saved->push(rule, site);
      } else {
        assign(rule, summary.isDeeper, Expr());
      }
    }
    const auto position = rule.effects.begin() + (site.call - before_.rules[site.rule].effects.data());
    const Effect call = *position; // NOLINT(performance-unnecessary-copy-initialization): it is erased below.
    const Frames& frames = frames_.at(site.callee());
    if (forgets(site) && site.caller() == site.callee()) {
      replaceCallByJump(after_, rule, call);
    } else {
      addBound(site, rule);
      rule.effects.insert(rule.effects.erase(position), call.body.begin(), call.body.end());
      const Id chooser = allocator_.chooserFor(rule, site.callee(), none);
      const Expr callee = rule.parameters.emplace_back(Parameter{call.name, Sort::ref(site.callee()), chooser}).expr();
      rule.moves.push_back({callee, frames.unused, 0});
      for (std::size_t copy = 1; copy < frames.objects.size(); ++copy) {
        rule.guard = rule.guard && (!equal(callee, after_.objectExpr(frames.objects[copy])) ||
                                    !isUnused(after_.objectExpr(frames.objects[copy - 1])));
      }
      noteCaller(rule, site, callee);
    }
    after_.rules[site.rule] = std::move(rule);
  }

  /// Says which call has made the frame. Nothing if there is only one.
  std::optional<Expr> siteField(const Expr& frame) const {
    const Id owner = frame.sort().id;
    if (forgets(owner)) {
      const Expr& entry = summaries_.at(graph_.cycleOf(owner)).entry;
      return entry.isConstant() ? std::nullopt : std::optional(entry);
    }
    return frames_.at(owner).site == none ? std::nullopt : std::optional(read(frame, frames_.at(owner).site));
  }

  void noteCaller(Rule& rule, const CallSite& site, const Expr& callee) const {
    if (forgets(site)) {
      vacate(rule, site.call->object);
      return;
    }
    setSuspended(rule, site.call->object, true);
    if (const std::optional<Expr> field = siteField(callee)) {
      assign(rule, *field, numberOf(site));
    }
    const std::map<Id, Id>& callers = frames_.at(site.callee()).callers;
    if (callers.contains(site.caller())) {
      assign(rule, read(callee, callers.at(site.caller())), site.call->object);
    }
  }

  void addBound(const CallSite& site, const Rule& rule) {
    if (depth_ == 0 || !graph_.isRecursive(site)) {
      return;
    }
    const Id element = before_.classes[site.callee()].origin.element;
    Rule bound{.name = rule.name + " bound",
               .parameters = rule.parameters,
               .guard = rule.guard && !isUnused(after_.objectExpr(frames_.at(site.callee()).objects.back())) &&
                        allOf(sourcesOf(rule)),
               .bound = Bound::raisedBy(
                   "depth", depth_,
                   inQuotes(element != none ? before_.outline[element].name : before_.classes[site.callee()].name) +
                       " would be nested more than " + std::to_string(depth_) + " deep"),
               .origin = rule.origin};
    add(std::move(bound), site.rule);
  }

  void add(Rule rule, Id origin) {
    builder_.addRule(std::move(rule));
    record_.origins.resize(after_.rules.size(), FramesRecord::Origin(record_.origins[origin]));
  }

  /// One of several copies is a parameter, so that each way to fire the rule moves known objects.
  Expr callerOf(Rule& rule, const CallSite& site, const Expr& frame) const {
    const std::map<Id, Id>& callers = frames_.at(site.callee()).callers;
    if (callers.contains(site.caller())) {
      Expr caller = addParameter(rule, {"caller", Sort::ref(site.caller())});
      rule.guard = rule.guard && equal(read(frame, callers.at(site.caller())), caller);
      return caller;
    }
    return site.call->object.isConstant() ? site.call->object
                                          : after_.objectExpr(after_.objectsOf(site.caller()).front());
  }

  void rewriteReturn(Id id, const Effect& leaves) {
    const Id owner = leaves.object.sort().id;
    Rule general = after_.rules[id];
    std::erase_if(general.effects, [](const Effect& effect) { return effect.kind == Effect::Kind::Return; });
    vacate(general, leaves.object);
    after_.rules[id] = {.name = general.name, .guard = Expr::boolean(false), .origin = general.origin};
    bool isFirst = true;
    for (const CallSite& site : graph_.sites()) {
      if (site.callee() != owner || site.resumption(leaves.name) == none || repeats_.contains(&site)) {
        continue;
      }
      for (Rule& rule :
           forgets(site) ? resumeForgotten(general, site, leaves) : std::vector{resume(general, site, leaves)}) {
        if (std::exchange(isFirst, false)) {
          after_.rules[id] = std::move(rule);
        } else {
          add(std::move(rule), id);
        }
      }
    }
  }

  /// Where a return finds its caller. The frame implies that, and an agent that returns need not observe the caller.
  Id callerLocation(const Rule& rule, Id location) const {
    const bool isAgents = rule.agent != environment || rule.agentParameter != none;
    return isAgents && asksAboutAgents_ ? none : location;
  }

  Rule resume(Rule rule, const CallSite& site, const Effect& leaves) const {
    const Expr caller = callerOf(rule, site, leaves.object);
    rule.moves.push_back({caller, callerLocation(rule, site.waiting), site.resumption(leaves.name)});
    setSuspended(rule, caller, false);
    if (const std::optional<Expr> field = siteField(leaves.object)) {
      rule.guard = rule.guard && equal(*field, numberOf(site));
      assign(rule, *field, Expr::number(0));
    }
    if (forgets(site.callee())) {
      rule.guard = rule.guard && !summaries_.at(graph_.cycleOf(site.callee())).isDeeper;
    }
    return rule;
  }

  std::vector<Rule> resumeForgotten(Rule rule, const CallSite& site, const Effect& leaves) {
    const Summary& summary = summaries_.at(graph_.cycleOf(site.callee()));
    const Id resumption = site.resumption(leaves.name);
    const Expr caller = site.caller() == site.callee() ? leaves.object : callerOf(rule, site, leaves.object);
    if (site.caller() == site.callee()) {
      moveOf(rule, caller).to = resumption;
    } else {
      rule.moves.push_back({caller, frames_.at(site.caller()).unused, resumption});
    }
    const auto listsExit = [&](const CallSite& each) {
      return each.callee() != site.callee() || each.resumption(leaves.name) != none;
    };
    if (rule.approximate.empty() && llvm::all_of(graph_.sites(), listsExit)) {
      rule.approximate = "the stack is forgotten, so a return may resume any caller";
      rule.approximate.kind = Approximation::Kind::Return;
    } else if (rule.approximate.empty()) {
      rule.approximate = "the stack is forgotten, and not every caller takes this exit";
    }
    if (summary.saved) {
      return summary.saved->pops(rule, site, caller);
    }
    // The caller can be the bottom frame only if the cycle was entered at its class.
    std::vector<Expr> mayBeBottom;
    for (const CallSite& entry : graph_.sites()) {
      if (entry.callee() == site.caller() && !forgets(entry)) {
        mayBeBottom.push_back(equal(summary.entry, numberOf(entry)));
      }
    }
    const Expr isDeeper = addParameter(rule, {"is deeper", Sort::boolean()});
    rule.guard = rule.guard && summary.isDeeper && (isDeeper || anyOf(mayBeBottom));
    assign(rule, summary.isDeeper, isDeeper);
    const auto& live = getOrCreate(live_, site.caller(), [&] { return liveFields(before_, site.caller()); });
    for (const Id id : live[resumption]) {
      const Field& field = before_.fields[id];
      const Expr guess = addParameter(rule, {.name = field.name, .sort = field.sort, .presenceOf = field.presenceOf});
      const Expr isNull =
          field.sort.is(Sort::Kind::Ref) ? addParameter(rule, {"is null", Sort::boolean()}) : Expr::boolean(false);
      assign(rule, read(caller, id), isNull.isFalse() ? guess : ifThenElse(isNull, Expr::object(none, none), guess));
    }
    return {rule};
  }

  /// With a location, an agent sees whether the object is suspended.
  void showSuspensions(Agent& agent) const {
    for (const auto& [owner, field] : suspended_) {
      extendClassView(agent, owner, field);
      for (const Id object : before_.objectsOf(owner)) {
        if (llvm::is_contained(agent.observes, Cell{object, none})) {
          agent.observes.push_back({object, field});
        }
      }
    }
  }

  void showCallers(Agent& agent, Id owner) const {
    const Frames& frames = frames_.at(owner);
    extendClassView(agent, owner, frames.site);
    for (const Id field : llvm::make_second_range(frames.callers)) {
      extendClassView(agent, owner, field);
    }
    if (!forgets(owner)) {
      return;
    }
    // No verdict rests on this agent's view, and its returns read what is left of the stack.
    const Id cycle = graph_.cycleOf(owner);
    llvm::append_range(agent.observes, after_.cellsOf(summaries_.at(cycle).holder));
    for (const Id other : graph_.classes()) {
      if (graph_.cycleOf(other) == cycle && classViewOf(agent, other) == nullptr) {
        agent.observesClasses.push_back({other});
      }
    }
  }

  void extendObservations() {
    for (Id id = 0; id < countOf(before_.agents); ++id) {
      showSuspensions(after_.agents[id]);
      for (const Id owner : graph_.classes()) {
        if (classViewOf(before_.agents[id], owner) != nullptr && seesCallersOf(before_, id, owner)) {
          showCallers(after_.agents[id], owner);
        }
      }
    }
  }

  const Model& before_;
  const CallGraph& graph_;
  int depth_;
  Model after_;
  Builder builder_{after_};
  Allocator allocator_{builder_};
  bool asksAboutAgents_ = asksAboutAgents(before_);
  std::set<Id> viewers_ = Observation(before_).viewers();
  FramesRecord record_;
  std::map<Id, Frames> frames_;
  std::map<Id, Summary> summaries_;
  std::map<const CallSite*, int> numbers_;
  /// The calls that have the number of an earlier one.
  std::set<const CallSite*> repeats_;
  std::map<Id, Id> suspended_;
  std::map<Id, std::vector<std::set<Id>>> live_;
};

} // namespace

const Agent* viewerOfFrames(const Model& model, const CallGraph& graph) {
  for (const Id viewer : Observation(model).viewers()) {
    const Agent& agent = model.agents[viewer];
    if (llvm::any_of(graph.classes(), [&](Id owner) { return classViewOf(agent, owner) != nullptr; })) {
      return &agent;
    }
  }
  return nullptr;
}

Transformed inlineCalls(const Model& model) {
  const CallGraph graph(model);
  for (const CallSite& site : graph.sites()) {
    if (graph.isRecursive(site)) {
      throw Error(code::unsupported, model.rules[site.rule].origin.place,
                  "this call is recursive, so it cannot be inlined; the passes forget-stack and bound can take it");
    }
  }
  return StaticFrames(model, graph, 1).run();
}

Transformed boundStack(const Model& model, int depth) {
  return StaticFrames(model, CallGraph(model), depth).run();
}

Transformed forgetStack(const Model& model) {
  return StaticFrames(model, CallGraph(model), 0).run();
}

} // namespace lowerc::passes

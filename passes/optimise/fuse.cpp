// Lipton's reduction, as Berthelot's pre-agglomeration of Petri nets. A step that no monitor reads, and that commutes
// with whatever can happen meanwhile, is put off and joined to each step that needs its result. The location, or the
// value of a channel, between the two is then never reached.
//
// Putting steps off, rather than taking them early, keeps traces free of steps that do not matter, and lets goals
// speak of the locations that go: a goal is widened to the states from which the postponed step would reach it.
//
// If the step is the only way on, the states before and after it are branching bisimilar. If it is one of several,
// the choice is made later than it was. That keeps what can be reached, and also where runs end if something can
// always follow it.
#include "ir/analysis/features.h"
#include "ir/build/builder.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/logic/observation.h"
#include "passes/common/size.h"
#include "passes/optimise/editing.h"
#include "passes/optimise/facts.h"
#include "passes/optimise/fusion.h"
#include "passes/optimise/optimise.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Whether it names locations only to ask that an object is there.
bool asksOnlyPresence(const Expr& condition) {
  if (condition.is(Op::And) || condition.is(Op::Or)) {
    return llvm::all_of(condition.operands(), asksOnlyPresence);
  }
  return condition.is(Op::At) || !condition.contains([](const Expr& node) { return node.is(Op::At); });
}

/// Such a join would be rewritten for each of its branches, which takes the square of its width.
bool isVeryWide(const Rule& rule) {
  constexpr std::size_t mostParts = 300;
  return rule.moves.size() + rule.effects.size() + rule.guard.operands().size() > mostParts;
}

class Fuser {
public:
  explicit Fuser(const Model& model)
      : before_(model), observation_(model), budget_(budgetFor(model)), slots_(model, budget_),
        facts_(model, slots_, budget_), model_(model), isKept_(model.rules.size(), true) {
    record_.sought = takeTargets(model_);
    record_.revisions.resize(record_.sought.size());
    for (Id id = 0; id < countOf(record_.sought); ++id) {
      indexTargets(id);
      mostParts_.push_back(150 + 3 * record_.sought[id].condition.size());
    }
    findObserved();
    for (Id id = 0; id < countOf(model_.rules); ++id) {
      rules_.set(slots_, model_.rules[id], id, true);
      record_.rules.push_back({id});
      names_.reserve(model_.rules[id].name);
    }
    for (const Class& owner : model_.classes) {
      isLeft_.emplace_back(owner.locations.size(), true);
    }
  }

  Transformed run() {
    // Each step that is put off is a gain by itself, so it stops while there is enough left to finish the last.
    const Work allowed = std::min<Work>(budget_.left() / 2, 25'000'000 + 15'000 * model_.rules.size());
    const Work reserve = budget_.left() - allowed;
    for (const Setting& setting : candidates()) {
      if (budget_.left() > reserve) {
        bypass(setting);
      }
    }
    if (record_.postponed.empty()) {
      return {before_};
    }
    putBack(model_, record_.sought);
    Transformed result = keepRules(std::move(model_), isKept_);
    keepLocations(result.model, isLeft_);
    record_.before = before_;
    result.lift = [record = std::make_shared<const FusionRecord>(std::move(record_)), renumber = result.lift](
                      const Trace& trace, const Aim& aim) { return record->lift(renumber(trace), aim); };
    return result;
  }

private:
  struct Plan {
    Id rule;
    Postponement step;
    /// The rules that take its slot on from where it leaves it, and the others that can fire where it starts.
    std::vector<Id> followers;
    std::vector<Id> rivals;
    /// New guards for the rules that wait to see it done, and new sought conditions.
    std::map<Id, Expr> guards;
    std::map<Id, Expr> conditions;
  };

  void indexTargets(Id id) {
    const Expr& condition = record_.sought[id].condition;
    budget_.spendOn(condition, cost::insert);
    seeking_.setReads(slots_, condition, id, true);
    if (!asksOnlyPresence(condition)) {
      seekingAbsence_.setReads(slots_, condition, id, true);
    }
  }

  /// Whatever the queries and monitors still read, and the predicates that rules use.
  void findObserved() {
    const std::function<void(const Expr&)> observe = [&](const Expr& condition) {
      if (!condition.isConstant()) {
        const Id id = append(observed_, before_.expandPredicates(condition));
        budget_.spendOn(observed_[id], cost::insert);
        observing_.setReads(slots_, observed_[id], id, true);
      }
    };
    model_.predicates.clear();
    forEachSpecificationExpr(model_, [&](const Expr& expr, const Place& /*place*/) { observe(expr); });
    model_.predicates = before_.predicates;
    for (const Rule& rule : model_.rules) {
      forEachRuleExpr(rule, [&](const Expr& expr) {
        expr.visit([&](const Expr& node) {
          if (node.is(Op::Predicate)) {
            observe(node);
          }
        });
      });
    }
  }

  /// Fields first, since a channel that has lost a value no longer keeps locations apart. Then along the rules.
  std::vector<Setting> candidates() const {
    std::vector<std::tuple<bool, Id, Setting>> found;
    for (Id slot = 0; slot < slots_.count(); ++slot) {
      const bool isOpen = slots_.isPlain(slot) && rules_.giving[{slot, none}].empty() &&
                          slots_.codeCount(slot) <= countOf(model_.rules) * 100;
      const Id initial = isOpen && slots_.codeCount(slot) > 0 ? slots_.initialCode(slot) : none;
      for (Id code = 0; initial != none && code < slots_.codeCount(slot); ++code) {
        if (const std::set<Id>& givers = rules_.giving[{slot, code}]; code != initial && !givers.empty()) {
          found.emplace_back(slots_.isLocation(slot), *givers.rbegin(), Setting{slot, code});
        }
      }
    }
    llvm::sort(found);
    return mapToVector(found, [](const auto& each) { return std::get<Setting>(each); });
  }

  /// Puts off all the steps that lead to the setting, if it can, and if that makes the rules no more.
  void bypass(const Setting& setting) {
    const std::set<Id> givers = rules_.giving[setting];
    const std::size_t followers = rules_.requiring[setting].size();
    const auto canWait = [&](Id giver) { return plan(giver, setting).has_value(); };
    if (givers.size() * followers > givers.size() + followers || !rules_.giving[{setting.slot, none}].empty() ||
        (givers.size() > 1 && !llvm::all_of(givers, canWait))) {
      return;
    }
    for (const Id giver : givers) {
      // One that was put off before it may have changed what it takes.
      const std::optional<Plan> made = rules_.giving[setting].contains(giver) ? plan(giver, setting) : std::nullopt;
      if (!made) {
        return;
      }
      carryOut(*made);
    }
  }

  /// Whether the rule is exact and unwatched, cannot overflow, and is small enough to be copied into others.
  bool isSilent(const Rule& rule) const {
    constexpr std::size_t mostParts = 120;
    std::size_t parts = rule.guard.size();
    const auto isOpaque = [](const Expr& node) { return node.is(Op::Predicate) || needsUnboundedData(node); };
    for (const Effect& effect : rule.effects) {
      if (effect.kind != Effect::Kind::Assign || !slots_.isPlain(effect.field) || effect.value.contains(isOpaque) ||
          !alwaysFits(model_.fields[effect.field].sort, effect.value)) {
        return false;
      }
      parts += 1 + effect.value.size();
    }
    return parts <= mostParts && rule.parameters.empty() && rule.approximate.empty() &&
           !rule.guard.contains(isOpaque) && !observation_.watchesAnEventOf(rule);
  }

  std::optional<Plan> plan(Id id, const Setting& to) {
    const Rule& rule = model_.rules[id];
    if (rule.moves.size() != (slots_.isLocation(to.slot) ? 1U : 0U) || !isSilent(rule)) {
      return std::nullopt;
    }
    const std::map<Id, Id> required = requirementsOf(slots_, rule);
    if (!required.contains(to.slot) || required.at(to.slot) == to.code) {
      return std::nullopt;
    }
    Plan made{id, Postponement(slots_, rule, {to.slot, required.at(to.slot)}, to, budget_)};
    llvm::copy_if(rules_.requiring[to], std::back_inserter(made.followers),
                  [&](Id other) { return writes(other, to.slot); });
    llvm::copy_if(rules_.requiring[made.step.from()], std::back_inserter(made.rivals),
                  [&](Id other) { return other != id; });
    const auto seesIt = [&](Id observer) { return made.step.isSeenBy(observed_[observer]); };
    const auto isTooWide = [&](Id other) { return isVeryWide(model_.rules[other]); };
    const bool isPossible = llvm::none_of(made.followers, isTooWide) &&
                            llvm::none_of(readersIn(observing_, made.step), seesIt) && commutes(made, required) &&
                            keepsChoices(made) && keepsEnds(made) && widensTarget(made);
    return isPossible ? std::optional(std::move(made)) : std::nullopt;
  }

  bool writes(Id rule, Id slot) const { return rules_.writing[{slot, none}].contains(rule); }

  std::set<Id> readersIn(const SettingIndex& index, const Postponement& step) { return readersIn(index, index, step); }

  /// `ofStart` has those that name the location which the step leaves.
  std::set<Id> readersIn(const SettingIndex& index, const SettingIndex& ofStart, const Postponement& step) {
    std::vector<Setting> changed = {step.to(), {step.to().slot, none}};
    for (const auto& entry : step.assigned()) {
      changed.push_back({entry.first, none});
    }
    std::set<Id> readers = ofStart[step.from()];
    for (const Setting& setting : changed) {
      readers.insert(index[setting].begin(), index[setting].end());
    }
    budget_.spend(readers.size() * cost::insert);
    return readers;
  }

  /// The rules that share something with the step, and may fire while it is put off.
  std::set<Id> bystandersOf(const Plan& plan, const std::map<Id, Id>& required) {
    const Postponement& step = plan.step;
    const Id own = step.to().slot;
    std::set<Id> shared = slots_.readBy(allOf(step.lasting()));
    for (const auto& [field, value] : step.assigned()) {
      shared.insert(field);
      shared.merge(slots_.readBy(value));
    }
    std::set<Id> others = readersIn(rules_.reading, step);
    others.insert(rules_.overwriting[{own, none}].begin(), rules_.overwriting[{own, none}].end());
    for (const Id slot : shared) {
      others.insert(rules_.writing[{slot, none}].begin(), rules_.writing[{slot, none}].end());
    }
    budget_.spend(others.size() * cost::insert);
    std::erase_if(others, [&](Id other) {
      if (rules_.requiring[step.from()].contains(other) ||
          (writes(other, own) && !rules_.overwriting[{own, none}].contains(other))) {
        return true;
      }
      budget_.spend((model_.rules[other].moves.size() + model_.rules[other].guard.operands().size()) * cost::insert);
      const Facts::States states = facts_.enabling(model_.rules[other]);
      // What the step needs and then assigns can change meanwhile only by a rule that may fire after it.
      const auto isMet = [&](const auto& entry) {
        const bool isOwn = entry.first == own || step.assigned().contains(entry.first);
        return !isOwn || facts_.allows(states, {entry.first, entry.second});
      };
      return !facts_.allows(states, step.to()) && !llvm::all_of(required, isMet);
    });
    return others;
  }

  bool commutes(Plan& plan, const std::map<Id, Id>& required) {
    const std::set<Id> bystanders = bystandersOf(plan, required);
    if (!llvm::all_of(bystanders, [&](Id other) { return commutesWith(plan.step, model_.rules[other]); })) {
      return false;
    }
    for (const Id other : bystanders) {
      const Expr& guard = model_.rules[other].guard;
      if (plan.step.isSeenBy(guard)) {
        const auto widened =
            plan.step.assigned().empty() && !isVeryWide(model_.rules[other]) ? plan.step.widen(guard) : std::nullopt;
        if (!widened || !widened->isMonotone) {
          return false;
        }
        plan.guards.emplace(other, widened->condition);
      }
    }
    const auto isSeen = [&](const Expr& conjunct) { return plan.step.isSeenBy(conjunct); };
    return llvm::none_of(plan.step.passing(), isSeen) &&
           llvm::all_of(plan.followers, [&](Id follower) { return needsPassing(plan.step, follower); });
  }

  /// Apart from the other's guard.
  bool commutesWith(Postponement& step, const Rule& other) const {
    bool seesIt = false;
    forEachRuleExpr(other,
                    [&](const Expr& expr) { seesIt = seesIt || (&expr != &other.guard && step.isSeenBy(expr)); });
    const std::set<Id> written = slots_.writtenBy(other);
    // One that overwrites the slot ends the wait, so the step must leave nothing else behind.
    if (seesIt || written.contains(step.to().slot)) {
      return !seesIt && step.assigned().empty();
    }
    step.expose(other, written);
    return llvm::all_of(step.assigned(), [&](const auto& entry) {
      const auto agrees = [&](const Effect& effect) {
        return effect.field == entry.first && effect.value == entry.second;
      };
      if (entry.second.isConstant()) {
        return !written.contains(entry.first) || llvm::any_of(other.effects, agrees);
      }
      return !written.contains(entry.first) &&
             !entry.second.contains([&](const Expr& node) { return written.contains(slots_.of(node)); });
    });
  }

  /// Whether the rule can fire only while the passing conjuncts hold, so that the step could still be taken.
  bool needsPassing(const Postponement& step, Id id) const {
    const Rule& rule = model_.rules[id];
    return llvm::all_of(step.passing(), [&](const Expr& conjunct) {
      return llvm::is_contained(rule.guard.conjuncts(), conjunct) || facts_.isCertain(facts_.enabling(rule), conjunct);
    });
  }

  bool isOnlyWay(const Plan& plan) {
    const std::vector<Expr>& lasting = plan.step.lasting();
    return llvm::all_of(plan.rivals, [&](Id id) {
      const Rule& rival = model_.rules[id];
      const auto isDenied = [&](const Expr& conjunct) {
        return llvm::is_contained(rival.guard.conjuncts(), !conjunct);
      };
      budget_.spend((1 + lasting.size() + rival.guard.operands().size()) * cost::insert);
      return llvm::any_of(lasting, isDenied) || facts_.isCertain(facts_.enabling(rival), allOf(lasting), false);
    });
  }

  bool keepsChoices(const Plan& plan) {
    if (isOnlyWay(plan)) {
      return true;
    }
    const auto waitsToo = [&](Id rival) { return needsPassing(plan.step, rival); };
    return !observation_.has(Aspect::Branching) && plan.guards.empty() &&
           (!observation_.has(Aspect::Ends) || (alwaysGoesOn(plan) && llvm::all_of(plan.rivals, waitsToo)));
  }

  /// Whether some rule that ends the wait can fire after the step, as long as the passing conjuncts hold.
  bool alwaysGoesOn(const Plan& plan) {
    std::vector<Id> ending = plan.followers;
    llvm::append_range(ending, rules_.overwriting[{plan.step.to().slot, none}]);
    budget_.spend(ending.size() * cost::insert);
    std::vector<Expr> ways;
    for (const Id id : ending) {
      const Rule& rule = model_.rules[id];
      bool isSure = !mayOverflow(model_, rule) &&
                    llvm::none_of(rule.parameters, [](const Parameter& each) { return each.sort.is(Sort::Kind::Ref); });
      std::vector<Expr> needs = {rule.guard};
      for (const Move& move : rule.moves) {
        isSure = isSure && slots_.isPlain(slots_.of(move));
        needs.push_back(move.from == none ? Expr() : Expr::at(move.object, move.from));
      }
      ways.push_back(isSure ? slots_.given(allOf(needs), plan.step.to()) : Expr::boolean(false));
    }
    const Expr there = slots_.testOf(plan.step.to()) && allOf(plan.step.passing());
    return facts_.isCertain(facts_.where(facts_.all(), there), anyOf(ways));
  }

  Location& locationAt(const Setting& setting) {
    return model_.classes[slots_.ownerOf(setting.slot)].locations[setting.code];
  }

  /// Whether no run can end just before the step.
  bool alwaysLeaves(const Plan& plan) const {
    const Postponement& step = plan.step;
    return slots_.isLocation(step.to().slot) && step.lasting().empty() && step.passing().empty() && plan.rivals.empty();
  }

  bool keepsEnds(const Plan& plan) {
    return !observation_.has(Aspect::Ends) || !slots_.isLocation(plan.step.to().slot) || alwaysLeaves(plan) ||
           locationAt(plan.step.from()).final == locationAt(plan.step.to()).final;
  }

  bool widensTarget(Plan& plan) {
    // The goals of a long chain gather at its start, and leaving that meets none of them.
    for (const Id id : readersIn(seeking_, plan.guards.empty() ? seekingAbsence_ : seeking_, plan.step)) {
      const ReachTarget& sought = record_.sought[id];
      const std::optional<Postponement::Widened> widened = plan.step.widen(sought.condition);
      if (!widened || widened->condition.size() > mostParts_[id]) {
        return false;
      }
      // Once a rule has seen the step done, the state before it is past. A goal that was met there stays met.
      const bool isMetAnyway = sought.kind == ReachTarget::Kind::Goal && widened->onlyLeaves;
      if (!plan.guards.empty() && !widened->isMonotone && !isMetAnyway) {
        return false;
      }
      if (widened->condition != sought.condition) {
        plan.conditions.emplace(id, widened->condition);
      }
    }
    return true;
  }

  void carryOut(const Plan& plan) {
    const Setting& to = plan.step.to();
    const Id postponed = append(record_.postponed, record_.rules[plan.rule]);
    remove(plan.rule);
    if (alwaysLeaves(plan)) {
      locationAt(plan.step.from()).final = locationAt(to).final;
    }
    if (!plan.guards.empty()) {
      facts_.letStandFor(plan.step.from(), to);
    }
    for (const auto& [id, guard] : plan.guards) {
      Rule waiter = model_.rules[id];
      waiter.guard = guard;
      replace(id, std::move(waiter), postponed);
    }
    const bool isLast = rules_.giving[to].empty();
    for (const Id id : plan.followers) {
      replace(isLast ? id : copyOf(id), plan.step.followedBy(model_.rules[id]), postponed);
    }
    for (const auto& [id, condition] : plan.conditions) {
      record_.revisions[id].push_back({std::exchange(record_.sought[id].condition, condition), postponed});
      indexTargets(id);
    }
    if (isLast && slots_.isLocation(to.slot)) {
      isLeft_[slots_.ownerOf(to.slot)][to.code] = false;
    }
  }

  void remove(Id id) {
    rules_.set(slots_, model_.rules[id], id, false);
    isKept_[id] = false;
  }

  /// Makes room for a copy, and returns its position.
  Id copyOf(Id id) {
    isKept_.push_back(false);
    append(record_.rules, record_.rules[id]);
    return append(model_.rules, {.name = names_.take(model_.rules[id].name)});
  }

  void replace(Id id, Rule rule, Id postponed) {
    remove(id);
    budget_.spend((rule.moves.size() + rule.effects.size() + rule.guard.size()) * cost::insert);
    rule.name = model_.rules[id].name;
    model_.rules[id] = std::move(rule);
    record_.rules[id].needs.push_back(postponed);
    if (!Facts::isEmpty(facts_.enabling(model_.rules[id]))) {
      rules_.set(slots_, model_.rules[id], id, true);
      isKept_[id] = true;
    }
  }

  const Model& before_;
  Observation observation_;
  WorkBudget budget_;
  Slots slots_;
  Facts facts_;
  Model model_;
  FusionRecord record_;
  std::vector<bool> isKept_;
  /// For each class, which locations are left.
  std::vector<std::vector<bool>> isLeft_;
  UniqueNames names_;
  RuleIndex rules_;
  /// The conditions whose value must be kept in every state.
  std::vector<Expr> observed_;
  SettingIndex observing_;
  /// The sought conditions, and those of them that can be met by leaving a location.
  SettingIndex seeking_;
  SettingIndex seekingAbsence_;
  /// How large each sought condition may grow.
  std::vector<std::size_t> mostParts_;
};

} // namespace

Transformed fuse(const Model& model) {
  return ifStillFinite(model, Fuser(model).run());
}

} // namespace lowerc::passes

// Each class whose objects come and go gets a pool of static ones. `new` takes the first that is free, and `delete`
// resets one. The location becomes a field, since a rule cannot move all objects that match.
#include "ir/analysis/population.h"
#include "ir/analysis/rules.h"
#include "ir/build/builder.h"
#include "ir/build/expressions.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "passes/lower/lower.h"
#include "passes/lower/names/object_ids.h"
#include "passes/lower/objects/pools.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

class ObjectBounder {
public:
  ObjectBounder(const Model& model, int instances)
      : before_(model), after_(model), population_(model), instances_(instances) {}

  Transformed run() {
    requireSupported();
    for (const Id owner : population_.classes) {
      declarePool(owner);
    }
    forEachSpecificationExpr(after_, [&](Expr& expr, const Place& /*place*/) {
      if (!expr.isConstant()) {
        expr = pooled(expr);
      }
    });
    for (Field& field : after_.fields) {
      field.definedWhen = pooled(field.definedWhen);
    }
    for (Id id = 0; id < countOf(before_.rules); ++id) {
      Rule rule = rewritten(before_.rules[id]);
      after_.rules[id] = std::move(rule);
    }
    keepEnds();
    Lift lift = [renumber = renumbering(before_, after_)](const Trace& trace) {
      Trace lifted = renumber(trace);
      // The only added rule that can fire is the loop of a model that has ended.
      if (lifted.steps.size() < trace.steps.size()) {
        lifted.loopStart = lifted.steps.size();
      }
      return lifted;
    };
    return {std::move(after_), std::move(lift)};
  }

private:
  struct Pool {
    /// Its first member is for an object that is not there, and the others are the locations.
    Id place = none;
    std::vector<Expr> slots;
  };

  void requireSupported() const {
    for (const Monitor& monitor : before_.monitors) {
      if (llvm::any_of(monitor.parameters, [&](const Parameter& each) { return population_.has(each.sort); })) {
        throw Error(code::unsupported, monitor.origin.place,
                    "a parameter of " + inQuotes(monitor.name) + " stands for objects that come and go");
      }
    }
    for (const Field& field : before_.fields) {
      if (population_.has(field.sort) && population_.deleted.contains(field.sort.id) &&
          field.initial.object() != none) {
        throw Error(code::unsupported, field.origin.place,
                    "the field " + inQuotes(field.name) + " starts at an object that can be deleted");
      }
      if (field.arbitrary && population_.has(field.sort)) {
        throw Error(code::unsupported, field.origin.place,
                    "the field " + inQuotes(field.name) + " starts at any of objects that come and go");
      }
    }
  }

  void declarePool(Id owner) {
    const Class& original = before_.classes[owner];
    std::vector<std::string> places =
        original.locations.empty() ? std::vector<std::string>{"there"} : namesOf(original.locations);
    places.insert(places.begin(), "not there");
    Pool& pool = pools_[owner];
    const Sort sort = builder_.addEnumeration(original.name + " location", places);
    pool.place = builder_.addFieldTo(Expr::object(none, owner), "location", sort, {original.origin.place}).id();
    after_.classes[owner].locations.clear();
    for (const Id object : before_.objectsOf(owner)) {
      const Id location = std::exchange(after_.objects[object].location, 0);
      after_.objects[object].values.emplace_back(pool.place, EnumMember{sort.id, location + 1});
      for (Agent& agent : after_.agents) {
        std::replace(agent.observes.begin(), agent.observes.end(), Cell{object, none}, Cell{object, pool.place});
      }
    }
    for (Agent& agent : after_.agents) {
      extendClassView(agent, owner, pool.place);
    }
    for (int slot = 1; population_.made.contains(owner) && slot <= instances_; ++slot) {
      const Id object = builder_.addObject(original.name + "#" + std::to_string(slot), owner, {original.origin.place});
      pool.slots.push_back(after_.objectExpr(object));
      for (const Id field : original.fields) {
        if (before_.fields[field].arbitrary) {
          after_.objects[object].values.emplace_back(field, before_.fields[field].initial);
        }
      }
    }
  }

  Expr read(const Expr& object, Id field) const { return Expr::field(object, field, after_.fields[field].sort); }
  Expr placeOf(const Expr& object) const { return read(object, pools_.at(object.sort().id).place); }
  Expr place(const Expr& object, Id location) const {
    return Expr::constant(EnumMember{placeOf(object).sort().id, location + 1});
  }
  Expr isThere(const Expr& object) const {
    return population_.has(object.sort()) ? !equal(placeOf(object), place(object, none)) : Expr();
  }

  Expr pooled(const Expr& expr) const {
    Expr node = expr.mapOperands([&](const Expr& operand) { return pooled(operand); });
    if (expr.isConstant() && population_.has(expr.sort()) && population_.deleted.contains(expr.sort().id)) {
      return ifThenElse(isThere(expr), expr, Expr::object(none, expr.sort().id));
    }
    if (expr.is(Op::At) && population_.has(expr[0].sort())) {
      return equal(placeOf(node[0]), place(node[0], node.id()));
    }
    if (!isQuantifier(expr.op())) {
      return node;
    }
    return restricted(node, isThere(Expr::variable(node.name(), Sort::ref(node.id()))));
  }

  Rule rewritten(Rule rule) {
    forEachRuleExpr(rule, [&](Expr& expr) { expr = pooled(expr); });
    forEachEffect(rule.effects, [&](Effect& effect) {
      if (effect.kind == Effect::Kind::ForAll) {
        effect.value = isThere(Expr::variable(effect.name, Sort::ref(effect.owner))) && effect.value;
      }
    });
    for (const Parameter& parameter : rule.parameters) {
      rule.guard = isThere(parameter.expr()) && rule.guard;
    }
    lowerMoves(rule);
    lowerCreations(rule);
    lowerDeletions(rule);
    return rule;
  }

  void lowerMoves(Rule& rule) const {
    std::vector<Expr> movers;
    for (const Move& move : std::exchange(rule.moves, {})) {
      if (!population_.has(move.object.sort())) {
        rule.moves.push_back(move);
        continue;
      }
      const Expr now = placeOf(move.object);
      rule.guard = (move.from == none ? isThere(move.object) : equal(now, place(move.object, move.from))) && rule.guard;
      for (const Expr& other : movers) {
        rule.guard = rule.guard && (other.sort() == move.object.sort() ? !equal(other, move.object) : Expr());
      }
      movers.push_back(move.object);
      rule.effects.push_back(Effect::assign(now, place(move.object, move.to)));
    }
  }

  void lowerCreations(Rule& rule) {
    const Rule unbounded = rule;
    std::map<Id, std::vector<Expr>> taken;
    for (Effect& effect : std::exchange(rule.effects, {})) {
      if (effect.kind != Effect::Kind::New || !pools_.contains(effect.owner)) {
        rule.effects.push_back(std::move(effect));
        continue;
      }
      const Id chooser = allocator_.chooserFor(rule, effect.owner, pools_.at(effect.owner).place);
      const Expr made = addParameter(rule, {effect.name, Sort::ref(effect.owner), chooser});
      Expr firstFree = Expr::object(none, effect.owner);
      for (const Expr& slot : llvm::reverse(pools_.at(effect.owner).slots)) {
        Expr isFree = !isThere(slot);
        for (const Expr& earlier : taken[effect.owner]) {
          isFree = isFree && !equal(earlier, slot);
        }
        firstFree = ifThenElse(isFree, slot, firstFree);
      }
      rule.guard = rule.guard && equal(made, firstFree);
      taken[effect.owner].push_back(made);
      rule.effects.push_back(Effect::assign(placeOf(made), place(made, 0)));
      for (const Effect& inner : effect.body) {
        addEffect(inner, rule);
      }
    }
    for (const auto& [owner, made] : taken) {
      markBound(unbounded, owner, countOf(made));
    }
  }

  static void addEffect(const Effect& effect, Rule& rule) {
    if (effect.kind == Effect::Kind::Assign) {
      assign(rule, Expr::field(effect.object, effect.field, effect.value.sort()), effect.value);
    } else {
      rule.effects.push_back(effect);
    }
  }

  void markBound(const Rule& rule, Id owner, int needed) {
    Expr used = Expr::number(0);
    for (const Expr& slot : pools_.at(owner).slots) {
      used = Expr::apply(Op::Add, {used, oneIf(isThere(slot))});
    }
    const Expr isFull = Expr::apply(Op::Greater, {used, Expr::number(instances_ - needed)});
    builder_.addRule({.name = rule.name + " has no room",
                      .parameters = rule.parameters,
                      .guard = rule.guard && isFull && allOf(sourcesOf(rule)),
                      .bound = Bound::raisedBy("instances", instances_,
                                               "there would be more than " + std::to_string(instances_) + " of " +
                                                   inQuotes(before_.classes[owner].name) + " at once"),
                      .origin = rule.origin});
  }

  /// That the effects delete the object, in terms of the state before them.
  static Expr deletes(const std::vector<Effect>& effects, const Expr& object, const Place& place) {
    std::vector<Expr> ways;
    for (const Effect& effect : effects) {
      const Expr within = deletes(effect.body, object, place);
      if (effect.kind == Effect::Kind::Delete && effect.object.sort() == object.sort()) {
        ways.push_back(equal(effect.object, object));
      } else if (effect.kind == Effect::Kind::ForAll && !within.isFalse()) {
        ways.push_back(Expr::quantifier(Op::Exists, effect.name, effect.owner, effect.value && within));
      } else if (effect.kind == Effect::Kind::Choose && !within.isFalse()) {
        throw Error(code::unsupported, place, "an object is deleted within a choice");
      } else {
        ways.push_back(within);
      }
    }
    return anyOf(ways);
  }

  static void dropDeletions(std::vector<Effect>& effects) {
    for (Effect& effect : effects) {
      dropDeletions(effect.body);
    }
    std::erase_if(effects, [](const Effect& effect) {
      return effect.kind == Effect::Kind::Delete || (effect.kind == Effect::Kind::ForAll && effect.body.empty());
    });
  }

  /// References to what is deleted are nulled before the rule's own effects, and the objects are reset after them.
  void lowerDeletions(Rule& rule) const {
    const std::vector<Effect> written = rule.effects;
    const auto isDeleted = [&](const Expr& object) {
      const Expr standIn = Expr::variable("what may be deleted", object.sort());
      return population_.has(object.sort())
                 ? withVariable(deletes(written, standIn, rule.origin.place), standIn.name(), object)
                 : Expr::boolean(false);
    };
    dropDeletions(rule.effects);
    forEachEffect(rule.effects, [&](Effect& effect) {
      if (effect.kind == Effect::Kind::Assign && population_.has(effect.value.sort())) {
        effect.value = ifThenElse(isDeleted(effect.value), Expr::object(none, effect.value.sort().id), effect.value);
      }
    });
    const auto forAll = [](const Expr& each, const Expr& condition, std::vector<Effect> body) {
      return Effect{.kind = Effect::Kind::ForAll,
                    .value = condition,
                    .name = each.name(),
                    .owner = each.sort().id,
                    .body = std::move(body)};
    };
    for (Id owner = 0; owner < countOf(after_.classes); ++owner) {
      const Expr each = Expr::variable("each object", Sort::ref(owner));
      std::vector<Effect> resets;
      for (const Id id : after_.classes[owner].fields) {
        const Expr field = read(each, id);
        resets.push_back(Effect::assign(field, Expr::constant(after_.fields[id].initial, field.sort())));
        if (const Expr dangles = isDeleted(field); !dangles.isFalse()) {
          rule.effects.insert(rule.effects.begin(),
                              forAll(each, dangles, {Effect::assign(field, Expr::object(none, none))}));
        }
      }
      if (const Expr goes = isDeleted(each); !goes.isFalse()) {
        rule.effects.push_back(forAll(each, goes, std::move(resets)));
      }
    }
  }

  /// The pools have no locations that could be final. So the model never is, and loops where it would have been.
  void keepEnds() {
    const Query* deadlock = findOrNull(
        before_.queries, [](const Query& each) { return std::holds_alternative<DeadlockFreedom>(each.claim); });
    if (deadlock == nullptr) {
      return;
    }
    if (before_.queries.size() > 1) {
      throw Error(code::unsupported, deadlock->origin.place,
                  "among objects that come and go, deadlocks are sought apart from other properties");
    }
    Expr hasEnded;
    for (Id owner = 0; owner < countOf(before_.classes); ++owner) {
      const Expr each = Expr::variable("each object", Sort::ref(owner));
      const std::vector<Location>& locations = before_.classes[owner].locations;
      for (Id location = 0; location < countOf(locations); ++location) {
        const Expr someAt = Expr::quantifier(Op::Exists, each.name(), owner, Expr::at(each, location));
        if (!locations[location].final) {
          hasEnded = hasEnded && !someAt;
        }
      }
    }
    builder_.addRule({.name = "has ended", .guard = pooled(hasEnded)});
    builder_.addLocation(builder_.addSingleton("never final", {}), "open");
  }

  const Model& before_;
  Model after_;
  Builder builder_{after_};
  Allocator allocator_{builder_};
  Population population_;
  int instances_;
  std::map<Id, Pool> pools_;
};

} // namespace

Transformed boundObjects(const Model& model, int instances) {
  return Population(model).classes.empty() ? Transformed{model} : ObjectBounder(model, instances).run();
}

} // namespace lowerc::passes

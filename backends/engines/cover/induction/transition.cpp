// Each effect wraps the functions that describe the state after the step, so the later of two writes counts.
#include "backends/engines/cover/induction/worlds.h"
#include "ir/core/diagnostics.h"

namespace lowerc::backends::induction {

using namespace ir;

Transition::Transition(Logic& logic, const Rule& rule)
    : logic_(logic), rule_(rule), isPossible_(logic.context().bool_val(true)), written_(logic.any()),
      isDeleted_([&logic](Id /*owner*/, const z3::expr& /*object*/) { return logic.context().bool_val(false); }) {
  for (const Parameter& parameter : rule.parameters) {
    const z3::expr argument = variables_.emplace(parameter.name, logic.fresh(parameter.sort)).first->second;
    require(parameter.sort.is(Sort::Kind::Ref) ? logic.any().isLive(parameter.sort.id, argument)
                                               : logic.fits(argument, parameter.sort));
  }
  require(logic.translate(rule.guard, logic.any(), variables_));
  std::vector<z3::expr> movers;
  for (const Move& move : rule.moves) {
    addMove(move, movers);
  }
  add(rule.effects, logic.context().bool_val(true), nullptr);
  after_ = written_;
  after_.isLive = [this](Id owner, const z3::expr& object) {
    return written_.isLive(owner, object) && !isDeleted_(owner, object);
  };
  after_.field = [this](Id field, const z3::expr& object) {
    const Sort& sort = logic_.model().fields[field].sort;
    const z3::expr value = written_.field(field, object);
    return sort.is(Sort::Kind::Ref) ? z3::ite(after_.isLive(sort.id, value), value, logic_.null(sort.id)) : value;
  };
}

void Transition::addMove(const Move& move, std::vector<z3::expr>& movers) {
  const Id moved = move.object.sort().id;
  const z3::expr mover = logic_.translate(move.object, logic_.any(), variables_);
  require(logic_.any().isLive(moved, mover));
  if (move.from != none) {
    require(logic_.any().location(moved, mover) == move.from);
  }
  for (const z3::expr& other : movers) {
    require(z3::eq(other.get_sort(), mover.get_sort()) ? other != mover : logic_.context().bool_val(true));
  }
  movers.push_back(mover);
  written_.location = [moved, mover, to = logic_.context().int_val(move.to),
                       earlier = written_.location](Id owner, const z3::expr& object) {
    return owner == moved ? z3::ite(object == mover, to, earlier(owner, object)) : earlier(owner, object);
  };
}

void Transition::add(const std::vector<Effect>& effects, const z3::expr& isTaken, const Effect* forAll) {
  for (const Effect& effect : effects) {
    const bool isOwn = forAll == nullptr || effect.object == Expr::variable(forAll->name, Sort::ref(forAll->owner));
    if (!isOwn || effect.kind == Effect::Kind::Call || effect.kind == Effect::Kind::Return) {
      throw Error(code::unsupported, rule_.origin.place,
                  "the checker does not take the effects of " + inQuotes(rule_.name));
    }
    if (effect.kind == Effect::Kind::Choose) {
      addChoice(effect);
    } else if (effect.kind == Effect::Kind::ForAll) {
      add(effect.body, isTaken, &effect);
    } else if (effect.kind == Effect::Kind::New) {
      addCreation(effect);
      add(effect.body, isTaken, nullptr);
    } else {
      addChange(effect, isTaken, forAll);
    }
  }
}

void Transition::addChoice(const Effect& choice) {
  const z3::expr taken = logic_.fresh(Sort::integer());
  for (Id index = 0; index < countOf(choice.body); ++index) {
    const z3::expr holds = logic_.translate(choice.body[index].value, logic_.any(), variables_);
    require(z3::implies(taken == index, holds) && z3::implies(holds, taken >= 0 && taken < countOf(choice.body)));
    add(choice.body[index].body, taken == index, nullptr);
  }
}

void Transition::addCreation(const Effect& effect) {
  const Id kind = effect.owner;
  const z3::expr made = variables_.emplace(effect.name, logic_.fresh(Sort::ref(kind))).first->second;
  require(!written_.isLive(kind, made) && made != logic_.null(kind) && !logic_.isStatic(made, kind));
  written_.isLive = [=, earlier = written_.isLive](Id owner, const z3::expr& object) {
    return owner == kind ? object == made || earlier(owner, object) : earlier(owner, object);
  };
  // Nothing is known of what is not live, so it can be taken to hold its starting values already.
  require(logic_.any().location(kind, made) == 0);
  for (const Id field : logic_.model().classes[kind].fields) {
    const Field& declared = logic_.model().fields[field];
    require(logic_.any().field(field, made) == logic_.constant(declared.initial, declared.sort));
  }
}

void Transition::addChange(const Effect& effect, const z3::expr& isTaken, const Effect* forAll) {
  const Id kind = effect.object.sort().id;
  const auto scopeFor = [this, forAll](const z3::expr& object) {
    Variables scope = variables_;
    if (forAll != nullptr) {
      scope.insert_or_assign(forAll->name, object);
    }
    return scope;
  };
  const auto reaches = [=, this, &effect](const z3::expr& object) {
    const World& before = logic_.any();
    return isTaken &&
           (forAll != nullptr
                ? before.isLive(kind, object) && logic_.translate(forAll->value, before, scopeFor(object))
                : object != logic_.null(kind) && object == logic_.translate(effect.object, before, variables_));
  };
  if (effect.kind == Effect::Kind::Delete) {
    isDeleted_ = [=, earlier = isDeleted_](Id owner, const z3::expr& object) {
      return owner == kind ? reaches(object) || earlier(owner, object) : earlier(owner, object);
    };
    return;
  }
  const Sort& sort = logic_.model().fields[effect.field].sort;
  const auto valueFor = [=, this, &effect](const z3::expr& object) {
    return logic_.translateAs(sort, effect.value, logic_.any(), scopeFor(object));
  };
  if (sort.is(Sort::Kind::Range)) {
    const z3::expr object =
        forAll != nullptr ? logic_.fresh(Sort::ref(kind)) : logic_.translate(effect.object, logic_.any(), variables_);
    const z3::expr staysInRange = z3::implies(reaches(object), logic_.fits(valueFor(object), sort));
    require(forAll != nullptr ? z3::forall(object, staysInRange) : staysInRange);
  }
  written_.field = [=, target = effect.field, earlier = written_.field](Id field, const z3::expr& object) {
    return field == target ? z3::ite(reaches(object), valueFor(object), earlier(field, object))
                           : earlier(field, object);
  };
}

} // namespace lowerc::backends::induction

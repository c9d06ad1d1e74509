#include "backends/engines/bpa/pushdown.h"

#include "ir/analysis/rules.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::bpa {

using namespace ir;

namespace {

[[noreturn]] void refuse(const std::string& why) {
  throw Error(code::unsupported, {}, why);
}

bool isSame(const std::vector<Effect>& left, const std::vector<Effect>& right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(), [](const Effect& one, const Effect& other) {
    return one.kind == other.kind && one.field == other.field && one.object == other.object &&
           one.value == other.value && one.name == other.name && one.owner == other.owner &&
           isSame(one.body, other.body);
  });
}

bool isSame(const Rule& left, const Rule& right) {
  const auto same = [](const auto& one, const auto& other, const auto& key) {
    return std::equal(one.begin(), one.end(), other.begin(), other.end(),
                      [&](const auto& first, const auto& second) { return key(first) == key(second); });
  };
  return left.guard == right.guard && left.bound == right.bound && left.approximate == right.approximate &&
         same(left.parameters, right.parameters,
              [](const Parameter& each) { return std::tie(each.name, each.sort, each.approximate); }) &&
         same(left.moves, right.moves,
              [](const ir::Move& each) { return std::tie(each.object, each.from, each.to); }) &&
         same(left.events, right.events,
              [](const Event& each) { return std::tie(each.name, each.arguments, each.condition); }) &&
         isSame(left.effects, right.effects);
}

} // namespace

Pushdown::Pushdown(const Model& model) : model_(model) {
  findStack();
  findTestedPoints();
  addSkeleton();
  moves_.reserve(model.rules.size());
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    locatedAt(model.rules[rule].origin.place, [&] { addRule(rule); });
  }
  std::map<Id, std::set<Id>> returned;
  for (const Point& point : points_) {
    for (const Id move : point.moves) {
      if (moves_[move].exit != none) {
        returned[point.owner].insert(moves_[move].exit);
      }
    }
  }
  hasLostExits_ = llvm::any_of(moves_, [&](const Move& move) {
    return move.calls &&
           llvm::any_of(returned[points_[move.to].owner], [&](Id exit) { return !move.resumptions.contains(exit); });
  });
  orderPoints();
}

void Pushdown::findStack() {
  std::vector<std::pair<const Rule*, const Effect*>> calls;
  for (const Rule& rule : model_.rules) {
    for (const Effect& effect : rule.effects) {
      if (effect.kind == Effect::Kind::Call) {
        calls.emplace_back(&rule, &effect);
        frames_.insert(effect.owner);
      }
    }
  }
  for (const auto& [rule, call] : calls) {
    const Id owner = call->object.sort().id;
    const std::vector<Id> objects = frames_.contains(owner) ? std::vector<Id>() : model_.objectsOf(owner);
    if (!frames_.contains(owner) && (objects.size() != 1 || (root_ != none && root_ != objects.front()))) {
      throw Error(code::unsupported, rule->origin.place, "more than one object can have a stack");
    }
    if (!objects.empty()) {
      root_ = objects.front();
    }
  }
  std::set<Id> owners = frames_;
  owners.insert(root_ != none ? model_.objects[root_].owner : none);
  for (const Id owner : owners) {
    firstPoints_[owner] = countOf(points_);
    const Id count = owner == none ? 1 : std::max(1, countOf(model_.classes[owner].locations));
    for (Id location = 0; location < count; ++location) {
      points_.push_back({owner, location});
    }
  }
  start_ = root_ == none ? pointOf(none, 0) : pointOf(model_.objects[root_].owner, model_.objects[root_].location);
  for (const auto& [rule, call] : calls) {
    const auto move =
        llvm::find_if(rule->moves, [object = call->object](const ir::Move& each) { return each.object == object; });
    waitingPoints_.insert(pointOf(call->object.sort().id, move->to));
    if (model_.classes[call->object.sort().id].locations[move->to].final) {
      throw Error(code::unsupported, rule->origin.place, "a caller waits at a final location");
    }
  }
  if (llvm::any_of(model_.objects, [&](const Object& each) { return frames_.contains(each.owner); }) ||
      llvm::any_of(model_.fields, [&](const Field& each) {
        return each.sort.is(Sort::Kind::Ref) && frames_.contains(each.sort.id);
      })) {
    refuse("a frame can be named from outside its own rules");
  }
}

void Pushdown::findTestedPoints() {
  const auto note = [&](const Expr& node) {
    if (node.is(Op::At) && firstPoints_.contains(node[0].sort().id)) {
      int& code = points_[pointOf(node[0].sort().id, node.id())].code;
      if (code == 0) {
        code = ++codes_;
      }
    }
  };
  forEachSubterm(model_, note);
  model_.allFinal().visit(note);
}

void Pushdown::addSkeleton() {
  // The initial condition is read before control is anywhere. There is no frame then, and the root is at its start.
  const auto atStart = [&](const Expr& node) {
    if (isQuantifier(node.op()) && frames_.contains(node.id())) {
      return node.is(Op::Count) ? Expr::number(0) : Expr::boolean(node.is(Op::Forall));
    }
    if (node.is(Op::At) && root_ != none && node[0].sort().id == model_.objects[root_].owner) {
      return Expr::boolean(node.id() == model_.objects[root_].location) && equal(node[0], model_.objectExpr(root_));
    }
    return node;
  };
  skeleton_ = {.name = model_.name,
               .haltsWhenStuck = model_.haltsWhenStuck,
               .enumerations = model_.enumerations,
               .fields = model_.fields,
               .objects = model_.objects,
               .agents = model_.agents,
               .initially = model_.expandPredicates(model_.initially).rewrite(atStart),
               .monitors = model_.monitors,
               .queries = model_.queries};
  for (const Class& owner : model_.classes) {
    const bool isOnStack = firstPoints_.contains(countOf(skeleton_.classes));
    skeleton_.classes.push_back({owner.name, isOnStack ? std::vector<Location>() : owner.locations, owner.fields});
  }
  Builder builder(skeleton_);
  top_ = builder.addSingleton("top", {});
  // A field that is arbitrary gets a variable even if no rule assigns it.
  const auto addField = [&](const std::string& name, const Sort& sort) {
    const Id field = builder.addField(top_, name, sort, {}).id();
    skeleton_.fields[field].arbitrary = true;
    return field;
  };
  where_ = addField("where", Sort::range(0, codes_));
  bottom_ = addField("bottom", Sort::range(0, codes_));
  for (const Id owner : frames_) {
    std::set<Id> taken;
    for (const Id field : model_.classes[owner].fields) {
      const Sort& sort = model_.fields[field].sort;
      Id slot = 0;
      while (slot < countOf(slots_) && (skeleton_.fields[slots_[slot].own].sort != sort || taken.contains(slot))) {
        ++slot;
      }
      if (slot == countOf(slots_)) {
        slots_.push_back({addField("own", sort), addField("passed", sort)});
      }
      slotOfField_[field] = *taken.insert(slot).first;
    }
  }
  final_ = translate(model_.allFinal(), "");
  forEachSpecificationExpr(
      skeleton_, [&](Expr& expr, const Place& place) { expr = locatedAt(place, [&] { return translate(expr, ""); }); });
  const auto readsControl = [&](const Expr& node) { return node.is(Op::Field) && node.id() == where_; };
  for (const Monitor& monitor : skeleton_.monitors) {
    if (llvm::any_of(monitor.edges, [&](const Monitor::Edge& edge) { return edge.guard.contains(readsControl); })) {
      throw Error(code::unsupported, monitor.origin.place, "an edge of a monitor asks where control is");
    }
  }
}

Expr Pushdown::isAt(Id owner, Id location) const {
  const Id point = pointOf(owner, location);
  const Expr code = Expr::number(points_[point].code);
  if (waitingPoints_.contains(point) && frames_.contains(owner)) {
    refuse("it looks at a frame that waits for another");
  }
  return equal(read(where_), code) ||
         (waitingPoints_.contains(point) ? equal(read(bottom_), code) : Expr::boolean(false));
}

/// `frame` is the variable that stands for the topmost frame.
Expr Pushdown::translate(const Expr& expr, const std::string& frame) {
  const auto isFrame = [&](const Expr& node, const std::string& name) {
    return node.is(Op::Variable) && node.name() == name && node.sort().is(Sort::Kind::Ref) &&
           frames_.contains(node.sort().id);
  };
  if (expr.is(Op::Predicate)) {
    return translate(model_.expandPredicates(expr), frame);
  }
  if (expr.is(Op::Field) && isFrame(expr[0], frame)) {
    return read(slots_[slotOfField_.at(expr.id())].own);
  }
  if (expr.is(Op::At) && firstPoints_.contains(expr[0].sort().id)) {
    if (!isFrame(expr[0], frame) && frames_.contains(expr[0].sort().id)) {
      refuse("it looks at a frame other than the topmost");
    }
    return isAt(expr[0].sort().id, expr.id()) &&
           (isFrame(expr[0], frame) ? Expr() : !equal(translate(expr[0], frame), Expr::object(none, none)));
  }
  if (expr.is(Op::Exists) && expr[0].is(Op::At) && isFrame(expr[0][0], expr.name())) {
    return isAt(expr.id(), expr[0].id());
  }
  if ((isQuantifier(expr.op()) && frames_.contains(expr.id())) || isFrame(expr, expr.name())) {
    refuse("it looks at a frame other than the topmost");
  }
  return expr.mapOperands([&](const Expr& operand) { return translate(operand, frame); });
}

void Pushdown::translate(std::vector<Effect>& effects, const std::string& frame) {
  forEachEffect(effects, [&](Effect& effect) {
    effect.value = translate(effect.value, frame);
    if (effect.kind == Effect::Kind::Assign) {
      const Expr target = translate(Expr::field(effect.object, effect.field, model_.fields[effect.field].sort), frame);
      effect.object = target[0];
      effect.field = target.id();
    } else if (effect.kind == Effect::Kind::New || effect.kind == Effect::Kind::Delete ||
               frames_.contains(effect.owner)) {
      refuse("objects are made or deleted, or frames are treated as other objects");
    }
  });
}

Id Pushdown::exitNumber(const std::string& name) {
  const auto found = llvm::find(exits_, name);
  return found != exits_.end() ? static_cast<Id>(found - exits_.begin()) : append(exits_, name);
}

void Pushdown::addCall(const Effect& call, Id waiting, Rule& shape, Move& move, const std::string& frame) {
  for (const Id id : model_.classes[call.owner].fields) {
    assign(shape, read(slots_[slotOfField_.at(id)].passed), translate(startingValue(model_, call, id), frame));
  }
  if (!isInFrame(waiting)) {
    assign(shape, read(bottom_), Expr::number(points_[waiting].code));
  }
  move.calls = true;
  move.to = pointOf(call.owner, 0);
  for (const auto& [exit, location] : call.exits) {
    move.resumptions.emplace(exitNumber(exit), pointOf(call.object.sort().id, location));
  }
}

void Pushdown::addRule(Id id) {
  const Rule& rule = model_.rules[id];
  Move move{id};
  Rule shape{.approximate = rule.approximate, .bound = rule.bound, .origin = rule.origin};
  const Parameter* frameParameter = nullptr;
  for (const Parameter& parameter : rule.parameters) {
    if (!parameter.sort.is(Sort::Kind::Ref) || !frames_.contains(parameter.sort.id)) {
      shape.parameters.push_back(parameter);
    } else if (std::exchange(frameParameter, &parameter) != nullptr) {
      refuse("a rule takes two frames");
    }
  }
  move.frame = frameParameter != nullptr ? static_cast<Id>(frameParameter - rule.parameters.data()) : none;
  const std::string frame = frameParameter != nullptr ? frameParameter->name : "";
  const ir::Move* control = nullptr;
  for (const ir::Move& each : rule.moves) {
    if (!firstPoints_.contains(each.object.sort().id)) {
      shape.moves.push_back({translate(each.object, frame), each.from, each.to});
    } else if (std::exchange(control, &each) != nullptr ||
               !(each.object.isConstant() || each.object.is(Op::Variable))) {
      refuse("a rule moves two objects of the stack, or one that it does not name");
    }
  }
  const auto placesFrame = [&](const Expr& part) { return part.is(Op::At) && part[0] == frameParameter->expr(); };
  if (frameParameter != nullptr && (control != nullptr ? control->object != frameParameter->expr()
                                                       : llvm::none_of(rule.guard.conjuncts(), placesFrame))) {
    refuse("a rule looks at a frame other than the topmost");
  }
  const Id owner = control != nullptr ? control->object.sort().id : none;
  move.to = control != nullptr ? pointOf(owner, control->to) : none;
  llvm::copy_if(rule.effects, std::back_inserter(shape.effects), std::not_fn(changesStack));
  translate(shape.effects, frame);
  for (const Effect& effect : llvm::make_filter_range(rule.effects, changesStack)) {
    if (move.calls || move.exit != none || !firstPoints_.contains(effect.object.sort().id) ||
        (effect.kind == Effect::Kind::Return && frame.empty())) {
      refuse("a rule calls or returns twice, or returns from a static object");
    }
    if (effect.kind == Effect::Kind::Call) {
      addCall(effect, move.to, shape, move, frame);
    } else {
      move.exit = exitNumber(effect.name);
    }
  }
  shape.guard = translate(rule.guard, frame);
  for (const Event& event : rule.events) {
    shape.events.push_back({event.name, {}, translate(event.condition, frame)});
    shape.events.back().arguments =
        mapToVector(event.arguments, [&](const Expr& each) { return translate(each, frame); });
  }
  move.shape = shapeFor(std::move(shape), id);
  if (!rule.marksBound()) {
    file(std::move(move), control);
  }
}

/// A rule that leaves the stack alone can fire at every point.
void Pushdown::file(Move move, const ir::Move* control) {
  if (control != nullptr && control->from != none) {
    points_[pointOf(control->object.sort().id, control->from)].moves.push_back(append(moves_, std::move(move)));
    return;
  }
  for (Id point = 0; point < countOf(points_); ++point) {
    if (control == nullptr || points_[point].owner == control->object.sort().id) {
      points_[point].moves.push_back(append(moves_, move));
      if (control == nullptr) {
        moves_.back().to = point;
      }
    }
  }
  if (moves_.size() > limits::groundRules * 10) {
    throw Error(code::limit, {}, "too many rules can fire beside the stack");
  }
}

Id Pushdown::shapeFor(Rule shape, Id rule) {
  std::size_t hash = shape.effects.size();
  forEachRuleExpr(shape, [&](const Expr& expr) { hash = llvm::hash_combine(hash, expr.hash()); });
  for (const Event& event : shape.events) {
    hash = llvm::hash_combine(hash, event.name);
  }
  for (const auto& [key, known] : llvm::make_range(shapes_.equal_range(hash))) {
    if (isSame(skeleton_.rules[known], shape)) {
      return known;
    }
  }
  examples_.push_back(rule);
  shape.name = model_.rules[rule].name;
  return shapes_.emplace(hash, append(skeleton_.rules, std::move(shape)))->second;
}

std::vector<Id> Pushdown::successorsOf(Id point) const {
  std::vector<Id> successors;
  for (const Id id : points_[point].moves) {
    if (const Move& move = moves_[id]; move.calls) {
      llvm::append_range(successors, llvm::make_second_range(move.resumptions));
    } else if (move.exit == none) {
      successors.push_back(move.to);
    }
  }
  return successors;
}

/// Reverse postorder, without recursion: a sequence can be very long.
void Pushdown::orderPoints() {
  enum class Mark { Unseen, Open, Done };
  std::vector<Mark> marks(points_.size(), Mark::Unseen);
  Id rank = countOf(points_);
  std::vector<Id> entries = {start_};
  llvm::append_range(entries, llvm::make_second_range(firstPoints_));
  std::vector<std::pair<Id, std::vector<Id>>> path = {{none, entries}};
  while (!path.empty()) {
    auto& [point, rest] = path.back();
    if (rest.empty()) {
      if (point != none) {
        marks[point] = Mark::Done;
        points_[point].rank = --rank;
      }
      path.pop_back();
      continue;
    }
    const Id next = rest.back();
    rest.pop_back();
    points_[next].headsLoop = points_[next].headsLoop || marks[next] == Mark::Open;
    if (marks[next] == Mark::Unseen) {
      marks[next] = Mark::Open;
      path.emplace_back(next, successorsOf(next));
    }
  }
}

} // namespace lowerc::backends::bpa

// The weakest precondition of a pattern under a rule. The rule's objects are matched with the pattern's nodes in every
// way, as in the backward step of König and Stückrath for graph rewriting, and then each cell that the pattern speaks
// of is traced to the write that gives it its value, or else to the state before.
#include "backends/engines/cover/graphs/preimage.h"

#include "backends/engines/cover/graphs/refiner.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace lowerc::backends::graphs {

using namespace ir;

namespace {

using Then = Refiner::Then;

Pattern nodesAlone(const Schema& schema, const Pattern& pattern) {
  Pattern bare;
  for (Id node = 0; node < pattern.size(); ++node) {
    bare.add(schema, pattern.classOf(node));
  }
  return bare;
}

/// The pattern before has the nodes of the one after at the same positions, until those that the step makes are
/// removed.
class BackwardStep {
public:
  BackwardStep(const Preimages& all, const Rewrite& rewrite, const Pattern& after, std::vector<Predecessor>& found)
      : schema_(all.schema()), rewrite_(rewrite), rule_(schema_.model().rules[rewrite.rule]), after_(after),
        found_(found), refiner_(schema_, nodesAlone(schema_, after), all.resources()),
        bindings_(rewrite.creations.size() + rewrite.parameters.size()), choices_(rewrite.parameters.size()) {
    for (std::size_t index = 1; index < bindings_.size(); ++index) {
      bindings_[index].outer = &bindings_[index - 1];
    }
  }

  void run() { bindCreation(0); }

private:
  const Binding* scope() const { return bindings_.empty() ? nullptr : &bindings_.back(); }
  bool isMade(Id node) { return (refiner_.unborn() & nodeBit(node)) != 0; }

  void bindCreation(std::size_t index) {
    if (index == rewrite_.creations.size()) {
      bindParameter(0);
      return;
    }
    const Id owner = rewrite_.creations[index].second;
    bindings_[index].name = &rewrite_.creations[index].first;
    refiner_.anyObject(owner, [&](Id node) {
      if (node >= after_.size() || (after_.cell(node, identity) & schema_.kind(owner).madeBit) != 0) {
        bindings_[index].node = node;
        refiner_.unborn() ^= nodeBit(node);
        bindCreation(index + 1);
        refiner_.unborn() ^= nodeBit(node);
      }
    });
  }

  void bindParameter(std::size_t index) {
    if (index == rewrite_.parameters.size()) {
      explain(0, identity);
      return;
    }
    const Attribute& attribute = rewrite_.parameters[index];
    Binding& binding = bindings_[rewrite_.creations.size() + index];
    binding = {&rule_.parameters[index].name, none, &attribute, &(choices_[index] = attribute.open), binding.outer};
    if (!attribute.isReference()) {
      bindParameter(index + 1);
      return;
    }
    refiner_.anyObject(attribute.target, [&](Id node) {
      binding.node = node;
      bindParameter(index + 1);
    });
  }

  void reaches(const Reach& reach, Id node, bool truth, Then then) {
    if (reach.variable.empty()) {
      refiner_.pointTo(reach.object, scope(), truth ? nodeBit(node) : ~nodeBit(node), then);
    } else if (!isMade(node)) {
      const Binding each{.name = &reach.variable, .node = node, .outer = scope()};
      refiner_.assume(reach.condition, truth, &each, then);
    } else if (!truth) {
      then();
    }
  }

  /// Calls `ifDeleted`, where it is given, for the cases in which a deletion from `index` on takes the node.
  void splitByDeletion(Id node, std::size_t index, Then ifKept, Then ifDeleted) {
    if (index == rewrite_.deletions.size()) {
      ifKept();
    } else if (const Reach& reach = rewrite_.deletions[index]; reach.owner != refiner_.pattern().classOf(node)) {
      splitByDeletion(node, index + 1, ifKept, ifDeleted);
    } else {
      if (ifDeleted) {
        reaches(reach, node, true, ifDeleted);
      }
      reaches(reach, node, false, [&] { splitByDeletion(node, index + 1, ifKept, ifDeleted); });
    }
  }

  /// Makes the cells of the pattern after come about, from this one on.
  void explain(Id node, std::size_t attribute) {
    if (node == after_.size()) {
      conclude();
      return;
    }
    const std::vector<Attribute>& attributes = schema_.attributes(after_.classOf(node));
    const auto next = [&] { explain(node, attribute + 1); };
    if (attribute == attributes.size()) {
      splitByDeletion(node, 0, [&] { explain(node + 1, identity); }, nullptr);
    } else if (after_.cell(node, attribute) == attributes[attribute].open || (attribute == identity && isMade(node))) {
      next();
    } else {
      traceWrites(node, attribute, rewrite_.writes.size(), next);
    }
  }

  void traceWrites(Id node, std::size_t attribute, std::size_t count, Then then) {
    const auto isAimed = [&](const Rewrite::Write& write) {
      return write.reach.owner == after_.classOf(node) && write.attribute == attribute;
    };
    while (count > 0 && !isAimed(rewrite_.writes[count - 1])) {
      --count;
    }
    if (count == 0) {
      keep(node, attribute, then);
      return;
    }
    const Rewrite::Write& write = rewrite_.writes[count - 1];
    const Binding each{.name = &write.reach.variable, .node = node, .outer = scope()};
    reaches(write.reach, node, true, [&] { receive(node, attribute, write.value, &each, then); });
    reaches(write.reach, node, false, [&] { traceWrites(node, attribute, count - 1, then); });
  }

  bool mayBeNulled(const Attribute& attribute) const {
    return llvm::any_of(rewrite_.deletions, [&](const Reach& reach) { return reach.owner == attribute.target; });
  }

  /// That a reference to the target is in `wanted`, once references to what is deleted are nulled.
  void endsUp(Id target, Mask wanted, Then then) {
    const auto check = [&](Id seen) {
      if ((wanted & nodeBit(seen)) != 0) {
        then();
      }
    };
    if (target == none) {
      check(none);
    } else {
      splitByDeletion(target, 0, [&] { check(target); }, [&] { check(none); });
    }
  }

  void receive(Id node, std::size_t attribute, const Expr& value, const Binding* within, Then then) {
    const Attribute& described = schema_.attributes(after_.classOf(node))[attribute];
    const Mask wanted = after_.cell(node, attribute);
    if (!described.isReference()) {
      refiner_.satisfy(value, within, [&](const Value& each) { return (described.maskOf(each) & wanted) != 0; }, then);
    } else if (mayBeNulled(described)) {
      refiner_.object(value, within, [&](Id target) { endsUp(target, wanted, then); });
    } else {
      refiner_.pointTo(value, within, wanted, then);
    }
  }

  void keep(Id node, std::size_t attribute, Then then) {
    const Attribute& described = schema_.attributes(after_.classOf(node))[attribute];
    const Mask wanted = after_.cell(node, attribute);
    if (isMade(node)) {
      const Field* field = attribute == location ? nullptr : &schema_.model().fields[described.field];
      receive(node, attribute, field != nullptr ? Expr::constant(field->initial, field->sort) : Expr::number(0),
              nullptr, then);
    } else if (described.isReference() && mayBeNulled(described)) {
      refiner_.follow(node, attribute, [&](Id target) { endsUp(target, wanted, then); });
    } else {
      refiner_.narrow(node, attribute, wanted, then);
    }
  }

  /// Then the step has no part in it, and its guard need not be looked at.
  bool heldAlready() {
    const Pattern& before = refiner_.pattern();
    for (Id node = 0; node < after_.size(); ++node) {
      const std::size_t count = schema_.attributes(after_.classOf(node)).size();
      for (std::size_t attribute = 0; attribute < count; ++attribute) {
        if (isMade(node) || (before.cell(node, attribute) & ~after_.cell(node, attribute)) != 0) {
          return false;
        }
      }
    }
    return true;
  }

  void conclude() {
    if (!heldAlready()) {
      refiner_.assume(rewrite_.guard, true, scope(), [&] { refiner_.finish([&] { record(); }); });
    }
  }

  void record() {
    if (heldAlready()) {
      return;
    }
    Step step{rewrite_.rule, {}, rewrite_.choices};
    for (const Binding& binding : llvm::drop_begin(bindings_, rewrite_.creations.size())) {
      if (binding.attribute->isReference()) {
        step.arguments.emplace_back(
            ObjectRef{binding.node - std::popcount(refiner_.unborn() & (nodeBit(binding.node) - 1))});
      } else {
        step.arguments.push_back(binding.attribute->values[std::countr_zero(*binding.values)]);
      }
    }
    found_.push_back({refiner_.pattern().without(schema_, refiner_.unborn()), std::move(step)});
  }

  const Schema& schema_;
  const Rewrite& rewrite_;
  const Rule& rule_;
  const Pattern& after_;
  std::vector<Predecessor>& found_;
  Refiner refiner_;
  /// The new objects, and then the parameters.
  std::vector<Binding> bindings_;
  std::vector<Mask> choices_;
};

/// Makes each node a static object with its starting values.
class StartSearch {
public:
  StartSearch(const Preimages& all, const Pattern& pattern)
      : schema_(all.schema()), model_(schema_.model()), refiner_(schema_, pattern, all.resources()) {}

  std::optional<StartValues> run() {
    refiner_.assume(model_.initially, true, nullptr, [&] { refiner_.finish([&] { identify(0); }); });
    return std::move(found_);
  }

private:
  void identify(Id node) {
    const Pattern& pattern = refiner_.pattern();
    if (node == pattern.size()) {
      record();
      return;
    }
    const std::vector<Value>& identities = schema_.attributes(pattern.classOf(node))[identity].values;
    for (std::size_t index = 0; index < identities.size(); ++index) {
      if (const Id object = identities[index].object(); object != none && !llvm::is_contained(objects_, object)) {
        objects_.push_back(object);
        refiner_.narrow(node, identity, bit(index), [&] {
          refiner_.narrow(node, location, bit(model_.objects[object].location), [&] { start(node, location + 1); });
        });
        objects_.pop_back();
      }
    }
  }

  void start(Id node, std::size_t index) {
    const std::vector<Attribute>& attributes = schema_.attributes(refiner_.pattern().classOf(node));
    if (index == attributes.size()) {
      identify(node + 1);
      return;
    }
    const auto next = [&] { start(node, index + 1); };
    const std::optional<Value> value = model_.initialValue({objects_[node], attributes[index].field});
    if (!attributes[index].isReference()) {
      refiner_.narrow(node, index, value ? attributes[index].maskOf(*value) : anything, next);
    } else if (!value) {
      refiner_.follow(node, index, [&](Id /*target*/) { next(); });
    } else {
      refiner_.staticObject(value->object(), [&](Id target) {
        if ((target == none) == (value->object() == none)) {
          refiner_.narrow(node, index, nodeBit(target), next);
        }
      });
    }
  }

  void record() {
    if (found_) {
      return;
    }
    StartValues values;
    const Pattern& pattern = refiner_.pattern();
    for (Id node = 0; node < pattern.size(); ++node) {
      const std::vector<Attribute>& attributes = schema_.attributes(pattern.classOf(node));
      for (std::size_t index = location + 1; index < attributes.size(); ++index) {
        const int first = std::countr_zero(pattern.cell(node, index));
        if (const Cell cell{objects_[node], attributes[index].field}; !model_.initialValue(cell)) {
          values.emplace_back(cell, attributes[index].isReference() ? ObjectRef{first == 0 ? none : objects_[first - 1]}
                                                                    : attributes[index].values[first]);
        }
      }
    }
    found_ = std::move(values);
    refiner_.stop();
  }

  const Schema& schema_;
  const Model& model_;
  Refiner refiner_;
  std::vector<Id> objects_;
  std::optional<StartValues> found_;
};

} // namespace

std::vector<Predecessor> Preimages::patternsFor(const Expr& condition, const std::vector<Parameter>& objects) const {
  std::vector<Predecessor> patterns;
  Refiner refiner(schema_, {}, resources_);
  Step step;
  const std::function<void(const Binding*)> bindRest = [&](const Binding* scope) {
    if (step.arguments.size() == objects.size()) {
      refiner.assume(condition, true, scope,
                     [&] { refiner.finish([&] { patterns.push_back({refiner.pattern(), step}); }); });
      return;
    }
    const Parameter& object = objects[step.arguments.size()];
    refiner.anyObject(object.sort.id, [&](Id node) {
      const Binding inner{.name = &object.name, .node = node, .outer = scope};
      step.arguments.emplace_back(ObjectRef{node});
      bindRest(&inner);
      step.arguments.pop_back();
    });
  };
  bindRest(nullptr);
  return patterns;
}

bool Preimages::bearsOn(const Rewrite& rewrite, const Pattern& pattern) const {
  for (Id node = 0; node < pattern.size(); ++node) {
    const Id owner = pattern.classOf(node);
    const std::vector<Attribute>& attributes = schema_.attributes(owner);
    const auto isTold = [&](std::size_t index) { return pattern.cell(node, index) != attributes[index].open; };
    const auto writesIt = [&](const Rewrite::Write& write) {
      return write.reach.owner == owner && isTold(write.attribute);
    };
    const auto nullsIt = [&](const Reach& deletion) {
      return llvm::any_of(llvm::enumerate(attributes), [&](const auto& entry) {
        return entry.value().target == deletion.owner && isTold(entry.index());
      });
    };
    if (llvm::is_contained(llvm::make_second_range(rewrite.creations), owner) ||
        llvm::any_of(rewrite.writes, writesIt) || llvm::any_of(rewrite.deletions, nullsIt)) {
      return true;
    }
  }
  return false;
}

std::vector<Predecessor> Preimages::of(const Pattern& pattern) const {
  std::vector<Predecessor> found;
  for (const Rewrite& rewrite : rewrites_) {
    if (bearsOn(rewrite, pattern)) {
      BackwardStep(*this, rewrite, pattern, found).run();
    }
  }
  return found;
}

std::optional<StartValues> Preimages::startIn(const Pattern& pattern) const {
  for (Id node = 0; node < pattern.size(); ++node) {
    const Kind& kind = schema_.kind(pattern.classOf(node));
    const int statics = std::popcount(kind.attributes[identity].open & ~kind.madeBit);
    if (std::popcount(pattern.nodesOf(pattern.classOf(node))) > statics) {
      return std::nullopt;
    }
  }
  return StartSearch(*this, pattern).run();
}

} // namespace lowerc::backends::graphs

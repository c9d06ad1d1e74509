// Sorts by unification: declarations that are bound to one another share whatever their types, constants and uses say.
#include "frontends/littlejil/analyse/data_sorts.h"

namespace lowerc::jil {

using namespace ir;

namespace {

std::optional<Sort> sortOf(const Descriptor& object) {
  static const std::map<std::string, Sort> known = {{"Boolean", Sort::boolean()},     {"BooleanBean", Sort::boolean()},
                                                    {"Integer", Sort::integer()},     {"Long", Sort::integer()},
                                                    {"IntegerBean", Sort::integer()}, {"LongBean", Sort::integer()},
                                                    {"String", Sort::string()},       {"StringBean", Sort::string()}};
  if (object.scalar) {
    return Expr::constant(*object.scalar).sort();
  }
  const auto found = known.find(object.simpleName());
  return found == known.end() ? std::nullopt : std::optional(found->second);
}

bool holdsData(const Declaration* declaration) {
  return declaration != nullptr && (declaration->isParameter() || declaration->kind == Declaration::Kind::Channel);
}

} // namespace

const Declaration* farEndOf(const Site& site, const Binding& binding) {
  if (binding.usesChannel()) {
    const Site* owner = site.parent->ownerOfChannel(binding.other);
    return owner != nullptr ? owner->step->find(binding.other) : nullptr;
  }
  return binding.usesScope() ? site.parent->step->find(withoutIndex(binding.other)) : nullptr;
}

DataSorts::DataSorts(const Tree& tree) {
  for (const Site& site : tree) {
    link(site);
  }
  for (const Site& site : tree) {
    learn(site);
  }
}

void DataSorts::link(const Site& site) {
  for (const Binding& binding : site.bindings()) {
    const Declaration* own = site.step->find(binding.inChild);
    const Declaration* other = farEndOf(site, binding);
    if (holdsData(own) && holdsData(other) && binding.other == other->name) {
      families_.unionSets(own, other);
    }
  }
}

void DataSorts::suggest(const Declaration* declaration, const std::optional<Sort>& sort) {
  if (holdsData(declaration) && sort) {
    addOnce(factsOf(declaration).sorts, *sort);
  }
}

void DataSorts::learn(const Site& site) {
  for (const Declaration& each : site.step->declarations) {
    if (holdsData(&each)) {
      suggest(&each, sortOf(each.object));
      Facts& facts = factsOf(&each);
      facts.isGiven |=
          each.object.scalar || (each.goesOut() && site.step->isLeaf()) || (each.comesIn() && site.parent == nullptr);
      facts.isOpaque |= !each.object.scalar && !each.object.fields.empty();
    }
  }
  for (const Connector& connector : site.step->connectors) {
    if (connector.predicate) {
      learnFromUse(*connector.predicate, *site.step);
    }
    if (const Declaration* receiver = site.step->find(connector.parameter); holdsData(receiver)) {
      factsOf(receiver).isOpaque = true;
    }
  }
  for (const Binding& binding : site.bindings()) {
    const Declaration* own = site.step->find(binding.inChild);
    const Declaration* other = farEndOf(site, binding);
    if (holdsData(own) && binding.kind == Binding::Kind::Constant) {
      suggest(own, sortOf(binding.constant));
      factsOf(own).isGiven = true;
      factsOf(own).isOpaque |= !binding.constant.scalar;
    } else if (!holdsData(own) || !holdsData(other) || binding.other != other->name) {
      // An element of a list, or one end of a binding whose other end is missing.
      for (const Declaration* end : {own, other}) {
        if (holdsData(end)) {
          factsOf(end).isOpaque = true;
        }
      }
    }
  }
}

void DataSorts::learnFromUse(const Condition& condition, const Step& step) {
  if (condition.kind == Condition::Kind::Name) {
    suggest(step.find(condition.text), Sort::boolean());
  } else if (condition.kind == Condition::Kind::Apply && isComparison(condition.op)) {
    for (const std::size_t side : {0, 1}) {
      const Condition& name = condition.operands[side];
      const Condition& other = condition.operands[1 - side];
      if (name.kind == Condition::Kind::Name && other.kind == Condition::Kind::Literal) {
        suggest(step.find(name.text), Expr::constant(other.literal).sort());
      }
    }
  } else {
    for (const Condition& operand : condition.operands) {
      learnFromUse(operand, step);
    }
  }
}

std::optional<Sort> DataSorts::of(const Declaration* declaration) const {
  if (!holdsData(declaration)) {
    return std::nullopt;
  }
  const Facts& facts = facts_.at(families_.getLeaderValue(declaration));
  return facts.sorts.size() == 1 && facts.isGiven && !facts.isOpaque ? std::optional(facts.sorts.front())
                                                                     : std::nullopt;
}

bool DataSorts::comesFromOutside(const Declaration* declaration) const {
  if (!holdsData(declaration)) {
    return false;
  }
  const Facts& facts = facts_.at(families_.getLeaderValue(declaration));
  return !facts.isGiven && !facts.isOpaque;
}

} // namespace lowerc::jil

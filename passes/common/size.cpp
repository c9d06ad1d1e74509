#include "passes/common/size.h"

#include "ir/analysis/subterms.h"
#include "ir/core/walk.h"

#include <bit>

namespace lowerc::passes {

using namespace ir;

namespace {

std::uint64_t highestValueOf(const Model& model, const Sort& sort) {
  switch (sort.kind) {
  case Sort::Kind::Bool:
    return 1;
  case Sort::Kind::Enum:
    return model.enumerations[sort.id].members.size() - 1;
  case Sort::Kind::Ref:
    return model.objectsOf(sort.id).size();
  default:
    return sort.high - sort.low;
  }
}

} // namespace

Size sizeOf(const Model& model) {
  std::int64_t locations = 0;
  std::int64_t assignments = 0;
  std::int64_t events = 0;
  std::int64_t terms = 0;
  std::int64_t bits = 0;
  for (const Class& owner : model.classes) {
    locations += countOf(owner.locations);
  }
  for (const Rule& rule : model.rules) {
    forEachEffect(rule.effects, [&](const Effect& each) { assignments += each.kind == Effect::Kind::Assign ? 1 : 0; });
    events += countOf(rule.events);
  }
  forEachSubterm(model, [&](const Expr& node) { terms += node.isConstant() ? 0 : 1; });
  for (const Object& object : model.objects) {
    const Class& owner = model.classes[object.owner];
    bits += owner.locations.empty() ? 0 : std::bit_width(owner.locations.size() - 1);
    for (const Id field : owner.fields) {
      bits += std::bit_width(highestValueOf(model, model.fields[field].sort));
    }
  }
  return {{"rules", countOf(model.rules)},
          {"locations", locations},
          {"fields", countOf(model.fields)},
          {"assignments", assignments},
          {"events", events},
          {"terms", terms},
          {"bits", bits}};
}

WorkBudget budgetFor(const Model& model) {
  constexpr Work forAnyModel = 50'000'000;
  constexpr Work perPart = 5000;
  Work parts = 0;
  for (const auto& [name, count] : sizeOf(model)) {
    parts += count;
  }
  return WorkBudget(forAnyModel + parts * perPart);
}

} // namespace lowerc::passes

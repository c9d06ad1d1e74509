#include "backends/engines/cover/graphs/schema.h"

#include "ir/analysis/features.h"
#include "ir/analysis/population.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::graphs {

using namespace ir;

namespace {

constexpr std::size_t mostValues = 63;

Attribute listing(std::vector<Value> values, const std::string& what, const Place& place) {
  if (values.size() > mostValues) {
    throw Error(code::limit, place, "cover takes at most " + std::to_string(mostValues) + " " + what);
  }
  const Mask open = bit(values.size()) - 1;
  return {.values = std::move(values), .open = open};
}

} // namespace

Mask Attribute::maskOf(const Value& value) const {
  const auto found = llvm::find(values, value);
  return found == values.end() ? 0 : bit(found - values.begin());
}

Schema::Schema(const Model& model) : model_(model), kinds_(model.classes.size()), positions_(model.fields.size()) {
  const Features features(model);
  if (const Features::Use* use = features.use(Feature::Calls)) {
    throw Error(code::unsupported, {}, "cover takes no calls among objects that come and go, and " + use->explain());
  }
  const EffectSummary effects(model);
  for (const Id owner : effects.deleted) {
    kinds_[owner].isDeleted = true;
  }
  for (Id id = 0; id < countOf(kinds_); ++id) {
    const Class& owner = model.classes[id];
    std::vector<Attribute>& attributes = kinds_[id].attributes;
    std::vector<Value> identities = model.valuesOf(Sort::ref(id));
    if (effects.made.contains(id)) {
      identities.emplace_back(ObjectRef{});
    }
    attributes.push_back(listing(identities, "objects of " + inQuotes(owner.name) + " that are there from the start",
                                 owner.origin.place));
    kinds_[id].madeBit = attributes.back().maskOf(ObjectRef{});
    attributes.push_back(listing(model.valuesOf(Sort::range(0, std::max(countOf(owner.locations) - 1, 0))),
                                 "states of " + inQuotes(owner.name), owner.origin.place));
    for (const Id field : owner.fields) {
      const Field& declared = model.fields[field];
      positions_[field] = append(attributes, attributeFor(declared.sort, declared.name, declared.origin.place));
      attributes.back().field = field;
      if (declared.initial.isRef() && declared.initial.object() != none && kinds_[declared.sort.id].isDeleted) {
        throw Error(code::unsupported, declared.origin.place,
                    "the field " + inQuotes(declared.name) + " starts at an object that can be deleted");
      }
    }
  }
}

Attribute Schema::attributeFor(const Sort& sort, const std::string& name, const Place& place) const {
  if (sort.is(Sort::Kind::Ref)) {
    return {.target = sort.id};
  }
  if (sort.isUnbounded()) {
    throw Error(code::unsupported, place,
                "among objects that come and go cover takes only finite data, unlike " + inQuotes(name));
  }
  return listing(model_.valuesOf(sort), "values for " + inQuotes(name), place);
}

} // namespace lowerc::backends::graphs

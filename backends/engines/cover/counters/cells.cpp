#include "backends/engines/cover/counters/cells.h"

#include "ir/analysis/population.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/spelling.h"

namespace lowerc::backends::counters {

using namespace ir;

namespace {

CellPlaces placesOfLocation(const Model& model, const Cell& cell, std::vector<NetPlace>& places) {
  const Object& object = model.objects[cell.object];
  CellPlaces made{CellPlaces::Kind::Finite, cell, Number(object.location), countOf(places)};
  for (const Location& location : model.classes[object.owner].locations) {
    made.values.emplace_back(Number(countOf(made.values)));
    places.push_back({object.name + " at " + location.name, cell, made.values.back()});
  }
  return made;
}

CellPlaces placesOfField(const Model& model, const Cell& cell, std::vector<NetPlace>& places) {
  const Field& field = model.fields[cell.field];
  const std::string name = model.sourceName(model.objects[cell.object].name, cell.field);
  CellPlaces made{CellPlaces::Kind::Counter, cell, model.initialValue(cell), countOf(places)};
  if (field.sort.is(Sort::Kind::Integer)) {
    places.push_back({name, cell});
    return made;
  }
  if (field.sort.isUnbounded()) {
    refuse(field.origin.place, inQuotes(name) + " is neither finite nor an integer");
  }
  made.kind = CellPlaces::Kind::Finite;
  made.values = locatedAt(field.origin.place, [&] { return model.valuesOf(field.sort); });
  if (field.sort.is(Sort::Kind::Ref)) {
    made.values.insert(made.values.begin(), ObjectRef{});
  }
  for (const Value& value : made.values) {
    places.push_back({name + " = " + plainName(model, value), cell, value});
  }
  if (!made.initial) {
    places.push_back({name + " = ?", cell, made.values.front()});
  }
  return made;
}

} // namespace

Id CellPlaces::indexOf(const Value& value) const {
  const auto found = std::lower_bound(values.begin(), values.end(), value);
  return found != values.end() && *found == value ? static_cast<Id>(found - values.begin()) : none;
}

Cells::Cells(const Model& model, std::vector<NetPlace>& places) {
  const std::set<Id> assigned = EffectSummary(model).assigned;
  for (Id object = 0; object < countOf(model.objects); ++object) {
    for (const Cell& cell : model.cellsOf(object)) {
      positions_[{cell.object, cell.field}] = countOf(cells_);
      if (cell.field == none) {
        cells_.push_back(placesOfLocation(model, cell, places));
      } else if (assigned.contains(cell.field) || !model.initialValue(cell)) {
        cells_.push_back(placesOfField(model, cell, places));
      } else {
        cells_.push_back({CellPlaces::Kind::Constant, cell, model.initialValue(cell)});
      }
    }
  }
  UniqueNames names;
  for (NetPlace& place : places) {
    place.name = names.take(place.name);
  }
}

void refuse(const Place& place, const std::string& why) {
  throw Error(code::unsupported, place, why);
}

} // namespace lowerc::backends::counters

#include "passes/abstract/data/data_cells.h"

#include "ir/analysis/features.h"
#include "ir/core/ranges.h"
#include "passes/abstract/data/value_set.h"

#include <algorithm>

namespace lowerc::passes {

using namespace ir;

namespace {

std::optional<Sort> rangeFor(const Sort& sort, const ValueSet& values) {
  constexpr std::int64_t widestRange = 4096;
  if (!sort.is(Sort::Kind::Integer) || values.isAny()) {
    return std::nullopt;
  }
  const Number& low = values.values().front().number();
  const Number& high = values.values().back().number();
  if (low < -widestRange || high > widestRange) {
    return std::nullopt;
  }
  return Sort::range(low.toInt64().value_or(0), high.toInt64().value_or(0));
}

} // namespace

DataCells::DataCells(const Model& model) : model_(model) {
  const std::vector<ValueSet> values = analyseValues(model);
  for (Id id = 0; id < countOf(model.fields); ++id) {
    const Sort& sort = model.fields[id].sort;
    fields_.push_back(sort.isUnbounded() ? add({none, id, sort, values[id], rangeFor(sort, values[id])}) : none);
  }
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    for (const Parameter& parameter : model.rules[rule].parameters) {
      if (parameter.sort.isUnbounded()) {
        idOf(parameter.expr(), rule);
      }
    }
  }
}

void DataCells::Entry::addTest(const Expr& test, Difficulty difficulty, bool statesType) {
  addOnce(statesType ? typeTests : tests, test);
  hardest = std::max(hardest, difficulty);
}

bool DataCells::makeRange(Id id, const ValueSet& values) {
  const std::optional<Sort> range = rangeFor(Sort::integer(), values);
  if (range) {
    entries_[id] = {none, entries_[id].index, Sort::integer(), values, range};
  }
  return range.has_value();
}

Id DataCells::add(Entry entry) {
  families_.grow(entries_.size() + 1);
  return append(entries_, std::move(entry));
}

Id DataCells::idOf(const Expr& read, Id rule) {
  if (read.is(Op::Field)) {
    return fields_[read.id()];
  }
  return getOrCreate(parameters_, {rule, read.name()}, [&] {
    const Rule& owner = model_.rules[rule];
    return add({rule, owner.findParameter(read.name()), read.sort(), listedValues(owner, read)});
  });
}

std::set<Value> DataCells::constantsOf(Id id) const {
  const Entry& cell = entries_[id];
  std::set<Value> values = cell.constants;
  if (!cell.values.isAny()) {
    values.insert(cell.values.values().begin(), cell.values.values().end());
  }
  if (cell.rule == none) {
    const Field& field = model_.fields[cell.index];
    values.insert(field.initial);
    for (const Id object : model_.objectsOf(field.owner)) {
      values.insert(model_.initialValue({object, cell.index}).value_or(field.initial));
    }
  }
  return values;
}

ValueSet DataCells::valuesOf(const Expr& expr, Id rule) {
  std::size_t work = 0;
  return possibleValues(model_, expr, [&](const Expr& cell) { return entries_[idOf(cell, rule)].values; }, work);
}

bool DataCells::staysArithmetic(const Expr& expr, Id rule) {
  if (isDataCell(expr)) {
    return entries_[idOf(expr, rule)].range.has_value();
  }
  if (!expr.sort().isWhole() || needsUnboundedData(expr)) {
    return false;
  }
  const auto stays = [&](const Expr& operand) { return !operand.sort().isNumeric() || staysArithmetic(operand, rule); };
  return llvm::all_of(expr.operands(), stays);
}

std::vector<std::vector<Id>> DataCells::families() const {
  std::map<Id, std::vector<Id>> byLeader;
  for (Id id = 0; id < size(); ++id) {
    if (!entries_[id].range) {
      byLeader[static_cast<Id>(families_.findLeader(id))].push_back(id);
    }
  }
  const auto members = llvm::make_second_range(byLeader);
  return {members.begin(), members.end()};
}

void convertInitialValues(Model& model, Id field, const std::function<Value(const Value&)>& convert) {
  model.fields[field].initial = convert(model.fields[field].initial);
  for (const Id object : model.objectsOf(model.fields[field].owner)) {
    for (auto& [given, value] : model.objects[object].values) {
      if (given == field) {
        value = convert(value);
      }
    }
  }
}

} // namespace lowerc::passes

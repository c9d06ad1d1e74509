// Data independence, after Wolper, and Lazic and Nowak: where values are only copied and tested for equality, any
// permutation of the values of one kind maps runs to runs. So as many values of each kind as can be held at once
// give a model that is bisimilar to the real one, also in what agents can tell apart. That number is at most the
// number of cells, and at most the number of inputs in a run. Without tests of equality, one value is enough.
#include "passes/data/domains.h"

#include "ir/state.h"
#include "passes/data/firing_bounds.h"
#include "passes/relevance.h"

#include <algorithm>

namespace lowerc::passes {

using namespace ir;

namespace {

class DomainChooser {
public:
  DomainChooser(const Model& model, DataCells& cells) : model_(model), cells_(cells) {}

  Domain choose(const std::vector<Id>& family) {
    Distinctions tests;
    std::set<Value> values;
    bool compared = false;
    bool wholeNumbers = false;
    for (const Id id : family) {
      const DataCells::Entry& cell = cells_[id];
      tests.merge(cell.tests);
      tests.strings = cell.sort.is(Sort::Kind::String);
      tests.fractions = tests.fractions || cell.sort.is(Sort::Kind::Decimal);
      wholeNumbers = wholeNumbers || cell.sort.is(Sort::Kind::Integer);
      compared = compared || cell.compared;
      addConstants(cell, values);
    }
    tests.testsIsInteger = tests.testsIsInteger || (wholeNumbers && tests.fractions);
    if (compared) {
      tests.points.insert(values.begin(), values.end());
    }
    const std::vector<Value> representatives = chooseRepresentatives(tests, compared ? mostHeldAtOnce(family) : 1);
    Domain domain{family};
    for (const Id id : family) {
      if (takesInput(cells_[id])) {
        domain.inputs[id] = allowed(cells_[id], representatives);
        values.insert(domain.inputs[id].begin(), domain.inputs[id].end());
      }
    }
    domain.values.assign(values.begin(), values.end());
    if (domain.values.empty()) {
      domain.values.push_back(Value::defaultOf(cells_[family.front()].sort));
    }
    return domain;
  }

private:
  bool takesInput(const DataCells::Entry& cell) const {
    return cell.rule != none || model_.fields[cell.index].arbitrary;
  }

  void addConstants(const DataCells::Entry& cell, std::set<Value>& values) const {
    values.insert(cell.constants.begin(), cell.constants.end());
    if (!cell.values.isAny()) {
      values.insert(cell.values.values().begin(), cell.values.values().end());
    }
    if (cell.rule == none) {
      values.insert(model_.fields[cell.index].initial);
      for (const Id object : model_.objectsOf(model_.fields[cell.index].owner)) {
        values.insert(model_.initialValue({object, cell.index}).value_or(model_.fields[cell.index].initial));
      }
    }
  }

  std::size_t mostHeldAtOnce(const std::vector<Id>& family) {
    if (firings_.empty()) {
      firings_ = firingBounds(model_);
    }
    std::int64_t inputs = 0;
    std::int64_t fields = 0;
    std::map<Id, std::int64_t> parametersOf;
    std::int64_t parameters = 0;
    for (const Id id : family) {
      const DataCells::Entry& cell = cells_[id];
      if (!cell.values.isAny()) {
        continue;
      }
      if (cell.rule == none) {
        const std::int64_t objects = countOf(model_.objectsOf(model_.fields[cell.index].owner));
        fields += objects;
        inputs += takesInput(cell) ? objects : 0;
      } else {
        inputs += firings_[cell.rule];
        parameters = std::max(parameters, ++parametersOf[cell.rule]);
      }
    }
    return std::max<std::int64_t>(1, std::min(inputs, fields + parameters));
  }

  std::vector<Value> allowed(const DataCells::Entry& cell, const std::vector<Value>& representatives) const {
    std::vector<Value> values = cell.values.isAny() ? representatives : cell.values.values();
    std::erase_if(values, [&](const Value& value) { return !value.fits(cell.sort); });
    if (cell.rule != none) {
      const Rule& rule = model_.rules[cell.rule];
      const Expr constraint = constraintOn(rule, cell.index);
      const std::string& name = rule.parameters[cell.index].name;
      std::erase_if(values,
                    [&](const Value& value) { return !evaluate(model_, {}, constraint, {{name, value}}).truth(); });
    }
    std::sort(values.begin(), values.end());
    return values;
  }

  const Model& model_;
  DataCells& cells_;
  std::vector<std::int64_t> firings_;
};

} // namespace

std::vector<Domain> chooseDomains(const Model& model, DataCells& cells) {
  DomainChooser chooser(model, cells);
  std::vector<Domain> domains;
  for (const std::vector<Id>& family : cells.families()) {
    domains.push_back(chooser.choose(family));
  }
  return domains;
}

} // namespace lowerc::passes

// Data independence, after Wolper, and Lazic and Nowak: where values are only copied and tested for equality, any
// permutation of the values of one kind maps runs to runs. So as many values of each kind as can be held at once
// give a model that is bisimilar to the real one, also in what agents can tell apart. That number is at most the
// number of cells, and at most the number of inputs in a run. Without tests of equality, one value is enough.
#include "passes/data/domains.h"

#include "ir/diagnostics.h"
#include "ir/state.h"
#include "passes/data/derivations.h"
#include "passes/data/firing_bounds.h"
#include "passes/data/representatives.h"
#include "passes/relevance.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <deque>

namespace lowerc::passes {

using namespace ir;

namespace {

class DomainChooser {
public:
  DomainChooser(const Model& model, DataCells& cells, Inexact policy, DataCells& retry)
      : model_(model), cells_(cells), policy_(policy), retry_(retry) {}

  std::optional<std::vector<Domain>> run() {
    const std::vector<std::vector<Id>> families = cells_.families();
    const std::vector<DerivedValue> derived = followDerivations(model_, cells_, families, refused_);
    std::vector<Domain> domains;
    bool isComplete = refused_.empty();
    for (std::size_t index = 0; refused_.empty() && index < families.size(); ++index) {
      if (!choose(domains.emplace_back(Domain{families[index]}))) {
        guessHardestTests(families[index]);
        isComplete = false;
      }
    }
    if (isComplete) {
      addDerivedValues(derived, domains);
    }
    for (const Id id : refused_) {
      retry_[cells_.derivations[id].target].guessedIn.insert(cells_.derivations[id].rule);
    }
    return isComplete && refused_.empty() ? std::optional(std::move(domains)) : std::nullopt;
  }

private:
  /// Returns whether every kind of input is there.
  bool choose(Domain& domain) {
    std::set<Value> values;
    std::vector<Id> open;
    InputTests common;
    for (const Id id : domain.cells) {
      const DataCells::Entry& cell = cells_[id];
      llvm::append_range(common.tests, cell.tests);
      addConstants(cell, values);
      if (takesInput(cell) && cell.values.isAny()) {
        open.push_back(id);
      } else if (takesInput(cell)) {
        domain.inputs[id] = admitted(cell, cell.values.values());
      }
    }
    try {
      const bool isCompared = llvm::any_of(domain.cells, [&](Id id) { return cells_[id].compared; });
      if (!(isCompared ? chooseTogether(domain, open, common, values) : chooseApart(domain, open, common))) {
        return false;
      }
    } catch (const Error&) {
      return false; // A number outgrew exact arithmetic.
    }
    for (auto& [cell, inputs] : domain.inputs) {
      llvm::sort(inputs);
      values.insert(inputs.begin(), inputs.end());
    }
    domain.values.assign(values.begin(), values.end());
    if (domain.values.empty()) {
      domain.values.push_back(Value::defaultOf(cells_[domain.cells.front()].sort));
    }
    return true;
  }

  /// Where values are compared, it matters which inputs can have the same one, and which can equal a constant.
  bool chooseTogether(Domain& domain, const std::vector<Id>& open, InputTests input, const std::set<Value>& constants) {
    if (open.empty()) {
      return true;
    }
    input.sort = cells_[open.front()].sort;
    input.count = mostHeldAtOnce(domain.cells);
    const Expr subject = subjectOf(input.sort);
    std::vector<Expr> forms;
    for (const Id id : open) {
      llvm::append_range(input.typeTests, cells_[id].typeTests);
      forms.push_back(cells_[id].form);
      if (cells_[id].sort != input.sort) {
        input.sort = Sort::decimal();
        input.typeTests.push_back(equal(Expr::apply(Op::Floor, {subject}), subject));
      }
    }
    input.form = anyOf(forms);
    llvm::copy_if(forms, std::back_inserter(input.typeTests), [&](const Expr& form) { return form != input.form; });
    for (const Value& constant : constants) {
      input.typeTests.push_back(equal(subject, Expr::constant(constant)));
    }
    const Representatives& found = representativesOf(input);
    for (const Id id : open) {
      domain.inputs[id] = admitted(cells_[id], found.values);
    }
    return llvm::all_of(open, [&](Id id) { return suffice(found, cells_[id]); });
  }

  /// Elsewhere an input needs one value for each outcome of the tests, and takes another input's if it can.
  bool chooseApart(Domain& domain, const std::vector<Id>& open, InputTests input) {
    Distinctions distinctions;
    for (const Expr& test : input.tests) {
      distinctions.add(test, false);
    }
    const Kinds kinds(distinctions);
    std::vector<Value> chosen;
    for (const Id id : open) {
      const DataCells::Entry& cell = cells_[id];
      input = {cell.sort, std::move(input.tests), cell.typeTests, cell.form};
      const Representatives& found = representativesOf(input);
      if (!suffice(found, cell)) {
        return false;
      }
      std::vector<Value> candidates = chosen;
      llvm::append_range(candidates, found.values);
      std::set<Kinds::Kind> met;
      std::vector<Value>& inputs = domain.inputs[id];
      llvm::copy_if(admitted(cell, candidates), std::back_inserter(inputs),
                    [&](const Value& value) { return met.insert(kinds.of(value)).second; });
      llvm::copy_if(inputs, std::back_inserter(chosen),
                    [&](const Value& value) { return !llvm::is_contained(chosen, value); });
    }
    return true;
  }

  const Representatives& representativesOf(const InputTests& input) {
    const auto known = llvm::find_if(chosen_, [&](const auto& entry) { return entry.first == input; });
    return known != chosen_.end() ? known->second : chosen_.emplace_back(input, chooseRepresentatives(input)).second;
  }

  bool suffice(const Representatives& found, const DataCells::Entry& cell) const {
    return (policy_ == Inexact::Sample && !found.values.empty()) ||
           (found.isComplete && admitted(cell, found.doubtful).empty());
  }

  void guessHardestTests(const std::vector<Id>& family) {
    Difficulty hardest = Difficulty::Plain;
    for (const Id id : family) {
      hardest = std::max(hardest, cells_[id].hardest);
    }
    if (hardest == Difficulty::Plain) {
      throw Error(code::limit, {}, "a number needs more than 38 digits");
    }
    for (const Id id : family) {
      if (id < retry_.size()) {
        retry_[id].allowed = std::min(retry_[id].allowed, static_cast<Difficulty>(static_cast<int>(hardest) - 1));
      }
    }
  }

  void addDerivedValues(const std::vector<DerivedValue>& derived, std::vector<Domain>& domains) {
    std::map<Id, std::set<Value>> gained;
    for (const DerivedValue& each : derived) {
      try {
        for (const Value& value : domains[each.from].values) {
          gained[each.to].insert(valueFor(each.function, value));
        }
      } catch (const Error&) {
        refused_.insert(each.derivation); // A number outgrew exact arithmetic.
      }
      if (gained[each.to].size() > ValueSet::capacity) {
        refused_.insert(each.derivation);
      }
    }
    for (auto& [family, values] : gained) {
      values.insert(domains[family].values.begin(), domains[family].values.end());
      domains[family].values.assign(values.begin(), values.end());
    }
  }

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

  std::vector<Value> admitted(const DataCells::Entry& cell, std::vector<Value> values) const {
    std::erase_if(values, [&](const Value& value) { return !value.fits(cell.sort); });
    if (cell.rule != none) {
      const Rule& rule = model_.rules[cell.rule];
      const Expr constraint = constraintOn(rule, cell.index);
      const std::string& name = rule.parameters[cell.index].name;
      std::erase_if(values,
                    [&](const Value& value) { return !evaluate(model_, {}, constraint, {{name, value}}).truth(); });
    }
    return values;
  }

  const Model& model_;
  DataCells& cells_;
  Inexact policy_;
  DataCells& retry_;
  std::vector<std::int64_t> firings_;
  std::set<Id> refused_;
  /// Many fields of a wide message have the same type and tests.
  std::deque<std::pair<InputTests, Representatives>> chosen_;
};

} // namespace

std::optional<std::vector<Domain>> chooseDomains(const Model& model, DataCells& cells, Inexact policy,
                                                 DataCells& retry) {
  return DomainChooser(model, cells, policy, retry).run();
}

} // namespace lowerc::passes

// Data independence, after Wolper, and Lazic and Nowak: where values are only copied and tested for equality, any
// permutation of the values of one kind maps runs to runs. So as many values of each kind as can be held at once
// give a model that is bisimilar to the real one, also in what agents can tell apart. That number is at most the
// number of cells, and at most the number of inputs in a run. Without tests of equality, one value is enough.
#include "ir/analysis/rules.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/semantics/state.h"
#include "passes/abstract/data/control_net.h"
#include "passes/abstract/data/distinctions.h"
#include "passes/abstract/data/stages.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <deque>

namespace lowerc::passes {

using namespace ir;

namespace {

void addInOrder(std::vector<Value>& values, const std::vector<Value>& more) {
  llvm::append_range(values, more);
  llvm::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

class DomainChooser {
public:
  DomainChooser(const Model& model, DataCells& cells, Inexact policy, DataCells& retry)
      : model_(model), cells_(cells), policy_(policy), retry_(retry), families_(cells.families()) {}

  std::optional<std::vector<Domain>> run() {
    derived_ = followDerivations(model_, cells_, families_, refused_);
    std::vector<Domain> domains;
    bool isComplete = refused_.empty();
    for (Id family = 0; refused_.empty() && family < countOf(families_); ++family) {
      if (!choose(family, domains.emplace_back(Domain{families_[family]}))) {
        approximateMore(family);
        isComplete = false;
      }
    }
    if (isComplete) {
      addRenamedInputs(domains);
      addDerivedValues(domains);
    }
    for (const Id id : refused_) {
      retry_[cells_.derivations[id].target].approximatedIn.insert(cells_.derivations[id].rule);
    }
    return isComplete && refused_.empty() ? std::optional(std::move(domains)) : std::nullopt;
  }

private:
  /// Returns whether every kind of input is there.
  bool choose(Id family, Domain& domain) {
    std::set<Value> values;
    std::vector<Id> open;
    InputTests common;
    for (const Id id : domain.cells) {
      const DataCells::Entry& cell = cells_[id];
      llvm::append_range(common.tests, cell.tests);
      values.merge(cells_.constantsOf(id));
      if (takesInput(cell) && cell.values.isAny()) {
        open.push_back(id);
      } else if (takesInput(cell)) {
        domain.inputs[id] = admitted(cell, cell.values.values());
      }
    }
    try {
      const bool isCompared =
          !renamingsOf(family).empty() || llvm::any_of(domain.cells, [&](Id id) { return cells_[id].compared; });
      if (!(isCompared ? chooseTogether(family, domain, open, common, values) : chooseApart(domain, open, common))) {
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
  bool chooseTogether(Id family, Domain& domain, const std::vector<Id>& open, InputTests input,
                      const std::set<Value>& constants) {
    std::vector<Id> holders = domain.cells;
    Expr notRenamed;
    for (const DerivedValue* renaming : renamingsOf(family)) {
      if (renaming->to == family) {
        notRenamed = notRenamed && !renaming->image.value_or(Expr());
      } else if (!llvm::is_contained(holders, families_[renaming->to].front())) {
        llvm::append_range(holders, families_[renaming->to]);
      }
    }
    // Input to the other family may be the result for any value, even one that this family cannot have.
    const bool isRenamed = holders.size() > domain.cells.size();
    if (open.empty() && !isRenamed) {
      return true;
    }
    input.sort = cells_[open.empty() ? domain.cells.front() : open.front()].sort;
    input.count = mostHeldAtOnce(holders);
    addTypeTests(input, open, isRenamed);
    input.form = input.form && notRenamed;
    for (const Value& constant : constants) {
      input.typeTests.push_back(equal(subjectOf(input.sort), Expr::constant(constant)));
    }
    const Representatives& found = representativesOf(input);
    for (const Id id : open) {
      domain.inputs[id] = admitted(cells_[id], found.values);
    }
    if (isRenamed) {
      toRename_[family] = found.values;
      return found.isComplete && found.aperiodic.empty();
    }
    return llvm::all_of(open, [&](Id id) { return suffice(found, cells_[id]); });
  }

  void addTypeTests(InputTests& input, const std::vector<Id>& open, bool needsEveryForm) {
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
    input.form = needsEveryForm ? Expr() : anyOf(forms);
    llvm::copy_if(forms, std::back_inserter(input.typeTests), [&](const Expr& form) { return form != input.form; });
  }

  /// The functions from or to the family whose results are compared.
  std::vector<const DerivedValue*> renamingsOf(Id family) const {
    std::vector<const DerivedValue*> renamings;
    for (const DerivedValue& each : derived_) {
      if (each.image && (each.from == family || each.to == family)) {
        renamings.push_back(&each);
      }
    }
    return renamings;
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
           (found.isComplete && admitted(cell, found.aperiodic).empty());
  }

  void approximateMore(Id family) {
    for (const DerivedValue* renaming : renamingsOf(family)) {
      refused_.insert(renaming->derivation);
    }
    if (!refused_.empty()) {
      return;
    }
    Difficulty hardest = Difficulty::Plain;
    for (const Id id : families_[family]) {
      hardest = std::max(hardest, cells_[id].hardest);
    }
    if (hardest == Difficulty::Plain) {
      throw Error(code::limit, {}, "a number needs more than 38 digits");
    }
    for (const Id id : families_[family]) {
      if (id < retry_.size()) {
        retry_[id].allowed = std::min(retry_[id].allowed, static_cast<Difficulty>(static_cast<int>(hardest) - 1));
      }
    }
  }

  void addRenamedInputs(std::vector<Domain>& domains) {
    for (const DerivedValue& each : derived_) {
      if (!each.image) {
        continue;
      }
      const std::vector<Value> results =
          mapToVector(toRename_.at(each.from), [&](const Value& value) { return valueFor(each.function, value); });
      for (auto& [cell, inputs] : domains[each.to].inputs) {
        if (cells_[cell].values.isAny()) {
          addInOrder(inputs, admitted(cells_[cell], results));
          addInOrder(domains[each.to].values, inputs);
        }
      }
    }
  }

  void addDerivedValues(std::vector<Domain>& domains) {
    std::map<Id, std::set<Value>> gained;
    for (const DerivedValue& each : derived_) {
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
    for (const auto& [family, values] : gained) {
      addInOrder(domains[family].values, {values.begin(), values.end()});
    }
  }

  bool takesInput(const DataCells::Entry& cell) const {
    return cell.rule != none || model_.fields[cell.index].arbitrary;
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
  std::vector<std::vector<Id>> families_;
  std::vector<DerivedValue> derived_;
  /// For each family whose results are compared, the values whose results the other family needs as input.
  std::map<Id, std::vector<Value>> toRename_;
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

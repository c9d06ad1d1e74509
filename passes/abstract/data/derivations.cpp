// A test of a stored result is a test of the value that it was computed from: its weakest precondition, after Dijkstra.
// That gives finitely many tests as long as no derivation can feed itself without end.
// Equality with other data is no test of one value. It stays exact where the function only renames values: each result
// then stands for its operand, and the two families are chosen as if they were one.
#include "ir/build/expressions.h"
#include "ir/core/diagnostics.h"
#include "ir/regex/search.h"
#include "passes/abstract/data/control_net.h"
#include "passes/abstract/data/stages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// The pattern of all results, if the function puts constants around a string or the numeral of a whole number.
std::optional<std::string> patternOfResults(const Expr& function, bool isOfWholeNumber) {
  if (function.is(Op::Concat) && (function[0].isConstant() || function[1].isConstant())) {
    const bool isPrefix = function[0].isConstant();
    const std::string affix = llvm::Regex::escape(function[isPrefix ? 0 : 1].value().string());
    const std::optional<std::string> rest = patternOfResults(function[isPrefix ? 1 : 0], isOfWholeNumber);
    return rest ? std::optional(isPrefix ? affix + *rest : *rest + affix) : std::nullopt;
  }
  if (function.is(Op::ToString) && function[0].is(Op::Variable) && isOfWholeNumber) {
    return "(0|-?[1-9][0-9]*)";
  }
  return function == subjectOf(Sort::string()) ? std::optional<std::string>(".*") : std::nullopt;
}

bool areDisjoint(const Expr& first, const Expr& second) {
  const TextKinds common = findTexts({.required = {dfaOf(first), dfaOf(second)}});
  return common.isComplete && common.examples.empty();
}

class DerivationFollower {
public:
  DerivationFollower(const Model& model, DataCells& cells, const std::vector<std::vector<Id>>& families,
                     std::set<Id>& refused)
      : cells_(cells), families_(families), refused_(refused), firings_(firingBounds(model)), familyOf_(cells.size()),
        leaving_(families.size()), gained_(families.size()) {
    for (Id family = 0; family < countOf(families); ++family) {
      for (const Id cell : families[family]) {
        familyOf_[cell] = family;
      }
    }
    for (Id id = 0; id < countOf(cells.derivations); ++id) {
      leaving_[familyOf_[cells.derivations[id].source]].push_back(id);
    }
  }

  std::vector<DerivedValue> run() {
    for (start_ = 0; start_ < countOf(families_); ++start_) {
      steps_ = 0;
      follow(start_, subjectOf(cells_[families_[start_].front()].sort));
    }
    for (Id family = 0; family < countOf(families_); ++family) {
      for (const auto& [test, difficulty] : gained_[family]) {
        cells_[families_[family].front()].addTest(test, difficulty, false);
      }
    }
    return std::move(found_);
  }

private:
  void follow(Id family, const Expr& value) {
    constexpr int mostSteps = 300;
    for (const Id id : leaving_[family]) {
      const Derivation& derivation = cells_.derivations[id];
      const std::int64_t firings = firings_[derivation.rule];
      const std::int64_t uses = llvm::count(path_, id);
      if (uses > 0 && firings == unboundedFirings) {
        refused_.insert(id);
      }
      path_.push_back(id);
      for (const Expr& function : derivation.functions) {
        if (uses >= firings || llvm::any_of(path_, [&](Id each) { return refused_.contains(each); })) {
          break;
        }
        if (++steps_ > mostSteps) {
          refused_.insert(path_.begin(), path_.end());
        } else if (!step(id, function, value)) {
          refused_.insert(id);
        }
      }
      path_.pop_back();
    }
  }

  /// Returns whether the tests of the result are exact.
  bool step(Id id, const Expr& function, const Expr& value) try {
    const Derivation& derivation = cells_.derivations[id];
    const Expr result = simplifyData(replaced(function, subjectOf(cells_[derivation.source].sort), value));
    const Id target = familyOf_[derivation.target];
    DerivedValue derived{start_, target, result, id};
    const bool isCompared = llvm::any_of(families_[target], [&](Id cell) { return cells_[cell].compared; });
    if (isCompared && !findImage(derived)) {
      return false;
    }
    const auto isExact = [&](const Expr& test) {
      return gain(replaced(test, subjectOf(cells_[derivation.target].sort), result));
    };
    if (!llvm::all_of(testsOf(target, isCompared), isExact)) {
      return false;
    }
    found_.push_back(std::move(derived));
    follow(target, result);
    return true;
  } catch (const Error&) {
    return false; // A number or the expression outgrew its limit.
  }

  /// A result that is compared also tells which inputs and constants it can equal.
  std::vector<Expr> testsOf(Id family, bool isCompared) const {
    std::vector<Expr> tests;
    for (const Id id : families_[family]) {
      const DataCells::Entry& cell = cells_[id];
      llvm::append_range(tests, cell.tests);
      if (!isCompared) {
        continue;
      }
      llvm::append_range(tests, cell.typeTests);
      tests.push_back(cell.form);
      for (const Value& constant : cells_.constantsOf(id)) {
        tests.push_back(equal(subjectOf(cell.sort), Expr::constant(constant)));
      }
    }
    return tests;
  }

  bool findImage(DerivedValue& derived) const {
    const bool isWhole = llvm::all_of(families_[start_], [&](Id cell) { return cells_[cell].sort.isWhole(); });
    const std::optional<std::string> pattern = patternOfResults(derived.function, isWhole);
    if (!pattern || path_.size() > 1 || !leaving_[derived.to].empty()) {
      return false;
    }
    const Expr image = matchesRegex(subjectOf(Sort::string()), *pattern);
    derived.image = image;
    const auto isApart = [&](const DerivedValue& other) {
      return other.to != derived.to || (other.from == derived.from && other.function == derived.function) ||
             areDisjoint(image, other.image.value_or(Expr()));
    };
    return dfaOf(image) != nullptr && llvm::all_of(found_, isApart);
  }

  bool gain(const Expr& test) {
    constexpr std::size_t mostTests = 3000;
    const Expr simple = simplifyData(test);
    const std::optional<Difficulty> difficulty = difficultyOf(simple);
    if (!difficulty || gained_[start_].size() > mostTests ||
        llvm::any_of(families_[start_], [&](Id cell) { return *difficulty > cells_[cell].allowed; })) {
      return false;
    }
    gained_[start_].emplace_back(simple, *difficulty);
    return true;
  }

  DataCells& cells_;
  const std::vector<std::vector<Id>>& families_;
  std::set<Id>& refused_;
  std::vector<std::int64_t> firings_;
  std::vector<Id> familyOf_;
  /// For each family, the derivations that read it, and the tests that it gains by them.
  std::vector<std::vector<Id>> leaving_;
  std::vector<std::vector<std::pair<Expr, Difficulty>>> gained_;
  std::vector<DerivedValue> found_;
  Id start_ = 0;
  int steps_ = 0;
  std::vector<Id> path_;
};

} // namespace

std::vector<DerivedValue> followDerivations(const Model& model, DataCells& cells,
                                            const std::vector<std::vector<Id>>& families, std::set<Id>& refused) {
  if (cells.derivations.empty()) {
    return {};
  }
  return DerivationFollower(model, cells, families, refused).run();
}

} // namespace lowerc::passes

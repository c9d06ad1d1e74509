// A test of a stored result is a test of the value that it was computed from: its weakest precondition, after Dijkstra.
// That gives finitely many tests as long as no derivation can feed itself without end.
#include "passes/data/derivations.h"

#include "ir/diagnostics.h"
#include "passes/data/firing_bounds.h"
#include "passes/data/identities.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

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
    for (const Id cell : families_[target]) {
      const auto isExact = [&](const Expr& test) { return gain(replaced(test, subjectOf(cells_[cell].sort), result)); };
      if (cells_[cell].compared || !llvm::all_of(cells_[cell].tests, isExact)) {
        return false;
      }
    }
    found_.push_back({start_, target, result, id});
    follow(target, result);
    return true;
  } catch (const Error&) {
    return false; // A number or the expression outgrew its limit.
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

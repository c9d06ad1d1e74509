#pragma once

#include "frontends/littlejil/analyse/tree.h"

#include <llvm/ADT/EquivalenceClasses.h>

namespace lowerc::jil {

/// Which parameters and channels hold a truth value, an integer or a string. All others are opaque Java objects.
class DataSorts {
public:
  explicit DataSorts(const Tree& tree);

  /// Nothing for what is opaque, and for what nothing in the process ever gives a value.
  std::optional<ir::Sort> of(const Declaration* declaration) const;
  /// Whether it is a parameter whose value nothing in the process gives.
  bool comesFromOutside(const Declaration* declaration) const;

private:
  struct Facts {
    std::vector<ir::Sort> sorts;
    bool isGiven = false;
    /// Whether it gets a value that cannot be read off the file.
    bool isOpaque = false;
  };

  void link(const Site& site);
  void learn(const Site& site);
  void learnFromUse(const Condition& condition, const Step& step);
  void suggest(const Declaration* declaration, const std::optional<ir::Sort>& sort);
  Facts& factsOf(const Declaration* declaration) { return facts_[families_.getOrInsertLeaderValue(declaration)]; }

  /// Declarations between which values are copied.
  llvm::EquivalenceClasses<const Declaration*> families_;
  std::map<const Declaration*, Facts> facts_;
};

/// The parent's parameter or the channel at the far end of one of the site's bindings; null if there is none.
const Declaration* farEndOf(const Site& site, const Binding& binding);

} // namespace lowerc::jil

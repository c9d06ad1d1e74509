// An element of valid input has its own declaration or that of a substitute, and the declared type or a variant. Cases
// that agree in all that is asked are grouped, so that a choice is made only where it shows.
#pragma once

#include "frontends/common/xsd/projection.h"

namespace lowerc::xml {

/// A declaration that the element may have.
struct Declared {
  ir::Expr when;
  const Type* type;
  /// For a part or variable, for whose element others may stand.
  bool hasSubstitutes = false;
};

struct Case {
  const Type* declared;
  const Type* type;
  /// Empty unless it stands for the declared element.
  QName substitute;
};

/// Cases that agree in all that is asked but the text.
struct CaseGroup {
  ir::Expr when;
  std::vector<Case> cases;
  Projection projection;
  /// Of its projection in `ChosenCounts`.
  int number = 0;

  const Case& first() const { return cases.front(); }
};

/// Whether the list is one of `names` whose item no declaration describes.
inline bool isMarker(const QName& name) {
  return !names::isOfNodes(name) || name == names::nil || name == names::type;
}

/// None if all are abstract.
std::vector<Case> casesOf(const Declared& declared, Schemas& schemas);
/// For any list, a marker's too.
Occurs occurrencesIn(const Case& option, const QName& name, Contents& contents);
/// Leaves out the cases whose content cannot be written. If none has an instance, the one group never applies.
std::vector<CaseGroup> groupsOf(const Declared& declared, const Needs& needs, const Question& question,
                                Contents& contents);

} // namespace lowerc::xml

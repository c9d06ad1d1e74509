// What is chosen for one element of valid input: its declaration and type, the numbers of its children, and its text.
#pragma once

#include "frontends/common/xsd/input.h"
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

/// The projections that are added exclude one another, so they share their choices.
class ChosenCounts {
public:
  ChosenCounts(Question question, InputSite site, Choices& choices)
      : question_(std::move(question)), site_(std::move(site)), choices_(choices) {}

  /// Returns its number. All are added before anything is asked.
  int add(const Projection& projection);
  /// `limits` are the least and most of the name in that content model.
  ir::Expr has(int projection, const QName& name, int position, Occurs limits);
  ir::Expr count(int projection, const QName& name, Occurs limits);
  /// A definition that is missing is taken to allow one of each child that is asked for, since the process was written
  /// against it. This is the choice of any other numbers, which are approximate. It is true where nothing is missing.
  ir::Expr isUnusual();

private:
  /// An interval of a shape, and when it is the one that counts.
  struct Interval {
    ir::Expr isActive;
    Occurs occurs;
  };
  struct Added {
    Projection projection;
    std::map<QName, std::vector<Interval>> intervals;
  };

  void unfold(const Shape& shape, const ir::Expr& isActive, Added& added);
  ir::Expr choiceFor(const Shape& shape);
  static bool isApproximate(const Added& added, const QName& name) {
    return added.projection.isVague || added.projection.unsure.contains(name);
  }
  ir::Expr hasOptional(const Added& added, const QName& name, int position);
  ir::Expr number(const Added& added, const QName& name);
  bool goesByNumber(const QName& name) const {
    return question_.names.at(name).isCounted && spans_.contains(name) && spans_.at(name).most > 1;
  }

  Question question_;
  InputSite site_;
  Choices& choices_;
  std::vector<Added> added_;
  /// Of each name, over all projections.
  std::map<QName, Occurs> spans_;
  std::vector<std::pair<Shape, ir::Expr>> alternatives_;
  /// By name, position and whether it is approximate. Position 0 says whether the name's part of a `SomeOf` is taken.
  std::map<std::tuple<QName, int, bool>, ir::Expr> optional_;
  /// By name and whether it is approximate.
  std::map<std::pair<QName, bool>, ir::Expr> numbers_;
  std::map<QName, ir::Expr> beyondCaps_;
  std::optional<ir::Expr> isUnusual_;
};

/// The path of a child, such as `body/item[2]`.
std::string pathOfItem(const InputSite& parent, const QName& name, int position);
/// The reason for approximating what an element holds.
Unknown unknownOpenContent(const InputSite& site);
/// The number, if it is in the interval, and else the least that is.
ir::Expr clamped(const ir::Expr& number, Occurs interval);

/// Cases with the same texts share their choice.
class ChosenTexts {
public:
  /// `wish.mayBeEmpty` says whether the empty text has to stand for a nil element.
  ChosenTexts(TextWish wish, const InputSite& site, Schemas& schemas, Choices& choices)
      : wish_(std::move(wish)), site_(site), schemas_(schemas), choices_(choices) {}

  Lexical of(const CaseGroup& group);

private:
  Lexical of(const Type& type);
  Lexical spaceBetweenElements();

  TextWish wish_;
  const InputSite& site_;
  Schemas& schemas_;
  Choices& choices_;
  std::vector<std::pair<const Type*, Lexical>> texts_;
};

Lexical eitherLexical(const ir::Expr& condition, const Lexical& then, const Lexical& otherwise);

} // namespace lowerc::xml

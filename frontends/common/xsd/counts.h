// Chooses how many children of each name valid input has. Every combination of the choices is valid, so nothing has
// to be assumed of several of them together.
#pragma once

#include "frontends/common/xsd/input.h"
#include "frontends/common/xsd/projection.h"

namespace lowerc::xml {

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
  /// against it. This is the choice of any other numbers, which are guesses. It is true where nothing is missing.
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
  static bool isGuessed(const Added& added, const QName& name);
  ir::Expr hasOptional(const Added& added, const QName& name, int position);
  ir::Expr number(const Added& added, const QName& name);
  bool goesByNumber(const QName& name) const;

  Question question_;
  InputSite site_;
  Choices& choices_;
  std::vector<Added> added_;
  /// Of each name, over all projections.
  std::map<QName, Occurs> spans_;
  std::vector<std::pair<Shape, ir::Expr>> alternatives_;
  /// By name, position and whether it is a guess. At the position 0 is whether the name's part of a `SomeOf` is taken.
  std::map<std::tuple<QName, int, bool>, ir::Expr> optional_;
  /// By name and whether it is a guess.
  std::map<std::pair<QName, bool>, ir::Expr> numbers_;
  std::map<QName, ir::Expr> beyondCaps_;
  std::optional<ir::Expr> isUnusual_;
};

/// The path of a child, such as `body/item[2]`.
std::string pathOfItem(const InputSite& parent, const QName& name, int position);
/// The reason for a guess at what an element holds.
Unknown doubtOfOpenContent(const InputSite& site);
/// The number, if it is in the interval, and else the least that is.
ir::Expr clamped(const ir::Expr& number, Occurs interval);

} // namespace lowerc::xml

// Projects a content model on the few names that are asked about: in which numbers can they occur together?
#pragma once

#include "frontends/common/xsd/content.h"

namespace lowerc::xml {

/// A set of ways to give each name a number. A name that a shape does not mention has the number 0.
struct Shape {
  enum class Kind {
    /// The parts have no name in common. Without parts, nothing occurs.
    AllOf,
    /// Without parts, there is no way at all.
    OneOf,
    /// At least one of the parts, which have no name in common.
    SomeOf,
    Between,
  };

  Kind kind = Kind::AllOf;
  std::vector<Shape> parts;
  QName name;
  Occurs occurs;

  bool isNothing() const { return kind == Kind::AllOf && parts.empty(); }
  bool isImpossible() const { return kind == Kind::OneOf && parts.empty(); }
  bool allowsNothing() const;
  bool operator==(const Shape& other) const = default;
};

struct Question {
  struct OfName {
    /// The numbers from this one on need not be told apart.
    int cap = 1;
    /// They should be all the same, where that is cheap.
    bool isCounted = false;
  };

  std::map<QName, OfName> names;
  /// Whether there are no children but those of the names.
  bool isClosed = false;
};

struct Projection {
  Shape shape;
  /// The names of which the shape allows any number from the cap on, although the content model may not.
  std::set<QName> capped;
  /// The names whose greater numbers depend on definitions that are missing.
  std::set<QName> unsure;
  /// The names combine in too many ways, so the shape has only the least and most of each.
  bool isVague = false;

  bool operator==(const Projection& other) const = default;
};

/// For the elements of exactly the type, with what its wildcards admit.
Projection project(const Type& type, const Question& question, Contents& contents);

/// That a name occurs at least so often, from 1.
using AtLeast = std::function<ir::Expr(const QName&, int)>;
/// That the shape allows the numbers in which the question's names occur.
ir::Expr allows(const Shape& shape, const Question& question, const AtLeast& atLeast);

/// For each name, that there is a first element of it, a second, and so on. There are no more than that.
using Presences = std::map<QName, std::vector<ir::Expr>>;
/// That the content model allows those numbers of declared elements, with any other children.
ir::Expr allows(const Particle& content, const Presences& presences, Contents& contents);

} // namespace lowerc::xml

// A shape describes the Parikh image of a content model, cut down to the asked names. Sequences, choices and most
// repetitions keep their structure, so the shape is no larger than the content model. Where parts share a name, or
// repeat together, the shape lists boxes instead: each gives an interval to every name.
#include "frontends/common/xsd/projection.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

using Box = std::map<QName, Occurs>;
using Boxes = std::set<Box>;
/// Whether the leaf takes an element of the name.
using Takes = std::function<Admission(const Particle&, const QName&)>;

constexpr std::size_t mostBoxes = 2000;

Shape impossibleShape() {
  return {Shape::Kind::OneOf};
}

Shape between(const QName& name, Occurs occurs) {
  return occurs.most == 0 ? Shape() : Shape{Shape::Kind::Between, {}, name, occurs};
}

void addNamesIn(const Shape& shape, std::set<QName>& names) {
  if (shape.kind == Shape::Kind::Between) {
    names.insert(shape.name);
  }
  for (const Shape& part : shape.parts) {
    addNamesIn(part, names);
  }
}

std::set<QName> namesIn(const Shape& shape) {
  std::set<QName> names;
  addNamesIn(shape, names);
  return names;
}

/// Groups the parts that share a name, directly or through others.
std::vector<std::vector<Shape>> clustersOf(std::vector<Shape> parts) {
  std::vector<std::vector<Shape>> clusters;
  std::map<QName, std::size_t> homes;
  for (Shape& part : parts) {
    std::vector<Shape> cluster;
    for (const QName& name : namesIn(part)) {
      if (homes.contains(name)) {
        llvm::append_range(cluster, std::exchange(clusters[homes.at(name)], {}));
      }
    }
    cluster.push_back(std::move(part));
    for (const Shape& member : cluster) {
      for (const QName& name : namesIn(member)) {
        homes[name] = clusters.size();
      }
    }
    clusters.push_back(std::move(cluster));
  }
  std::erase_if(clusters, [](const std::vector<Shape>& cluster) { return cluster.empty(); });
  return clusters;
}

std::vector<Shape> flattened(std::vector<Shape> parts, Shape::Kind kind) {
  std::vector<Shape> flat;
  for (Shape& part : parts) {
    if (part.kind == kind) {
      std::move(part.parts.begin(), part.parts.end(), std::back_inserter(flat));
    } else {
      flat.push_back(std::move(part));
    }
  }
  return flat;
}

Shape grouped(Shape::Kind kind, std::vector<Shape> parts) {
  return parts.size() == 1 ? std::move(parts.front()) : Shape{kind, std::move(parts)};
}

/// Makes `into` cover `other` too, if they are intervals of one name that touch.
bool absorbs(Shape& into, const Shape& other) {
  const bool touches = into.kind == Shape::Kind::Between && other.kind == Shape::Kind::Between &&
                       into.name == other.name && into.occurs.least - 1 <= other.occurs.most &&
                       other.occurs.least - 1 <= into.occurs.most;
  if (touches) {
    into.occurs = {std::min(into.occurs.least, other.occurs.least), std::max(into.occurs.most, other.occurs.most)};
  }
  return touches || into == other;
}

Shape oneOf(std::vector<Shape> options) {
  std::vector<Shape> kept;
  bool hasNothing = false;
  for (Shape& option : flattened(std::move(options), Shape::Kind::OneOf)) {
    if (option.isNothing()) {
      hasNothing = true;
    } else if (llvm::none_of(kept, [&](Shape& known) { return absorbs(known, option); })) {
      kept.push_back(std::move(option));
    }
  }
  if (hasNothing && llvm::none_of(kept, [](const Shape& each) { return each.allowsNothing(); })) {
    if (kept.size() == 1 && kept.front().kind == Shape::Kind::Between && kept.front().occurs.least == 1) {
      kept.front().occurs.least = 0;
    } else {
      kept.emplace_back();
    }
  }
  return grouped(Shape::Kind::OneOf, std::move(kept));
}

class Projector {
public:
  Projector(const Question& question, Contents& contents, Takes takes)
      : question_(question), contents_(contents), takes_(std::move(takes)) {}

  /// `isWildcardFree` says that a wildcard can also take an element that is not asked about.
  Projection run(const Particle& content, const LeafTest& isWildcardFree) {
    isWildcardFree_ = isWildcardFree;
    result_.shape = of(content);
    return result_;
  }

private:
  Shape of(const Particle& particle) {
    if (particle.most == 0) {
      return particle.isBarred() ? impossibleShape() : Shape();
    }
    const bool matters = particle.least > 0 || question_.names.contains(particle.name);
    if (matters && !question_.isClosed && !contents_.canOccur(particle)) {
      return particle.least > 0 ? impossibleShape() : Shape();
    }
    std::vector<Shape> parts = mapToVector(particle.parts, [&](const Particle& part) { return of(part); });
    const Shape once = isLeaf(particle)                          ? ofLeaf(particle)
                       : particle.kind == Particle::Kind::Choice ? oneOf(std::move(parts))
                                                                 : allOf(std::move(parts));
    return repeated(once, {particle.least, particle.most});
  }

  Shape ofLeaf(const Particle& leaf) {
    std::vector<Shape> options;
    const auto offer = [&](const QName& name) {
      const Admission admitted = takes_(leaf, name);
      if (admitted.isUnsure) {
        result_.unsure.insert(name);
      }
      // Only a number that is left open is approximated.
      const bool isOpen = admitted.isUnsure && !question_.isClosed && leaf.kind == Particle::Kind::Any;
      if ((admitted.type != nullptr && contents_.hasInstances(*admitted.type)) || leaf.name == name) {
        options.push_back(between(name, {isOpen ? 0 : 1, 1}));
      }
    };
    if (leaf.kind == Particle::Kind::Any) {
      for (const auto& each : llvm::make_first_range(question_.names)) {
        offer(each);
      }
    } else if (question_.names.contains(leaf.name)) {
      offer(leaf.name);
    }
    if (!question_.isClosed && (leaf.kind == Particle::Kind::Any ? isWildcardFree_(leaf) : options.empty())) {
      options.emplace_back();
    }
    return oneOf(std::move(options));
  }

  Shape allOf(std::vector<Shape> parts) {
    if (llvm::any_of(parts, [](const Shape& part) { return part.isImpossible(); })) {
      return impossibleShape();
    }
    std::vector<Shape> apart;
    for (std::vector<Shape>& cluster : clustersOf(flattened(std::move(parts), Shape::Kind::AllOf))) {
      apart.push_back(cluster.size() == 1 ? std::move(cluster.front()) : listed({Shape::Kind::AllOf, cluster}, {1, 1}));
    }
    return grouped(Shape::Kind::AllOf, flattened(std::move(apart), Shape::Kind::AllOf));
  }

  /// Whether so many rounds give every number of the shape's names that can be told apart.
  bool isAsGoodAsEndless(const Shape& shape, int rounds) const {
    std::int64_t needed = 0;
    for (const QName& name : namesIn(shape)) {
      needed += question_.names.at(name).isCounted ? unbounded : question_.names.at(name).cap;
    }
    return rounds == unbounded || rounds >= needed;
  }

  Shape repeated(const Shape& once, Occurs rounds) {
    if (once.allowsNothing()) {
      rounds.least = 0;
    }
    if (once.isNothing() || once.isImpossible()) {
      return rounds.least == 0 ? Shape() : once;
    }
    if (rounds.most == 1) {
      return rounds.least == 0 ? oneOf({once, Shape()}) : once;
    }
    const auto times = [](int left, int right) { return saturated(std::int64_t{left} * right); };
    const auto eachRepeated = [&](Occurs own) {
      return mapToVector(once.parts, [&](const Shape& part) { return repeated(part, own); });
    };
    if (once.kind == Shape::Kind::Between) {
      const bool hasNoGaps = rounds.least == rounds.most ||
                             times(once.occurs.least, rounds.least + 1) - 1 <= times(once.occurs.most, rounds.least);
      if (hasNoGaps) {
        return between(once.name, {times(once.occurs.least, rounds.least), times(once.occurs.most, rounds.most)});
      }
    } else if (once.kind == Shape::Kind::AllOf) {
      if (once.allowsNothing()) {
        return allOf(eachRepeated(rounds));
      }
    } else if (rounds.least <= 1 && isAsGoodAsEndless(once, rounds.most)) {
      std::vector<Shape> parts = eachRepeated({rounds.least, unbounded});
      if (rounds.least == 0) {
        return allOf(std::move(parts));
      }
      if (clustersOf(parts).size() == parts.size()) {
        return {Shape::Kind::SomeOf, std::move(parts)};
      }
    }
    return listed(once, rounds);
  }

  Box sumOf(Box sum, const Box& other, bool saturates) {
    for (const auto& [name, occurs] : other) {
      Occurs& total = sum[name];
      total = {saturated(std::int64_t{total.least} + occurs.least), saturated(std::int64_t{total.most} + occurs.most)};
      const int cap = question_.names.at(name).cap;
      if (saturates && (total.least > cap || (total.most >= cap && total.most != unbounded))) {
        total = {std::min(total.least, cap), unbounded};
        result_.capped.insert(name);
      }
    }
    return sum;
  }

  Boxes sumsOf(const Boxes& left, const Boxes& right, bool saturates) {
    Boxes sums;
    for (const Box& first : left) {
      for (const Box& second : right) {
        isOverfull_ = isOverfull_ || sums.size() > mostBoxes || ++work_ > mostBoxes * 50;
        if (isOverfull_) {
          return {};
        }
        sums.insert(sumOf(first, second, saturates));
      }
    }
    return sums;
  }

  Boxes boxesOf(const Shape& shape) {
    if (shape.kind == Shape::Kind::Between) {
      return {{{shape.name, shape.occurs}}};
    }
    Boxes boxes = shape.kind == Shape::Kind::OneOf ? Boxes() : Boxes{Box()};
    for (const Shape& part : shape.parts) {
      Boxes own = boxesOf(part);
      if (shape.kind == Shape::Kind::OneOf) {
        boxes.merge(own);
        continue;
      }
      if (shape.kind == Shape::Kind::SomeOf) {
        own.emplace();
      }
      boxes = sumsOf(boxes, own, false);
    }
    if (shape.kind == Shape::Kind::SomeOf) {
      boxes.erase(Box());
    }
    return boxes;
  }

  Boxes boxesOfRounds(const Boxes& once, Occurs rounds) {
    Boxes power = {Box()};
    for (int round = 0; round < rounds.least; ++round) {
      if (std::exchange(power, sumsOf(power, once, rounds.most > 1)) == power) {
        break;
      }
    }
    Boxes all = power;
    for (int round = rounds.least; round < rounds.most && !power.empty(); ++round) {
      power = sumsOf(power, once, true);
      std::erase_if(power, [&](const Box& box) { return !all.insert(box).second; });
    }
    isOverfull_ = isOverfull_ || all.size() > mostBoxes;
    return all;
  }

  Shape listed(const Shape& once, Occurs rounds) {
    isOverfull_ = false;
    work_ = 0;
    const Boxes boxes = boxesOfRounds(boxesOf(once), rounds);
    std::vector<Shape> parts;
    if (isOverfull_) {
      result_.isVague = true;
      for (const QName& name : namesIn(once)) {
        parts.push_back(between(name, {0, unbounded}));
      }
      return grouped(Shape::Kind::AllOf, std::move(parts));
    }
    for (const Box& box : boxes) {
      const auto interval = [](const auto& entry) { return between(entry.first, entry.second); };
      parts.push_back(grouped(Shape::Kind::AllOf, mapToVector(box, interval)));
    }
    return oneOf(std::move(parts));
  }

  const Question& question_;
  Contents& contents_;
  Takes takes_;
  LeafTest isWildcardFree_;
  Projection result_;
  bool isOverfull_ = false;
  std::size_t work_ = 0;
};

Expr noneOccurs(const std::set<QName>& names, const std::set<QName>& exceptions, const AtLeast& atLeast) {
  std::vector<Expr> conditions;
  for (const QName& name : names) {
    if (!exceptions.contains(name)) {
      conditions.push_back(!atLeast(name, 1));
    }
  }
  return allOf(conditions);
}

/// Says nothing of the names that the shape does not mention.
Expr allowsOwnNames(const Shape& shape, const AtLeast& atLeast) {
  if (shape.kind == Shape::Kind::Between) {
    return (shape.occurs.least > 0 ? atLeast(shape.name, shape.occurs.least) : Expr()) &&
           (shape.occurs.most < unbounded ? !atLeast(shape.name, shape.occurs.most + 1) : Expr());
  }
  const std::set<QName> names = namesIn(shape);
  std::vector<Expr> conditions;
  for (const Shape& part : shape.parts) {
    const Expr own = allowsOwnNames(part, atLeast);
    if (shape.kind == Shape::Kind::OneOf) {
      conditions.push_back(own && noneOccurs(names, namesIn(part), atLeast));
    } else {
      conditions.push_back(shape.kind == Shape::Kind::AllOf ? own : own || noneOccurs(namesIn(part), {}, atLeast));
    }
  }
  if (shape.kind == Shape::Kind::SomeOf) {
    conditions.push_back(!noneOccurs(names, {}, atLeast));
  }
  return shape.kind == Shape::Kind::OneOf ? anyOf(conditions) : allOf(conditions);
}

} // namespace

bool Shape::allowsNothing() const {
  const auto allows = [](const Shape& part) { return part.allowsNothing(); };
  if (kind == Kind::Between) {
    return occurs.least == 0;
  }
  return kind == Kind::AllOf ? llvm::all_of(parts, allows) : llvm::any_of(parts, allows);
}

Projection project(const Type& type, const Question& question, Contents& contents) {
  const auto takes = [&](const Particle& leaf, const QName& name) { return contents.admission(type, leaf, name); };
  const auto isFree = [&](const Particle& wildcard) {
    return llvm::any_of(contents.namesIn(type), [&](const QName& name) {
      return !question.names.contains(name) && takes(wildcard, name).type != nullptr;
    });
  };
  // The attributes come first, and are no part of the question.
  Particle elements = contents.of(type);
  elements.parts.erase(elements.parts.begin(), elements.parts.begin() + std::ssize(type.attributes));
  return Projector(question, contents, takes).run(elements, isFree);
}

Expr allows(const Shape& shape, const Question& question, const AtLeast& atLeast) {
  const auto asked = llvm::make_first_range(question.names);
  return noneOccurs({asked.begin(), asked.end()}, namesIn(shape), atLeast) && allowsOwnNames(shape, atLeast);
}

Expr allows(const Particle& content, const Presences& presences, Contents& contents) {
  Question question;
  for (const auto& [name, slots] : presences) {
    question.names[name].cap = static_cast<int>(slots.size()) + 1;
  }
  const Projection projection = Projector(question, contents, [](const Particle&, const QName&) {
                                  return Admission();
                                }).run(content, [](const Particle&) { return true; });
  if (projection.isVague) {
    throw Error(code::limit, {},
                "the elements that the rules mention combine in more than " + std::to_string(mostBoxes) +
                    " ways; lower --bound repeats");
  }
  return allows(projection.shape, question, [&](const QName& name, int count) {
    const std::vector<Expr>& slots = presences.at(name);
    return count <= std::ssize(slots) ? slots[count - 1] : Expr::boolean(false);
  });
}

} // namespace lowerc::xml

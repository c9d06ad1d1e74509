#include "backends/engines/cover/graphs/pattern.h"

#include <bit>

namespace lowerc::backends::graphs {

using namespace ir;

namespace {

/// Backtracking over the nodes in order, after Ullmann.
class Embedder {
public:
  Embedder(const Schema& schema, const Pattern& general, const Pattern& specific)
      : schema_(schema), general_(general), specific_(specific) {}

  std::optional<Embedding> run() {
    for (Id node = 0; node < general_.size(); ++node) {
      Mask candidates = 0;
      for (Id other = 0; other < specific_.size(); ++other) {
        candidates |= general_.classOf(node) == specific_.classOf(other) && fits(node, other) ? nodeBit(other) : 0;
      }
      if (candidates == 0) {
        return std::nullopt;
      }
      candidates_.push_back(candidates);
    }
    return extend(0) ? std::optional(std::move(image_)) : std::nullopt;
  }

private:
  /// What can be told without knowing where the other nodes go.
  bool fits(Id node, Id other) const {
    const std::vector<Attribute>& attributes = schema_.attributes(general_.classOf(node));
    for (std::size_t index = 0; index < attributes.size(); ++index) {
      const Mask allowed = general_.cell(node, index);
      const Mask given = specific_.cell(other, index);
      const Mask compared = attributes[index].isReference() && allowed != nullBit ? nullBit | outsideBit : anything;
      if ((given & ~allowed & compared) != 0) {
        return false;
      }
    }
    return true;
  }

  /// Whether the references of `node` allow what they must of the nodes that are placed.
  bool referencesFit(Id node, Mask used) const {
    const std::vector<Attribute>& attributes = schema_.attributes(general_.classOf(node));
    for (std::size_t index = location + 1; index < attributes.size(); ++index) {
      const Mask allowed = general_.cell(node, index);
      if (!attributes[index].isReference() || allowed == anything) {
        continue;
      }
      const bool mayBeUnplaced = (allowed & outsideBit) != 0 || (allowed >> (image_.size() + 1)) != 0;
      Mask translated = (allowed & nullBit) | (mayBeUnplaced ? ~(used | nullBit) : 0);
      for (Id placed = 0; placed < countOf(image_); ++placed) {
        const bool isTarget = general_.classOf(placed) == attributes[index].target;
        translated |= !isTarget || (allowed & nodeBit(placed)) != 0 ? nodeBit(image_[placed]) : 0;
      }
      if ((specific_.cell(image_[node], index) & ~translated) != 0) {
        return false;
      }
    }
    return true;
  }

  bool extend(Mask used) {
    if (countOf(image_) == general_.size()) {
      return true;
    }
    for (Mask left = candidates_[image_.size()] & ~used; left != 0; left &= left - 1) {
      image_.push_back(std::countr_zero(left) - 1);
      const Mask nowUsed = used | nodeBit(image_.back());
      Id node = countOf(image_);
      while (node > 0 && referencesFit(node - 1, nowUsed)) {
        --node;
      }
      if (node == 0 && extend(nowUsed)) {
        return true;
      }
      image_.pop_back();
    }
    return false;
  }

  const Schema& schema_;
  const Pattern& general_;
  const Pattern& specific_;
  llvm::SmallVector<Mask, 8> candidates_;
  Embedding image_;
};

bool pointsToOneNode(Mask reference) {
  return std::has_single_bit(reference) && reference != nullBit;
}

bool goesOnFor(const std::vector<Mask>& neighbours, Id node, Mask unvisited, int nodes) {
  if (nodes == 0 || std::popcount(unvisited) < nodes) {
    return nodes == 0;
  }
  for (Mask left = neighbours[node] & unvisited; left != 0; left &= left - 1) {
    const Id next = std::countr_zero(left) - 1;
    if (goesOnFor(neighbours, next, unvisited & ~nodeBit(next), nodes - 1)) {
      return true;
    }
  }
  return false;
}

} // namespace

Mask Pattern::nodesOf(Id owner) const {
  Mask nodes = 0;
  for (Id node = 0; node < size(); ++node) {
    nodes |= nodes_[node].owner == owner ? nodeBit(node) : 0;
  }
  return nodes;
}

Id Pattern::add(const Schema& schema, Id owner) {
  nodes_.push_back({owner, static_cast<std::uint32_t>(cells_.size())});
  for (const Attribute& attribute : schema.attributes(owner)) {
    cells_.push_back(attribute.open);
  }
  return size() - 1;
}

Pattern Pattern::without(const Schema& schema, Mask nodes) const {
  Pattern rest;
  llvm::SmallVector<Id, 8> kept;
  for (Id node = 0; node < size(); ++node) {
    if ((nodes & nodeBit(node)) == 0) {
      kept.push_back(node);
      rest.add(schema, classOf(node));
    }
  }
  for (Id node = 0; node < rest.size(); ++node) {
    const std::vector<Attribute>& attributes = schema.attributes(rest.classOf(node));
    for (std::size_t index = 0; index < attributes.size(); ++index) {
      const Mask mask = rest.cell(node, index) = cell(kept[node], index);
      if (attributes[index].isReference() && mask != anything) {
        Mask moved = (mask & nullBit) | ((mask & (nodes | outsideBit)) != 0 ? outsideBit : 0);
        for (Id target = 0; target < rest.size(); ++target) {
          moved |= (mask & nodeBit(kept[target])) != 0 ? nodeBit(target) : 0;
        }
        rest.cell(node, index) = canonicalReference(moved, rest.nodesOf(attributes[index].target));
      }
    }
  }
  return rest;
}

std::optional<Embedding> embed(const Schema& schema, const Pattern& general, const Pattern& specific) {
  return general.size() <= specific.size() ? Embedder(schema, general, specific).run() : std::nullopt;
}

std::optional<Pattern> patternOf(const Schema& schema, const State& state) {
  if (countOf(state.objects) > mostNodes) {
    return std::nullopt;
  }
  Pattern whole;
  for (const auto& [id, object] : state.objects) {
    const Id node = whole.add(schema, object.owner);
    const std::vector<Attribute>& attributes = schema.attributes(object.owner);
    whole.cell(node, identity) =
        attributes[identity].maskOf(ObjectRef{id < countOf(schema.model().objects) ? id : none});
    whole.cell(node, location) = bit(object.location);
    for (const auto& [field, value] : object.fields) {
      const std::size_t index = schema.positionOf(field);
      const bool isObject = value.isRef() && value.object() != none;
      whole.cell(node, index) =
          isObject ? nodeBit(static_cast<Id>(std::distance(state.objects.begin(), state.objects.find(value.object()))))
          : value.isRef() ? nullBit
                          : attributes[index].maskOf(value);
    }
  }
  return whole;
}

bool hasLongerPath(const Schema& schema, const Pattern& pattern, int most, bool certainOnly) {
  if (pattern.size() <= most) {
    return false;
  }
  Mask made = 0;
  std::vector<Mask> neighbours(pattern.size());
  for (Id node = 0; node < pattern.size(); ++node) {
    const Kind& kind = schema.kind(pattern.classOf(node));
    made |= (pattern.cell(node, identity) & kind.madeBit) != 0 ? nodeBit(node) : 0;
    for (std::size_t index = 0; index < kind.attributes.size(); ++index) {
      const Mask mask = pattern.cell(node, index);
      const bool links = kind.attributes[index].isReference() && (!certainOnly || pointsToOneNode(mask));
      const Mask singledOut = (mask & outsideBit) != 0 ? ~mask : mask;
      for (Id other = 0; links && other < pattern.size(); ++other) {
        if ((singledOut & nodeBit(other)) != 0) {
          neighbours[node] |= nodeBit(other);
          neighbours[other] |= nodeBit(node);
        }
      }
    }
  }
  for (Id node = 0; node < pattern.size(); ++node) {
    if ((made & nodeBit(node)) != 0 && goesOnFor(neighbours, node, made & ~nodeBit(node), most)) {
      return true;
    }
  }
  return false;
}

Pattern withCertainLinks(const Schema& schema, Pattern pattern) {
  for (Id node = 0; node < pattern.size(); ++node) {
    const std::vector<Attribute>& attributes = schema.attributes(pattern.classOf(node));
    for (std::size_t index = 0; index < attributes.size(); ++index) {
      if (Mask& mask = pattern.cell(node, index); attributes[index].isReference() && !std::has_single_bit(mask)) {
        mask |= ~nullBit;
      }
    }
  }
  return pattern;
}

} // namespace lowerc::backends::graphs

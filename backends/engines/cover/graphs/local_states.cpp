// A forward over-approximation that looks at one object at a time, like a thread-modular analysis. It starts from
// nothing, and admits a value at a location once the start has it, or a step gives it from what is admitted already.
#include "backends/engines/cover/graphs/local_states.h"

#include "backends/common/budget.h"
#include "ir/core/ranges.h"

#include <bit>

namespace lowerc::backends::graphs {

using namespace ir;

namespace {

struct Candidate {
  Mask* admitted;
  Mask value;
  std::vector<Predecessor> causes;
};

std::vector<Mask> valuesApart(const Attribute& attribute) {
  if (attribute.isReference()) {
    return {nullBit, ~nullBit};
  }
  return mapToVector(idsOf(attribute.values), bit);
}

} // namespace

LocalStates::LocalStates(const Preimages& preimages)
    : schema_(preimages.schema()), possible_(schema_.model().classes.size()) {
  std::vector<Candidate> waiting;
  for (Id owner = 0; owner < countOf(possible_); ++owner) {
    const std::vector<Attribute>& attributes = schema_.attributes(owner);
    possible_[owner].assign(attributes[location].values.size(), std::vector<Mask>(attributes.size()));
    for (std::size_t place = 0; place < possible_[owner].size(); ++place) {
      for (std::size_t index = 0; index < attributes.size(); ++index) {
        checkBudget(preimages.resources());
        for (const Mask value : index == location ? std::vector{bit(place)} : valuesApart(attributes[index])) {
          const Pattern pattern = single(owner, place, index, value);
          if (Mask& admitted = possible_[owner][place][index]; preimages.startIn(pattern)) {
            admitted |= value;
          } else {
            waiting.push_back({&admitted, value, preimages.of(pattern)});
          }
        }
      }
    }
  }
  const auto admit = [&](const Candidate& candidate) {
    const bool hasCause =
        llvm::any_of(candidate.causes, [&](const Predecessor& cause) { return tighten(cause.pattern).has_value(); });
    *candidate.admitted |= hasCause ? candidate.value : 0;
    return hasCause;
  };
  while (std::erase_if(waiting, admit) > 0) {
    checkBudget(preimages.resources());
  }
}

Pattern LocalStates::single(Id owner, std::size_t place, std::size_t attribute, Mask values) const {
  Pattern pattern;
  pattern.add(schema_, owner);
  pattern.cell(0, location) = bit(place);
  pattern.cell(0, attribute) &= values;
  return pattern;
}

bool LocalStates::tightenNode(Pattern& pattern, Id node) const {
  const std::vector<std::vector<Mask>>& byPlace = possible_[pattern.classOf(node)];
  llvm::SmallVector<Mask, 16> anywhere(byPlace.front().size());
  for (Mask left = pattern.cell(node, location); left != 0; left &= left - 1) {
    const std::vector<Mask>& there = byPlace[std::countr_zero(left)];
    if (!pattern.overlaps(node, there)) {
      continue;
    }
    for (std::size_t index = 0; index < there.size(); ++index) {
      anywhere[index] |= there[index];
    }
  }
  for (std::size_t index = 0; index < anywhere.size(); ++index) {
    pattern.cell(node, index) &= anywhere[index];
  }
  return anywhere[location] != 0;
}

/// No two nodes are one static object, and where all objects of a class are nodes, nothing points outside.
bool LocalStates::tightenIdentities(Pattern& pattern) const {
  for (Id node = 0; node < pattern.size(); ++node) {
    const Kind& kind = schema_.kind(pattern.classOf(node));
    const Mask own = pattern.cell(node, identity);
    int rivals = 0;
    for (Id other = 0; (own & kind.madeBit) == 0 && other < pattern.size(); ++other) {
      if (Mask& theirs = pattern.cell(other, identity);
          other != node && pattern.classOf(other) == pattern.classOf(node)) {
        rivals += (theirs & ~own) == 0 ? 1 : 0;
        theirs &= std::has_single_bit(own) ? ~own : anything;
      }
    }
    if (rivals >= std::popcount(own)) {
      return false;
    }
    for (std::size_t index = 0; index < kind.attributes.size(); ++index) {
      const Id target = kind.attributes[index].target;
      const bool hasAll =
          target != none && schema_.kind(target).madeBit == 0 &&
          std::popcount(pattern.nodesOf(target)) == countOf(schema_.attributes(target)[identity].values);
      pattern.cell(node, index) &= hasAll ? pattern.nodesOf(target) | nullBit : anything;
      if (pattern.cell(node, index) == 0) {
        return false;
      }
    }
  }
  return true;
}

std::optional<Pattern> LocalStates::tighten(Pattern pattern) const {
  for (Id node = 0; node < pattern.size(); ++node) {
    if (!tightenNode(pattern, node)) {
      return std::nullopt;
    }
  }
  return tightenIdentities(pattern) ? std::optional(std::move(pattern)) : std::nullopt;
}

std::vector<Pattern> LocalStates::exclusions() const {
  std::vector<Pattern> patterns;
  for (Id owner = 0; owner < countOf(possible_); ++owner) {
    const std::vector<Attribute>& attributes = schema_.attributes(owner);
    for (std::size_t index = 0; index < attributes.size(); ++index) {
      std::map<Mask, Mask> placesByExcluded;
      for (std::size_t place = 0; place < possible_[owner].size(); ++place) {
        const std::vector<Mask>& there = possible_[owner][place];
        const bool isReached = !llvm::is_contained(there, 0);
        if (index == location ? !isReached : isReached) {
          placesByExcluded[index == location ? anything : attributes[index].open & ~there[index]] |= bit(place);
        }
      }
      placesByExcluded.erase(0);
      for (const auto& [excluded, places] : placesByExcluded) {
        patterns.push_back(single(owner, 0, index, excluded));
        patterns.back().cell(0, location) = places;
      }
    }
  }
  return patterns;
}

} // namespace lowerc::backends::graphs

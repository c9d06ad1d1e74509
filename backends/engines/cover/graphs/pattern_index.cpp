// Feature-vector indexing, after Schulz. A pattern has every trait of one that embeds in it: so many nodes of a class,
// or a node that excludes a value. Each pattern is filed under one of its traits, so a query looks only under its own.
#include "backends/engines/cover/graphs/pattern_index.h"

#include <bit>

namespace lowerc::backends::graphs {

using namespace ir;

namespace {

constexpr std::size_t countsTold = 4;

/// Those of a reference are that it is not null, and that it is not outside.
std::size_t traitsOf(const Attribute& attribute) {
  return attribute.isReference() ? 2 : attribute.values.size();
}

} // namespace

PatternIndex::PatternIndex(const Schema& schema) : schema_(schema) {
  std::size_t next = 1;
  for (Id owner = 0; owner < countOf(schema.model().classes); ++owner) {
    firstBits_.push_back(std::exchange(next, next + countsTold));
    for (const Attribute& attribute : schema.attributes(owner)) {
      next += traitsOf(attribute);
    }
  }
}

PatternIndex::Signature PatternIndex::signatureOf(const Pattern& pattern) const {
  Signature signature(1);
  for (Id node = 0; node < pattern.size(); ++node) {
    const Id owner = pattern.classOf(node);
    const std::size_t earlier = std::popcount(pattern.nodesOf(owner) & (nodeBit(node) - 1));
    signature.set((firstBits_[owner] + std::min(earlier, countsTold - 1)) % width);
    std::size_t first = firstBits_[owner] + countsTold;
    const std::vector<Attribute>& attributes = schema_.attributes(owner);
    for (std::size_t index = 0; index < attributes.size(); ++index) {
      const Mask excluded = attributes[index].open & ~pattern.cell(node, index);
      const Mask traits =
          attributes[index].isReference() ? (excluded & nullBit) | ((excluded & outsideBit) != 0 ? 2 : 0) : excluded;
      for (Mask left = traits; left != 0; left &= left - 1) {
        signature.set((first + std::countr_zero(left)) % width);
      }
      first += traitsOf(attributes[index]);
    }
  }
  return signature;
}

void PatternIndex::add(Id id, const Pattern& pattern) {
  const Signature signature = signatureOf(pattern);
  std::size_t emptiest = 0;
  for (std::size_t trait = 1; trait < width; ++trait) {
    if (signature[trait] && (emptiest == 0 || buckets_[trait].size() < buckets_[emptiest].size())) {
      emptiest = trait;
    }
  }
  buckets_[emptiest].push_back({signature, id});
  bucketOf_.resize(std::max<std::size_t>(bucketOf_.size(), id + 1));
  bucketOf_[id] = emptiest;
}

void PatternIndex::remove(Id id) {
  std::erase_if(buckets_[bucketOf_[id]], [&](const Member& member) { return member.id == id; });
}

Id PatternIndex::find(const Pattern& specific, llvm::function_ref<bool(Id)> accept) const {
  const Signature lacking = ~signatureOf(specific);
  for (std::size_t trait = 0; trait < width; ++trait) {
    if (lacking[trait]) {
      continue;
    }
    for (const Member& member : buckets_[trait]) {
      if ((member.signature & lacking).none() && accept(member.id)) {
        return member.id;
      }
    }
  }
  return none;
}

} // namespace lowerc::backends::graphs

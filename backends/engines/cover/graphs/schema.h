// What a pattern can say about the objects of each class.
#pragma once

#include "ir/core/model.h"

#include <cstdint>

namespace lowerc::backends::graphs {

/// A set of the values of an attribute or, for a reference, of what it may point to.
using Mask = std::uint64_t;

inline constexpr Mask anything = ~Mask(0);
inline constexpr Mask nullBit = 1;
/// An object that is no node of the pattern.
inline constexpr Mask outsideBit = Mask(1) << 63U;
inline constexpr ir::Id mostNodes = 62;

inline Mask bit(std::size_t index) {
  return Mask(1) << index;
}
/// `none` gives the bit of null.
inline Mask nodeBit(ir::Id node) {
  return bit(node + 1);
}

struct Attribute {
  /// `none` for the identity and the location.
  ir::Id field = ir::none;
  /// The class that a reference points into; `none` for anything else.
  ir::Id target = ir::none;
  std::vector<ir::Value> values;
  /// The mask that says nothing.
  Mask open = anything;

  bool isReference() const { return target != ir::none; }
  Mask maskOf(const ir::Value& value) const;
};

/// Which static object a node is, or null for one that a rule has made.
inline constexpr std::size_t identity = 0;
inline constexpr std::size_t location = 1;

struct Kind {
  /// The identity, the location, and then the fields.
  std::vector<Attribute> attributes;
  /// The bit of the identity for objects that are made; 0 if none ever is.
  Mask madeBit = 0;
  bool isDeleted = false;
};

class Schema {
public:
  /// Throws an `ir::Error` for a model whose objects it cannot describe.
  explicit Schema(const ir::Model& model);

  const ir::Model& model() const { return model_; }
  const Kind& kind(ir::Id owner) const { return kinds_[owner]; }
  const std::vector<Attribute>& attributes(ir::Id owner) const { return kinds_[owner].attributes; }
  /// Its position among the attributes of its class.
  std::size_t positionOf(ir::Id field) const { return positions_[field]; }
  /// The same limits hold for a parameter.
  Attribute attributeFor(const ir::Sort& sort, const std::string& name, const ir::Place& place) const;

private:
  const ir::Model& model_;
  std::vector<Kind> kinds_;
  std::vector<std::size_t> positions_;
};

} // namespace lowerc::backends::graphs

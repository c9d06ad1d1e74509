// Algorithms on whole ranges that neither LLVM 14 nor the C++20 library has.
#pragma once

#include <llvm/ADT/STLExtras.h>

#include <functional>
#include <vector>

namespace lowerc::ir {

/// What `map` makes of each item. It is called once for each, in order.
template <class Range, class Map>
auto mapToVector(Range&& range, const Map& map) {
  std::vector<std::decay_t<std::invoke_result_t<const Map&, decltype(*std::begin(range))>>> mapped;
  mapped.reserve(std::distance(std::begin(range), std::end(range)));
  for (auto&& item : range) {
    mapped.push_back(std::invoke(map, item));
  }
  return mapped;
}

template <class Item, class Test>
std::vector<Item> filterToVector(const std::vector<Item>& items, const Test& test) {
  std::vector<Item> kept;
  llvm::copy_if(items, std::back_inserter(kept), test);
  return kept;
}

/// The first item that passes the test.
template <class Range, class Test>
auto* findOrNull(Range& range, const Test& test) {
  const auto found = llvm::find_if(range, test);
  return found != std::end(range) ? &*found : nullptr;
}

/// For a short list that is a set, in the order of arrival.
template <class Item>
void addOnce(std::vector<Item>& list, const std::type_identity_t<Item>& item) {
  if (!llvm::is_contained(list, item)) {
    list.push_back(item);
  }
}

/// The value of the key, if the map has one.
template <class Map, class Key>
auto* lookupOrNull(Map& map, const Key& key) {
  const auto found = map.find(key);
  return found != map.end() ? &found->second : nullptr;
}

template <class Map, class Key>
typename Map::mapped_type lookupOr(const Map& map, const Key& key, const typename Map::mapped_type& otherwise) {
  const auto* found = lookupOrNull(map, key);
  return found != nullptr ? *found : otherwise;
}

template <class Map>
std::vector<typename Map::key_type> keysOf(const Map& map) {
  return mapToVector(map, [](const auto& entry) { return entry.first; });
}

/// The value of the key, which `make` gives the first time that it is asked for.
template <class Map, class Make>
typename Map::mapped_type& getOrCreate(Map& map, const typename Map::key_type& key, const Make& make) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : map.insert_or_assign(key, make()).first->second;
}

} // namespace lowerc::ir

#pragma once

#include <llvm/ADT/STLExtras.h>

#include <vector>

namespace lowerc::ir {

/// For a short list that is a set, in the order of arrival.
template <class Item>
void addOnce(std::vector<Item>& list, const std::type_identity_t<Item>& item) {
  if (!llvm::is_contained(list, item)) {
    list.push_back(item);
  }
}

} // namespace lowerc::ir

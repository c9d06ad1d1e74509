#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace lowerc::conversation {

struct Options {
  std::vector<std::string> searchFolders;
  /// How often an element that rules mention may be repeated, or nested in itself.
  int repeats = 3;
  /// The most arguments that property files give each event.
  std::map<std::string, std::size_t> eventArities;
  /// The names of data in property files, such as `Order.item[2]/@id`.
  std::vector<std::string> namedData;
};

} // namespace lowerc::conversation

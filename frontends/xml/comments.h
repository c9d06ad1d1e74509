#pragma once

#include "ir/source.h"

#include <string>
#include <vector>

namespace lowerc::xml {

/// A comment, and the element that it speaks of: the one that has begun on its line, or else the next, or else the one
/// around it.
struct Comment {
  std::string text;
  ir::Place place;
  /// The offsets in the file between which that element lies.
  std::size_t from = 0;
  std::size_t to = 0;
  bool isAboutRoot = false;
};

/// None for a file that is not XML.
std::vector<Comment> commentsIn(const ir::Source& source);

} // namespace lowerc::xml

#pragma once

#include "ir/core/source.h"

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

/// A comment of the form `WORD name, name: reason`.
struct Directive {
  /// Empty if the comment lacks the names or the reason.
  std::vector<std::string> names;
  std::string reason;
  Comment comment;
};

/// The comments that begin with `word`, whose names end at `separator`. None for a file that is not XML.
std::vector<Directive> directivesIn(const ir::Source& source, const std::string& word, const std::string& separator);

} // namespace lowerc::xml

#pragma once

#include "frontends/bpel/data/transaction.h"

namespace lowerc::bpel {

/// What a location path selects, as far as it could be followed.
struct Selection {
  /// The first match or, if not `exact`, the last piece that all matches lie within. Null if even that is not known.
  Piece* piece = nullptr;
  bool exact = false;
  /// The last step is `text()`.
  bool isText = false;
  /// The last step names elements without a position, so there may be more matches.
  bool mayRepeat = false;

  /// The match at `position`, given that this may repeat.
  Piece& match(Pieces& pieces, int position) const;
  /// Whether there can be a second match.
  bool isAmbiguous(Pieces& pieces) const { return mayRepeat && match(pieces, 2).mayExist; }
};

inline constexpr int highestPosition = 32;

std::string describeMissing(const Piece& piece);

/// Follows steps down by name, position, attribute and `text()`. `fromRoot` means that the first step names `start`.
Selection follow(Pieces& pieces, Selection start, const std::vector<xml::XPathStep>& steps, bool fromRoot);

} // namespace lowerc::bpel

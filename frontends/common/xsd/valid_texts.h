// Chooses a text that is valid for a simple type.
#pragma once

#include "frontends/common/xsd/input.h"

namespace lowerc::xml {

struct TextWish {
  Use use = Use::Copy;
  /// As in `Needs`.
  bool keepsString = false;
  bool avoidsDefault = false;
  /// Whether the empty text is wanted too, as for an element that has a default.
  bool mayBeEmpty = false;
  /// When the text is there, which it cannot be if the type has no values.
  ir::Expr present;
};

/// What may stand between the children of an element that has no text.
const SimpleType& whiteSpaceType();

Lexical chooseValidText(const SimpleType& type, const TextWish& wish, const InputSite& site, Choices& choices);

} // namespace lowerc::xml

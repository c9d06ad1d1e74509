// Chooses the text that stands directly in an element or attribute of valid input, whichever case it is.
#pragma once

#include "frontends/common/xsd/input_cases.h"
#include "frontends/common/xsd/valid_texts.h"

namespace lowerc::xml {

/// Cases with the same texts share their choice.
class ChosenTexts {
public:
  /// `wish.mayBeEmpty` says whether the empty text has to stand for a nil element.
  ChosenTexts(TextWish wish, const InputSite& site, Schemas& schemas, Choices& choices)
      : wish_(std::move(wish)), site_(site), schemas_(schemas), choices_(choices) {}

  Lexical of(const CaseGroup& group);

private:
  Lexical of(const Type& type);
  Lexical spaceBetweenElements();

  TextWish wish_;
  const InputSite& site_;
  Schemas& schemas_;
  Choices& choices_;
  std::vector<std::pair<const Type*, Lexical>> texts_;
};

Lexical eitherLexical(const ir::Expr& condition, const Lexical& then, const Lexical& otherwise);

} // namespace lowerc::xml

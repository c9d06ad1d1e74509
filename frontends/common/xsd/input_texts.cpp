// Chooses the text that stands directly in an element or attribute of valid input, whichever case it is.
#include "frontends/common/trees/texts.h"
#include "frontends/common/xsd/facets.h"
#include "frontends/common/xsd/input_choices.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

/// Whether all the texts of the second type are texts of the first.
bool hasTextsOf(const Type& wide, const Type& narrow) {
  if (wide.isUnknown != narrow.isUnknown || (narrow.valueIfEmpty && !wide.valueIfEmpty)) {
    return false;
  }
  if (wide.text) {
    return narrow.text && (&wide == &narrow || isNarrower(*narrow.text, *wide.text));
  }
  return wide.mixed || wide.opaque ||
         (!narrow.text && !narrow.mixed && !narrow.opaque && (wide.hasElements() || !narrow.hasElements()));
}

} // namespace

Lexical ChosenTexts::spaceBetweenElements() {
  if (wish_.use != Use::Spelling) {
    const Expr hasSpace = choices_.choose(site_.path + " has white space", Sort::boolean());
    return {ifThenElse(hasSpace, Expr::string(" "), Expr::string("")), &whiteSpaceType()};
  }
  const Expr text = choices_.choose(site_.path, Sort::string());
  choices_.assume(isWhiteSpace(text));
  return {text, &whiteSpaceType()};
}

Lexical ChosenTexts::of(const Type& type) {
  for (const auto& [known, text] : texts_) {
    if (known->nillable == type.nillable && hasTextsOf(*known, type) && hasTextsOf(type, *known)) {
      return text;
    }
  }
  Lexical text{Expr::string(""), &whiteSpaceType()};
  if (type.text || type.mixed || type.opaque) {
    TextWish wish = wish_;
    wish.mayBeEmpty = type.valueIfEmpty || (type.nillable && wish_.mayBeEmpty);
    const SimpleType& open = type.isUnknown ? unknownTextType() : schemas_.builtInText("string");
    text = chooseValidText(type.text ? *type.text : open, wish, site_, choices_);
  } else if (type.hasElements()) {
    text = spaceBetweenElements();
  }
  return texts_.emplace_back(&type, text).second;
}

Lexical ChosenTexts::of(const CaseGroup& group) {
  std::vector<const Type*> widest;
  for (const Case& option : group.cases) {
    if (llvm::none_of(widest, [&](const Type* known) { return hasTextsOf(*known, *option.type); })) {
      std::erase_if(widest, [&](const Type* known) { return hasTextsOf(*option.type, *known); });
      widest.push_back(option.type);
    }
  }
  const Expr choice =
      widest.size() > 1 ? choices_.choose(site_.path + " type", Sort::range(1, std::ssize(widest))) : Expr();
  Lexical text = of(*widest.front());
  for (int index = 1; index < std::ssize(widest); ++index) {
    text = eitherLexical(equal(choice, Expr::number(index + 1)), of(*widest[index]), text);
  }
  return text;
}

Lexical eitherLexical(const Expr& condition, const Lexical& then, const Lexical& otherwise) {
  const bool areTyped = then.type != nullptr && otherwise.type != nullptr;
  const SimpleType* type = !areTyped                                 ? nullptr
                           : isNarrower(*otherwise.type, *then.type) ? then.type
                           : isNarrower(*then.type, *otherwise.type) ? otherwise.type
                                                                     : nullptr;
  return {eitherText(condition, then.value, otherwise.value), type, then.mayRound || otherwise.mayRound};
}

} // namespace lowerc::xml

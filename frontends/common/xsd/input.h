// What a partner may send: any element or text that is valid for a type.
#pragma once

#include "frontends/common/trees/tree.h"

namespace lowerc::xml {

/// Where the input stands, for the names of its choices and the reasons of its approximations.
struct InputSite {
  /// Its path from the message part on, such as `body/item[2]`.
  std::string path;
  /// What stands before the path in a property, such as `customer.sent.order.`.
  std::string qualifier;
  ir::Place place;
  /// If it lies in a type that nothing defines, which has been warned of already: what is missing.
  ir::Approximation whyUndefined;
  /// The local name of the element at which the path begins, if it has one.
  std::string rootElement;
};

/// The tree is for copying: `expect` is called once, before `text` and `list`, on it and on each of its items. It gives
/// the same answer each time that it is asked. `element` is empty for a part or variable that is declared by its type.
/// Once everything has been asked, `finish` adds the conditions that tie the answers together, such as `xsd:unique`.
class ValidInput : public Tree {
public:
  virtual void finish() = 0;
};

std::shared_ptr<ValidInput> validInput(const Type& type, const QName& element, const InputSite& site, Schemas& schemas,
                                       Choices& choices);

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

#include "frontends/bpel/lower/data/text_copies.h"

#include "frontends/common/trees/texts.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

/// Whether it is `xsd:string` or derived from that.
bool isStringType(const xml::Type& type) {
  static const std::set<std::string> names = {"string", "normalizedString", "token", "language", "Name",
                                              "NCName", "NMTOKEN",          "ID",    "IDREF",    "ENTITY"};
  return !type.text || names.contains(type.text->builtIn);
}

} // namespace

TextCopy::TextCopy(Transaction& transaction, const Piece* simple, bool isTextNode, std::string name, Expr happens,
                   Place place)
    : transaction_(transaction), name_(std::move(name)), happens_(std::move(happens)), place_(std::move(place)) {
  // An element or attribute can be left empty, and so can a variable or part that is a string.
  needsCharacters_ = simple != nullptr ? !isStringType(*simple->declared) : isTextNode;
  const std::optional<xml::SimpleType> type = simple != nullptr ? simple->declared->text : std::nullopt;
  isInDoubt_ = type && type->builtIn.empty() && !type->isList;
}

void TextCopy::checkNotNil(xml::Tree& source, const std::string& name, const Expr& isTaken) {
  const xml::ListPtr nil = source.list(xml::names::nil);
  if (nil->most() > 0) {
    const Expr isNil = nil->has(1) && xml::spellsTrue(nil->item(1)->text(xml::Use::Truth).value);
    transaction_.failIf(happens_ && isTaken && isNil, "selectionFailure", name + " is nil, so it has no text to copy",
                        place_);
  }
}

void TextCopy::checkNotEmpty(xml::Tree& text, const Expr& isTaken) {
  if (!needsCharacters_) {
    return;
  }
  Expr fails = happens_ && isTaken && xml::isEmptyText(text.text(xml::Use::Emptiness).value);
  if (isInDoubt_ && !fails.isFalse()) {
    fails = fails && transaction_.guess(Sort::boolean(),
                                        {"whether " + inQuotes(name_) + " is a string is taken as unknown", place_});
  }
  transaction_.failIf(fails, "mismatchedAssignmentFailure", "the empty string cannot be the text of " + name_, place_);
}

} // namespace lowerc::bpel

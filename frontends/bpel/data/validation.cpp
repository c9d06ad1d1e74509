#include "frontends/bpel/data/validation.h"

#include "frontends/bpel/data/schema_input.h"

namespace lowerc::bpel {

using namespace ir;
using Base = xml::SimpleType::Base;

namespace {

Expr isValidText(const Expr& text, const xml::SimpleType& type) {
  if (type.base == Base::Boolean) {
    return isValid(asString(text), {.enumeration = {"true", "false", "1", "0"}});
  }
  const bool isOwnSort = type.base == Base::Integer ? text.sort().isWhole() : type.base == Base::Decimal && text.sort().isNumeric();
  return isValid(isOwnSort ? text : asString(text), type);
}

} // namespace

void validate(Store& variable, Transaction& transaction, const Place& place) {
  for (Piece* part : variable.parts()) {
    const xml::Type& type = *part->declared;
    const bool isPlain = type.text && !type.nillable && type.attributes.empty() && !part->mayBeComplex();
    Expr holds = isPlain ? isValidText(transaction.testedText(*part, place), *type.text) : Expr();
    if (!isPlain || !type.text->unchecked.empty()) {
      holds = holds && transaction.unknown(Sort::boolean(), place,
                                           "whether " + inQuotes(part->name) + " is valid is taken as unknown");
    }
    transaction.noteRead(*part);
    transaction.failIf(transaction.isInitialised(*part) && !holds, "invalidVariables",
                       part->name + " does not keep to its type", place);
  }
}

} // namespace lowerc::bpel

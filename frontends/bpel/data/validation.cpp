#include "frontends/bpel/data/validation.h"

#include "frontends/bpel/data/spellings.h"

namespace lowerc::bpel {

using namespace ir;

void validate(Store& variable, Transaction& transaction, const Place& place) {
  for (Piece* part : variable.parts()) {
    const xml::Type& type = *part->declared;
    const bool isPlain = type.text && !type.nillable && type.attributes.empty() && !part->mayBeComplex();
    Expr holds;
    Expr isUnchecked;
    if (isPlain) {
      const Expr text = transaction.testedText(*part, place);
      const bool isRestricted = !type.text->bounds.empty() || !type.text->enumeration.empty();
      holds = spellsValueOf(text, *type.text);
      isUnchecked = Expr::boolean(!type.text->unchecked.empty()) ||
                    (Expr::boolean(isRestricted) && hasFloatForm(text, *type.text));
    }
    if (!isUnchecked.isFalse()) {
      const std::string why = "whether " + inQuotes(part->name) + " is valid is taken as unknown";
      holds = holds && (!isUnchecked || transaction.unknown(Sort::boolean(), place, why));
    }
    transaction.noteRead(*part);
    transaction.failIf(transaction.isInitialised(*part) && !holds, "invalidVariables",
                       part->name + " does not keep to its type", place);
  }
}

} // namespace lowerc::bpel

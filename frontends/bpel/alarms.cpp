#include "frontends/bpel/alarms.h"

#include "frontends/bpel/expressions.h"

#include <llvm/Support/Regex.h>

namespace lowerc::bpel {

using namespace ir;

namespace {

bool isDuration(const std::string& text) {
  const llvm::Regex form("^-?P([0-9]+Y)?([0-9]+M)?([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+(\\.[0-9]+)?S)?)?$");
  return form.match(text) && !text.ends_with('P') && !text.ends_with('T');
}

bool isDeadline(const std::string& text) {
  const llvm::Regex form("^-?[0-9]{4,}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"
                         "(T([01][0-9]|2[0-4]):[0-5][0-9]:[0-5][0-9](\\.[0-9]+)?)?(Z|[+-][0-9]{2}:[0-9]{2})?$");
  return form.match(text);
}

} // namespace

void evaluateAlarm(const Branch& alarm, Transaction& transaction, const Variables& variables) {
  if (!alarm.condition) {
    return;
  }
  const Place& place = alarm.condition->tree.place;
  const std::string expected = alarm.waitsUntil ? "deadline" : "duration";
  const Expr text = asString(Evaluator(transaction, variables, *alarm.condition).text());
  Expr invalid;
  if (text.isConstant()) {
    const std::string written = xml::trimmed(text.value().string());
    invalid = Expr::boolean(alarm.waitsUntil ? !isDeadline(written) : !isDuration(written));
  } else {
    invalid =
        transaction.unknown(Sort::boolean(), place, "whether a computed " + expected + " is valid is taken as unknown");
  }
  transaction.failIf(invalid, "invalidExpressionValue", "not a " + expected, place);
}

} // namespace lowerc::bpel

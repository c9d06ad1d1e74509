#include "frontends/bpel/data/alarms.h"

#include "frontends/bpel/data/expressions.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

std::string durationForm() {
  const std::string seconds = "[0-9]+(\\.[0-9]+)?S";
  const std::string time = "T([0-9]+H([0-9]+M)?(" + seconds + ")?|[0-9]+M(" + seconds + ")?|" + seconds + ")";
  return "-?P(([0-9]+Y([0-9]+M)?([0-9]+D)?|[0-9]+M([0-9]+D)?|[0-9]+D)(" + time + ")?|" + time + ")";
}

constexpr const char* deadlineForm =
    "-?[0-9]{4,}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"
    "(T([01][0-9]|2[0-4]):[0-5][0-9]:[0-5][0-9](\\.[0-9]+)?)?(Z|[+-][0-9]{2}:[0-9]{2})?";

} // namespace

Expr evaluateTime(const Expression& time, bool isDeadline, Transaction& transaction, const Variables& variables) {
  if (time.tree.text == call::opaque) {
    return Expr::string("PT0S");
  }
  const Expr text = Evaluator(transaction, variables, time).text();
  const std::string form = "[[:space:]]*" + (isDeadline ? deadlineForm : durationForm()) + "[[:space:]]*";
  const Expr isValid =
      text.sort().is(Sort::Kind::String) ? Expr::apply(Op::Matches, {text, Expr::string(form)}) : Expr::boolean(false);
  transaction.failIf(!isValid, "invalidExpressionValue", isDeadline ? "this is no deadline" : "this is no duration",
                     time.tree.place);
  return asString(text);
}

} // namespace lowerc::bpel

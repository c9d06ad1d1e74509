#include "frontends/bpel/data/alarms.h"

#include "frontends/bpel/data/expressions.h"
#include "frontends/xml/xsd/lexical.h"
#include "ir/durations.h"
#include "ir/strings.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

std::string durationForm() {
  const std::string seconds = "[0-9]+(\\.[0-9]+)?S";
  const std::string time = "T([0-9]+H([0-9]+M)?(" + seconds + ")?|[0-9]+M(" + seconds + ")?|" + seconds + ")";
  return "-?P(([0-9]+Y([0-9]+M)?([0-9]+D)?|[0-9]+M([0-9]+D)?|[0-9]+D)(" + time + ")?|" + time + ")";
}

constexpr const char* zoneForm = "(Z|[+-](0[0-9]|1[0-3]):[0-5][0-9]|[+-]14:00)";

/// An `xsd:date` or `xsd:dateTime`.
std::string deadlineForm() {
  const std::string year = "([1-9][0-9]{3,}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])";
  const std::string day = "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)";
  const std::string multipleOfFour = "(0[48]|[2468][048]|[13579][26])";
  const std::string leapYear =
      "(([1-9][0-9]*)?[0-9]{2}" + multipleOfFour + "|([1-9][0-9]*)?" + multipleOfFour + "00|[1-9][0-9]*0000)";
  const std::string time = "T(([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]+)?|24:00:00(\\.0+)?)";
  return "-?(" + year + "-" + day + "|" + leapYear + "-02-29)(" + time + ")?" + zoneForm + "?";
}

/// Nothing if the text is no deadline, or its year has not four digits.
std::optional<Number> momentOfDeadline(std::string text) {
  constexpr std::size_t lengthOfDate = 10;
  if (text.size() >= lengthOfDate && text.find('T') == std::string::npos) {
    text.insert(lengthOfDate, "T00:00:00");
  }
  const std::optional<Value> moment = xml::parseValue(xml::Domain::DateTime, text);
  return moment ? std::optional(moment->number()) : std::nullopt;
}

bool isEarlierDeadline(const std::string& first, const std::string& second) {
  constexpr int widestOffset = 14 * 60 * 60;
  const std::string zoned = std::string(".*") + zoneForm;
  // A deadline without a time zone is in the engine's, which may be any.
  const int doubt = matches(first, zoned) == matches(second, zoned) ? 0 : widestOffset;
  const std::optional<Number> firstMoment = momentOfDeadline(first);
  const std::optional<Number> secondMoment = momentOfDeadline(second);
  return firstMoment && secondMoment && *firstMoment + doubt < *secondMoment;
}

} // namespace

Expr evaluateTime(const Expression& time, bool isDeadline, Transaction& transaction, const Variables& variables) {
  if (time.tree.text == call::opaque) {
    return Expr::string("PT0S");
  }
  const Expr text = Evaluator(transaction, variables, time).text();
  const std::string form = "[[:space:]]*" + (isDeadline ? deadlineForm() : durationForm()) + "[[:space:]]*";
  const Expr isValid =
      text.sort().is(Sort::Kind::String) ? Expr::apply(Op::Matches, {text, Expr::string(form)}) : Expr::boolean(false);
  transaction.failIf(!isValid, "invalidExpressionValue", isDeadline ? "this is no deadline" : "this is no duration",
                     time.tree.place);
  return asString(text);
}

Expr evaluateInterval(const Expression& interval, Transaction& transaction, const Variables& variables) {
  Expr text = evaluateTime(interval, false, transaction, variables);
  if (interval.tree.text != call::opaque) {
    const Expr isPositive = Expr::apply(Op::Matches, {text, Expr::string("[^-]*[1-9][^-]*")});
    transaction.failIf(!isPositive, "invalidExpressionValue", "this interval is zero or negative", interval.tree.place);
  }
  return text;
}

bool isDueEarlier(const std::string& first, const std::string& second) try {
  // Durations of zero or less are all over at once.
  return (isShorterDuration(first, second) && isShorterDuration("PT0S", second)) ||
         isEarlierDeadline(xml::trimmed(first), xml::trimmed(second));
} catch (const Error&) {
  return false; // One has more digits than a number holds.
}

} // namespace lowerc::bpel

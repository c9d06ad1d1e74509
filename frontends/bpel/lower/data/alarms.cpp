#include "frontends/bpel/lower/data/expressions.h"
#include "frontends/common/trees/texts.h"
#include "frontends/common/xsd/lexical.h"
#include "frontends/common/xsd/validity.h"
#include "ir/build/expressions.h"
#include "ir/core/durations.h"
#include "ir/core/strings.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

constexpr const char* zoneForm = "(Z|[+-](0[0-9]|1[0-3]):[0-5][0-9]|[+-]14:00)";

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
  const int margin = matches(first, zoned) == matches(second, zoned) ? 0 : widestOffset;
  const std::optional<Number> firstMoment = momentOfDeadline(first);
  const std::optional<Number> secondMoment = momentOfDeadline(second);
  return firstMoment && secondMoment && *firstMoment + margin < *secondMoment;
}

} // namespace

Expr evaluateTime(const Expression& time, bool isDeadline, Transaction& transaction, const Variables& variables) {
  if (time.tree.text == call::opaque) {
    return Expr::string("PT0S");
  }
  Evaluator evaluator(transaction, variables, time.tree.place);
  const xml::Lexical text = evaluator.text(time, xml::Use::TypedValue);
  const auto isValidAs = [&](const std::string& type) {
    return xml::isValidText(text, xpath::builtInCalled(type), time.tree.place, transaction);
  };
  Expr isValid = Expr::boolean(false);
  if (text.value.sort().is(Sort::Kind::String)) {
    isValid = isDeadline ? isValidAs("dateTime") || isValidAs("date") : isValidAs("duration");
  }
  transaction.failIf(!isValid, "invalidExpressionValue", isDeadline ? "this is no deadline" : "this is no duration",
                     time.tree.place);
  return xml::asString(text.value);
}

Expr evaluateInterval(const Expression& interval, Transaction& transaction, const Variables& variables) {
  Expr text = evaluateTime(interval, false, transaction, variables);
  if (interval.tree.text != call::opaque) {
    const Expr isPositive = matchesRegex(text, "[^-]*[1-9][^-]*");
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

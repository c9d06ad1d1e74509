// The results of calls that ask the world outside the document: the clock, a setting, a table, a new id. Each is a real
// choice, as the content of a message is, so a run that depends on it is real.
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/functions.h"
#include "frontends/common/xsd/input.h"
#include "ir/build/expressions.h"

#include <llvm/ADT/StringRef.h>

namespace lowerc::xpath {

using namespace ir;

namespace {

/// A lazy value, such as a stylesheet's variable, is evaluated each time that it is read. A second choice could differ
/// from the first where the real values do not, so it is approximate.
bool isFirstEvaluation(const Call& call) {
  return call.host.outsideCalls.insert(&call.expr).second;
}

std::string nameOfChoice(const Call& call) {
  return call.name() + "()";
}

Expr outsideValue(const Call& call, const Sort& sort) {
  return isFirstEvaluation(call) ? call.host.choices().choose(nameOfChoice(call), sort) : call.approximator()(sort);
}

Atom wholeNumberBetween(const Call& call, int least, int most) {
  if (!isFirstEvaluation(call)) {
    return Atom::count(call.approximator().between(Expr::number(least), Expr::number(most)));
  }
  const Expr chosen = call.host.choices().choose(nameOfChoice(call), Sort::integer());
  call.host.choices().assume(xml::isAtLeast(chosen, least) && atMost(chosen, Expr::number(most)));
  return Atom::count(chosen);
}

} // namespace

Sequence outsideBoolean(const Call& call) {
  return sequenceOf(Atom::boolean(outsideValue(call, Sort::boolean())));
}

Sequence outsideString(const Call& call) {
  return sequenceOf(Atom::string(xml::Lexical{outsideValue(call, Sort::string())}));
}

Sequence outsideName(const Call& call) {
  const Expr text = outsideValue(call, Sort::string());
  return sequenceOf(Atom::string([text](xml::Use use) {
    const Expr filled = Expr::string("-");
    return xml::Lexical{use == xml::Use::Emptiness ? filled : ifThenElse(equal(text, Expr::string("")), filled, text)};
  }));
}

Sequence outsideCount(const Call& call) {
  Atom number = wholeNumberBetween(call, 1, xml::mostItems);
  number.hasUncertainType = true;
  return sequenceOf(number);
}

Sequence currentMoment(const Call& call) {
  const llvm::StringRef name(call.name());
  const std::string type = name.endswith_insensitive("dateTime") ? "dateTime"
                           : name.endswith_insensitive("date")   ? "date"
                                                                 : "time";
  Atom now = unknownInCalendar(call.host, type, "the current time");
  if (isFirstEvaluation(call)) {
    const xml::InputSite site{nameOfChoice(call), "", call.host.place};
    now.read = calendarText([&type = *now.calendarType, site, &choices = call.host.choices()](xml::Use use) {
      return xml::chooseValidText(type, {std::max(use, xml::Use::TypedValue), true}, site, choices);
    });
  }
  // An engine's own function of this name gives a string.
  now.hasUncertainType = !call.expr.function.space.empty();
  return sequenceOf(now);
}

std::optional<Sequence> partOfCurrentMoment(const Call& call) {
  static const std::map<std::string, std::pair<int, int>> ranges = {{"year", {1970, 9999}}, {"month", {1, 12}},
                                                                    {"day", {1, 31}},       {"hours", {0, 23}},
                                                                    {"minutes", {0, 59}},   {"seconds", {0, 59}}};
  const auto [part, type] = llvm::StringRef(call.name()).split("-from-");
  const xml::XPath& moment = call.expr.operands.front();
  const auto range = ranges.find(part.str());
  if (range == ranges.end() || moment.kind != xml::XPath::Kind::Call ||
      moment.function.local != "current-" + type.str()) {
    return std::nullopt;
  }
  if (part != "seconds" || !call.expr.function.space.empty()) {
    return sequenceOf(wholeNumberBetween(call, range->second.first, range->second.second));
  }
  // XPath's own function keeps the fraction, and the engines' clocks count milliseconds.
  constexpr int perSecond = 1000;
  const Expr milliseconds = wholeNumberBetween(call, 0, 60 * perSecond - 1).value;
  Atom seconds = Atom::number(Expr::apply(Op::Divide, {milliseconds, Expr::number(perSecond)}));
  seconds.precision = call.context.isXPath2 ? Atom::Precision::Exact : Atom::Precision::Double;
  return sequenceOf(seconds);
}

} // namespace lowerc::xpath

// Functions of which only the type of the result is known. One that can fail on some arguments is not listed, and so is
// taken as any function that is not known.
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/functions.h"

#include <llvm/ADT/StringRef.h>

namespace lowerc::xpath {

using namespace ir;

namespace {

Sequence anyBoolean(const Call& call) {
  return sequenceOf(Atom::boolean(call.approximator()()));
}

/// Such as `year-from-dateTime`.
Sequence partOfMoment(const Call& call) {
  if (std::optional<Sequence> part = partOfCurrentMoment(call)) {
    return *part;
  }
  const std::string type = llvm::StringRef(call.name()).rsplit('-').second.str();
  castToCalendar(call.host, call.atom(0), builtInCalled(type), call.context);
  const bool isWhole = !call.name().starts_with("seconds");
  Atom part = Atom::number(call.approximator()(isWhole ? Sort::integer() : Sort::decimal()));
  part.precision = call.context.isXPath2 ? Atom::Precision::Exact : Atom::Precision::Double;
  return sequenceOf(part);
}

void addPartsOfMoments(Functions& functions) {
  for (const char* part : {"year", "month", "day"}) {
    for (const char* type : {"date", "dateTime"}) {
      functions.insert({std::string(part) + "-from-" + type, {1, 1, partOfMoment}});
    }
    functions.insert({std::string(part) + "s-from-duration", {1, 1, partOfMoment}});
  }
  for (const char* part : {"hours", "minutes", "seconds"}) {
    for (const char* type : {"time", "dateTime", "duration"}) {
      functions.insert({std::string(part) + "-from-" + type, {1, 1, partOfMoment}});
    }
  }
}

} // namespace

Sequence anyString(const Call& call) {
  return sequenceOf(Atom::string(xml::Lexical{call.approximator()(Sort::string())}));
}

Sequence anyNumber(const Call& call) {
  const xml::Approximator approximate = call.approximator();
  const Expr value = approximate(Sort::decimal());
  return sequenceOf(Atom::number(value, approximate()));
}

Sequence anyItems(const Call& call) {
  return sequenceOf({.whyUnknown = call.approximator().unknown, .mayBeNodes = true});
}

const Functions& opaqueFunctions() {
  static const Functions functions = [] {
    Functions table = {{"lang", {1, 2, anyBoolean}},
                       {"id", {1, 2, anyItems}},
                       {"deep-equal", {2, 2, anyBoolean}},
                       {"nilled", {1, 1, anyBoolean}},
                       {"encode-for-uri", {1, 1, anyString}},
                       {"escape-html-uri", {1, 1, anyString}},
                       {"iri-to-uri", {1, 1, anyString}},
                       {"round-half-to-even", {1, 2, anyNumber}},
                       {"reverse", {1, 1, anyItems}},
                       {"subsequence", {2, 3, anyItems}},
                       {"index-of", {2, 2, anyItems}},
                       {"remove", {2, 2, anyItems}},
                       {"insert-before", {3, 3, anyItems}},
                       {"current-date", {0, 0, currentMoment}},
                       {"current-time", {0, 0, currentMoment}},
                       {"current-dateTime", {0, 0, currentMoment}}};
    addPartsOfMoments(table);
    return table;
  }();
  return functions;
}

} // namespace lowerc::xpath

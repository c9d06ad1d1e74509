// The functions of XPath 1.0, and the common ones of XPath 2.0.
#pragma once

#include "frontends/common/xpath/host.h"
#include "frontends/common/xsd/patterns.h"

namespace lowerc::xpath {

/// The fewest and the most arguments of a function that the evaluator knows, by its name without a prefix.
std::optional<std::pair<std::size_t, std::size_t>> arityOf(const std::string& name);
/// Whether the evaluator knows the function of this call, with that many arguments.
bool isKnownCall(const xml::XPath& call);
/// Whether the call is known to give the same result for the same arguments and context.
bool isPureCall(const xml::XPath& call);
/// Whether it is a call that reads the context item, its position or the number of items.
bool usesFocus(const xml::XPath& expr);

/// A call with its arguments evaluated.
struct Call {
  Host& host;
  const xml::XPath& expr;
  const Context& context;
  std::vector<Sequence> arguments;

  const std::string& name() const { return expr.function.local; }
  Atom atom(std::size_t index) const;
  /// As a string of XPath.
  Atom string(std::size_t index) const;
  /// For a parameter of the type string, to which XPath 2.0 converts only the value of a node.
  Atom stringArgument(std::size_t index) const;
  Atom number(std::size_t index) const;
  xml::Approximator approximator() const {
    return host.approximator("the result of the function " + ir::inQuotes(expr.text));
  }
};

struct Function {
  std::size_t least;
  std::size_t most;
  Sequence (*evaluate)(const Call&);
};
using Functions = std::map<std::string, Function>;

const Functions& stringFunctions();
const Functions& sequenceFunctions();
/// Those of which only the type of the result is known, and that they do not fail.
const Functions& opaqueFunctions();
const Functions& engineFunctions();
/// The results of functions of which only the type is known.
Sequence anyString(const Call& call);
Sequence anyNumber(const Call& call);
Sequence anyItems(const Call& call);
/// One of XPath's own, by its name without a prefix; null if there is none.
const Function* standardFunction(const std::string& name);

/// `xs:int(...)` and its kin; nothing if the type is not built in.
std::optional<Sequence> construct(const Call& call);
Sequence isCastable(Host& host, const xml::XPath& expr, const Context& context);
/// Raises XPath 2.0's type error unless the atom is a string, or the value of a node.
void requireString(Host& host, const Atom& atom, const Context& context);
/// XPath 1.0 counts only nodes.
Sequence countedItems(Host& host, const Sequence& value, const Context& context);
/// XPath 1.0 makes any text a number, which may be NaN, and 2.0 fails instead.
Atom numberForArithmetic(Host& host, const Atom& atom, const Context& context);

// The results of calls that ask the world outside the document.

/// The local name for a call that may repeat an earlier one, and so cannot be fresh input.
inline constexpr const char* repeatedLookup = "repeated lookup";

Sequence outsideBoolean(const Call& call);
Sequence outsideString(const Call& call);
/// A string that is not empty.
Sequence outsideName(const Call& call);
/// A whole number above zero.
Sequence outsideCount(const Call& call);
/// For `current-date`, `current-time` and `current-dateTime`, also as in `getCurrentDate`.
Sequence currentMoment(const Call& call);
/// For a call such as `hours-from-dateTime(current-dateTime())`. Nothing if the argument is not the clock.
std::optional<Sequence> partOfCurrentMoment(const Call& call);

// What the functions on strings do to a constant.

/// In capital letters if `isUp`, and else in small ones. Nothing if the mapping of some character is not known.
std::optional<std::string> inCase(const std::string& text, bool isUp);
/// The pattern of `matches`, for the whole strings that have a match. Errors carry no place.
xml::Pattern parseSearchPattern(const std::string& text);

} // namespace lowerc::xpath

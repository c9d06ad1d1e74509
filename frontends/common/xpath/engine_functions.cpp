// The functions of a BPEL engine's own namespaces, most of them Oracle's. One that can fail for a reason that the model
// does not show, such as `parseXML`, is not listed, and so is taken as any function that is not known.
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/functions.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/build/expressions.h"

namespace lowerc::xpath {

using namespace ir;

namespace {

/// Calls XPath's own function, under the rules of XPath 1.0.
Sequence standard(const Call& call, const std::string& name, std::vector<Sequence> arguments) {
  xml::XPath expr{
      .kind = xml::XPath::Kind::Call, .place = call.expr.place, .text = call.expr.text, .function = {"", name}};
  expr.operands.resize(arguments.size());
  // Results may be lazy, and refer to their call.
  const xml::XPath& kept = *call.host.madeCalls.emplace_back(std::make_unique<xml::XPath>(std::move(expr)));
  const Context context = call.context.inXPath2(false);
  return standardFunction(name)->evaluate({call.host, kept, context, std::move(arguments)});
}

Sequence stringAt(const Call& call, std::size_t index) {
  return sequenceOf(call.string(index));
}

Sequence comparison(const Call& call) {
  const auto operand = [&](std::size_t index) {
    return call.name() == "compare" ? stringAt(call, index) : standard(call, "lower-case", {stringAt(call, index)});
  };
  return standard(call, "compare", {operand(0), operand(1)});
}

/// From 0, or -1 if the second string is not in the first.
Sequence indexWithin(const Call& call) {
  const Expr text = spellingOf(call.host, call.string(0));
  const Expr sought = spellingOf(call.host, call.string(1));
  Expr index = Expr::apply(Op::Length, {Expr::apply(Op::SubstringBefore, {text, sought})});
  if (call.name().starts_with("last")) {
    index = call.approximator().between(index, Expr::apply(Op::Length, {text}));
  }
  return sequenceOf(Atom::count(ifThenElse(Expr::apply(Op::Contains, {text, sought}), index, Expr::number(-1))));
}

/// What these give for no nodes is not documented.
Sequence extremeOfNodes(const Call& call) {
  const Atom unknown = firstAtom(call.host, anyNumber(call));
  const Sequence found = standard(call, call.name().substr(0, 3), {call.arguments.front()});
  const Atom best = toNumber(call.host, firstAtom(call.host, found), call.context);
  return sequenceOf(eitherAtom(call.host, isNonEmpty(found), best, unknown));
}

/// Exact for a text that has nothing to trim.
Sequence trimmedAtOneEnd(const Call& call) {
  const Expr text = spellingOf(call.host, call.string(0));
  const Expr hasSpace = matchesRegex(text, call.name() == "left-trim" ? R"(\s[\s\S]*)" : R"([\s\S]*\s)");
  return sequenceOf(Atom::string(xml::Lexical{ifThenElse(hasSpace, call.approximator()(Sort::string()), text)}));
}

Sequence shiftedMoment(const Call& call) {
  Atom moment = unknownInCalendar(call.host, "dateTime", "the result of the function " + inQuotes(call.expr.text));
  moment.hasUncertainType = true;
  return sequenceOf(moment);
}

/// With a format, the clock gives any text.
Sequence formattedClock(const Call& call) {
  return call.arguments.empty() ? currentMoment(call) : anyString(call);
}

/// The last argument says whether a miss is a fault.
Sequence crossReference(const Call& call) {
  const Expr isMiss = call.host.choices().choose(call.name() + "() misses", Sort::boolean());
  call.host.fail(call.context.reached && isMiss && toBoolean(call.host, call.atom(call.arguments.size() - 1)),
                 inQuotes(call.expr.text) + " finds no row");
  return outsideString(call);
}

/// The value that is stored is the fifth argument.
Sequence storedReference(const Call& call) {
  constexpr std::size_t value = 4;
  return stringAt(call, value);
}

Sequence emptyElements(const Call& call) {
  const std::optional<std::string> name = constantOf(call.string(0));
  const Atom number = call.arguments.size() > 1 ? call.number(1) : Atom::count(Expr::number(1));
  // A prefix in the name would need the declarations around the call.
  if (!name || name->find(':') != std::string::npos || call.arguments.size() > 2) {
    return anyItems(call);
  }
  const Expr count = floorOf(number.value);
  const Expr hasAny = number.isKnown && xml::isAtLeast(count, 1);
  const xml::ListPtr items = xml::repeated(
      count == Expr::number(1) ? 1 : xml::unbounded, hasAny, [wanted = count] { return wanted; }, xml::emptyTree);
  const xml::TreePtr holder = xml::withLastChildren(xml::emptyTree(), {"", *name}, items);
  return itemsOf(rootElement({"", "elements"}, holder, &call.expr), {"", *name});
}

} // namespace

const Functions& engineFunctions() {
  static const Functions functions = [] {
    Functions table;
    const auto add = [&](const Function& function, std::initializer_list<const char*> names) {
      for (const char* name : names) {
        table.insert({name, function});
      }
    };
    add({1, 1, standardFunction("string")->evaluate},
        {"getNodeValue", "setCompositeInstanceTitle", "setFlowInstanceTitle"});
    add({2, 2, comparison}, {"compare", "compare-ignore-case"});
    add({2, 2, indexWithin}, {"index-within-string", "last-index-within-string"});
    add({1, 1, extremeOfNodes}, {"min-value-among-nodeset", "max-value-among-nodeset"});
    add({1, 1, trimmedAtOneEnd}, {"left-trim", "right-trim"});
    add({2, 2, shiftedMoment}, {"add-dayTimeDuration-to-dateTime", "subtract-dayTimeDuration-from-dateTime"});
    add({1, 4, emptyElements}, {"genEmptyElem"});
    add({0, SIZE_MAX, anyString},
        {"format-dateTime", "formatDate", "format-string", "get-content-as-string", "getContentAsString",
         "create-delimited-string", "toCDATA", "addQuotes", "encodeBase64", "get-localized-string",
         "timezone-from-dateTime", "getFaultName", "getFaultAsString", repeatedLookup});

    add({0, 1, formattedClock}, {"getCurrentDate", "getCurrentTime", "getCurrentDateTime"});
    add({0, SIZE_MAX, outsideString}, {"getPreference", "lookupValue", "lookup-dvm", "lookup-table", "lookup-xml",
                                       "getProperty", "getCreator", "getConversationId", "getAttachmentContent",
                                       "getAttachmentProperty", "getUserProperty", "getManager", "implicit-timezone"});
    add({0, 0, outsideName},
        {"generate-guid", "generateGUID", "getGUID", "getCompositeName", "getComponentName", "getApplicationName",
         "getCompositeURL", "getProcessId", "getProcessURL", "getProcessVersion", "getProcessOwnerId", "getDomainId",
         "getECID", "getBPId", "getComponentInstanceId"});
    add({0, 2, outsideCount}, {"getInstanceId", "getCompositeInstanceId", "getFlowId", "sequence-next-val"});
    add({0, SIZE_MAX, outsideBoolean}, {"markForDelete", "isUserInRole"});
    add({5, 5, crossReference}, {"lookupXRef"});
    add({6, 6, storedReference}, {"populateXRefRow", "populateXRefRow1M"});
    return table;
  }();
  return functions;
}

} // namespace lowerc::xpath

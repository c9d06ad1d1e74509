#include "frontends/bpel/lower/data/ode_functions.h"

#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/functions.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/build/expressions.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using xpath::Atom;
using xpath::Sequence;

namespace {

/// A call whose result is not worked out, but whose faults are.
class OdeCall {
public:
  OdeCall(xpath::Call call, Transaction& transaction, const std::string& fault)
      : call_(std::move(call)), transaction_(transaction), fault_{odeNamespace, fault} {
    for (const Sequence& argument : call_.arguments) {
      failIf(!xpath::isNonEmpty(argument) || xpath::hasAtLeast(call_.host, argument, 2), "takes one item at a time");
    }
  }

  Sequence combineUrl() {
    const Expr hasScheme = matches(0, ".*:.*");
    failIf(!hasScheme, "needs an absolute URL to start from");
    const Expr isPlain = matches(0, "https?://[A-Za-z0-9.-]+(:[0-9]{1,4})?(/.*)?") && matches(1, "/?([^/: ][^:]*)?");
    mayFailIf(!isPlain, "does not take every URL");
    return xpath::anyString(call_);
  }

  Sequence expandTemplate() {
    failIf(matches(0, ".*[{][^}]*[|][^}]*[}].*"), "takes no operators in a template");
    const bool takesPairs = call_.arguments.size() == 2;
    if (takesPairs ? !isOfElements(1) : call_.arguments.size() % 2 == 0) {
      mayFailIf({}, "takes an element, or else names with their values");
    }
    return xpath::anyString(call_);
  }

  Sequence domToString() {
    if (!isOfElements(0)) {
      mayFailIf({}, "takes an element");
    }
    return xpath::anyString(call_);
  }

  /// Gives an element with a child for each piece of the text.
  Sequence splitToElements() {
    const std::optional<std::string> separator = xpath::constantOf(call_.string(1));
    const std::optional<std::string> name = xpath::constantOf(call_.string(2));
    const std::optional<std::string> space = call_.arguments.size() > 3 ? xpath::constantOf(call_.string(3)) : "";
    const xml::Approximator approximate = call_.approximator();
    if (!separator || separator->find_first_of("([{*+?\\)") != std::string::npos || !name || !space) {
      mayFailIf({}, "needs a regular expression and a name");
      return {{xpath::rootElement({"", "wrapper"}, xml::unknownTree(approximate), &call_.expr)}};
    }
    const auto count = [approximate] { return approximate.between(Expr::number(1), Expr::number(xml::mostItems)); };
    const auto piece = [approximate] { return xml::textTree(xml::Lexical{approximate(Sort::string())}); };
    const xml::ListPtr pieces = xml::repeated(xml::unbounded, approximate(), count, piece);
    const xml::TreePtr wrapper = xml::withLastChildren(xml::emptyTree(), {*space, *name}, pieces);
    return {{xpath::rootElement({"", "wrapper"}, wrapper, &call_.expr)}};
  }

private:
  Expr matches(std::size_t index, const std::string& pattern) const {
    const Atom text = xpath::firstAtom(call_.host, call_.arguments[index]);
    return matchesRegex(xpath::spellingOf(call_.host, text), pattern);
  }

  bool isOfElements(std::size_t index) const {
    return llvm::all_of(call_.arguments[index], std::mem_fn(&xpath::Member::isElement));
  }

  void failIf(const Expr& condition, const std::string& why) {
    transaction_.failIf(call_.context.reached && condition, fault_, inQuotes(call_.expr.text) + " " + why,
                        call_.expr.place);
  }

  void mayFailIf(const Expr& condition, const std::string& why) {
    transaction_.mayFailIf(call_.context.reached && condition, fault_,
                           {inQuotes(call_.expr.text) + " " + why, call_.expr.place});
  }

  xpath::Call call_;
  Transaction& transaction_;
  xml::QName fault_;
};

struct OdeFunction {
  std::size_t least;
  std::size_t most;
  const char* fault;
  Sequence (OdeCall::*evaluate)();
};

const OdeFunction* findOdeFunction(const std::string& name) {
  static const OdeFunction combine{2, 2, "combineUrlInvalidSource", &OdeCall::combineUrl};
  static const OdeFunction compose{2, SIZE_MAX, "composeUrlInvalidSource", &OdeCall::expandTemplate};
  static const OdeFunction expand{2, SIZE_MAX, "expandTemplateInvalidSource", &OdeCall::expandTemplate};
  static const OdeFunction print{1, 1, "domToStringInvalidSource", &OdeCall::domToString};
  static const OdeFunction split{3, 4, "splitInvalidSource", &OdeCall::splitToElements};
  static const std::map<std::string, const OdeFunction*> functions = {
      {"combineUrl", &combine},    {"combine-url", &combine},    {"composeUrl", &compose}, {"compose-url", &compose},
      {"expandTemplate", &expand}, {"expand-template", &expand}, {"domToString", &print},  {"dom-to-string", &print},
      {"splitToElements", &split}, {"split-to-elements", &split}};
  return lookupOr(functions, name, nullptr);
}

} // namespace

xpath::NodePtr messageAsElement(DataReader& reader, Store& variable) {
  xml::TreePtr message = xml::emptyTree();
  for (Piece* part : variable.parts()) {
    xml::TreePtr content = reader.treeOf(*part);
    if (!part->element.empty()) {
      content = xml::withLastChildren(xml::emptyTree(), part->element, xml::oneItem(content));
    }
    const Expr isThere = reader.transaction().isInitialised(*part);
    message = xml::withLastChildren(message, part->step.name, xml::onlyIf(isThere, xml::oneItem(content)));
  }
  return xpath::rootElement({"", "message"}, message, &variable);
}

std::optional<Sequence> callOdeFunction(xpath::Host& host, Transaction& transaction, const xml::XPath& call,
                                        const xpath::Context& context) {
  if (!isOdeCall(call)) {
    return std::nullopt;
  }
  const OdeFunction* function = findOdeFunction(call.function.local);
  if (function == nullptr) {
    return callOdeEdit(host, call, context);
  }
  if (call.operands.size() < function->least || call.operands.size() > function->most) {
    return std::nullopt;
  }
  xpath::Call evaluated{host, call, context};
  for (const xml::XPath& operand : call.operands) {
    evaluated.arguments.push_back(xpath::evaluate(host, operand, context.with(xpath::Polarity::Either)));
  }
  OdeCall checked(std::move(evaluated), transaction, function->fault);
  return (checked.*function->evaluate)();
}

} // namespace lowerc::bpel

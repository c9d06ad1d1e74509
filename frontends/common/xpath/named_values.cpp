#include "frontends/common/xpath/named_values.h"

#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::xpath {

using namespace ir;
using xml::XPath;

namespace {

bool isPlainStep(const xml::XPathStep& step) {
  return step.leadsDownOnce() && step.test == "name" &&
         (step.predicates.empty() || (step.predicates.size() == 1 && step.predicates[0].kind == XPath::Kind::Number));
}

/// `steps` follows the root's name.
std::optional<XPath> parseSteps(llvm::StringRef steps) try {
  // A dot stands for a slash after the name of a conversation's message.
  const std::string text = "$root" + (steps.startswith(".") ? "/" + steps.drop_front().str() : steps.str());
  XPath path =
      xml::parseXPath(xml::Node(), {text, std::make_shared<SourceFile>("a path of a property", text), {{0, 0}}});
  (path.operands.empty() ? path : path.operands.front()).text.clear();
  const bool isPath = path.kind == XPath::Kind::Variable ||
                      (path.kind == XPath::Kind::Path && path.operands[0].kind == XPath::Kind::Variable);
  return isPath ? std::optional(path) : std::nullopt;
} catch (const Error&) {
  return std::nullopt; // The property's reader reports the name that has no field.
}

std::optional<NamedValue> readNamedValue(const std::string& name, const std::vector<std::string>& roots) {
  NamedValue named{name};
  llvm::StringRef path(name);
  for (const char* function : {"count", "sum", "string", "boolean"}) {
    if (named.function.empty() && path.endswith(")") && path.consume_front(std::string(function) + "(")) {
      named.function = function;
      path = path.drop_back();
    }
  }
  for (const std::string& root : roots) {
    const bool isWhole = path.size() == root.size() || llvm::StringRef("/[.").contains(path.substr(root.size(), 1));
    if (path.startswith(root) && isWhole && root.size() > named.root.size()) {
      named.root = root;
    }
  }
  std::optional<XPath> tree = named.root.empty() ? std::nullopt : parseSteps(path.drop_front(named.root.size()));
  if (!tree || (named.function.empty() && llvm::all_of(tree->steps, isPlainStep))) {
    return std::nullopt;
  }
  named.path = std::move(*tree);
  xml::forEachPart(named.path, [](XPath& part) {
    part.place = {};
    for (xml::XPathStep& step : part.steps) {
      if (step.test == "name") {
        step.test = "local";
      }
    }
  });
  return named;
}

} // namespace

NamedValue::Result NamedValue::evaluate(Host& host) const {
  const bool isNumber = function == "count" || function == "sum";
  const XPath call = xml::callOf(function, {path}, {});
  const Sequence value = xpath::evaluate(host, isNumber ? call : path, {});
  const Expr isThere = isNonEmpty(value);
  if (!use) {
    return {isThere};
  }
  Atom first = firstAtom(host, value);
  const Expr isKnown = std::exchange(first.isKnown, Expr());
  return {isThere && isKnown, [&host, first, function = function](xml::Use asked) {
            xml::Lexical text = toText(host, first, asked);
            if (function == "string" || function == "boolean") {
              return xml::Lexical{function == "string" ? xml::asString(text.value) : xml::spellsTrue(text.value)};
            }
            return text;
          }};
}

std::vector<NamedValue> namedValues(const std::vector<std::string>& names, const std::vector<std::string>& roots) {
  std::map<std::string, NamedValue> found;
  for (const std::string& written : names) {
    const bool asksPresence = written.ends_with('?');
    if (std::optional<NamedValue> named =
            readNamedValue(written.substr(0, written.size() - (asksPresence ? 1 : 0)), roots)) {
      NamedValue& kept = found.try_emplace(named->name, *named).first->second;
      if (!asksPresence) {
        kept.use = kept.function == "string" ? xml::Use::Spelling : xml::Use::TypedValue;
      }
    }
  }
  return mapToVector(found, [](const auto& entry) { return entry.second; });
}

} // namespace lowerc::xpath

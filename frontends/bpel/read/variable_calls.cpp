// The functions that name a variable, and a path into it, by strings.
#include "frontends/bpel/read/expression_reader.h"
#include "frontends/bpel/read/xpath_building.h"
#include "frontends/common/xpath/functions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::bpel {

using xml::Node;
using xml::XPath;

namespace {

XPath parseLiteral(const Node& holder, const std::string& text, const ir::Place& place) {
  return xml::parseXPath(holder, {text, place.file, {{0, place.file->offsetOf(place.line, place.column) + 1}}});
}

void addConcatenated(const XPath& text, std::vector<XPath>& pieces) {
  if (text.isCallOf("concat")) {
    for (const XPath& each : text.operands) {
      addConcatenated(each, pieces);
    }
  } else {
    pieces.push_back(text);
  }
}

/// Each computed piece must be a whole number or a whole string of the path, as in `concat('item[', $i, ']')`.
std::optional<XPath> computedPath(const Node& holder, const XPath& text) try {
  std::vector<XPath> pieces;
  addConcatenated(text, pieces);
  std::string written;
  std::map<std::string, XPath> values;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    if (isLiteral(pieces[index])) {
      written += pieces[index].text;
      continue;
    }
    if (written.empty() || index + 1 == pieces.size() || !isLiteral(pieces[index + 1])) {
      return std::nullopt;
    }
    std::string& next = pieces[index + 1].text;
    const bool isQuoted = (written.back() == '"' || written.back() == '\'') && next.starts_with(written.back());
    if (isQuoted) {
      written.pop_back();
      next.erase(0, 1);
    } else if (!llvm::StringRef("[=<>+- ").contains(written.back())) {
      return std::nullopt;
    }
    const char* conversion = isQuoted ? "string" : "number";
    const std::string name = "computed" + std::to_string(index);
    values[name] = xml::callOf(conversion, {pieces[index]}, text.place);
    written += " $" + name + " ";
  }
  XPath path = parseLiteral(holder, written, pieces.front().place);
  xml::forEachPart(path, [&](XPath& part) {
    if (const auto value = part.kind == XPath::Kind::Variable ? values.find(part.text) : values.end();
        value != values.end()) {
      part = values.extract(value).mapped();
    }
  });
  // One that is left stands within a string.
  return values.empty() ? std::optional(path) : std::nullopt;
} catch (const ir::Error&) {
  return std::nullopt;
}

/// An argument that is not a constant is `_`.
std::string signatureOf(const XPath& call) {
  const std::vector<std::string> arguments =
      ir::mapToVector(call.operands, [](const XPath& each) { return isLiteral(each) ? each.text : "_"; });
  return call.function.local + "(" + ir::join(arguments, ", ") + ")";
}

XPath keptValue(Reading& reading, const XPath& call, const std::string& type, Expression& expression) {
  const std::string name = signatureOf(call);
  Activity& process = *reading.names.outermost().owner;
  const auto known = llvm::find_if(process.variables, [&](const Variable* each) { return each->name == name; });
  const Variable* variable = known != process.variables.end() ? *known : nullptr;
  if (variable == nullptr) {
    variable =
        &reading.process.variables.emplace_back(Variable{name, call.place, nullptr, &reading.schemas.builtIn(type)});
    process.variables.push_back(variable);
    process.copies.insert(process.copies.begin(), {{.place = call.place, .expression = Expression{call}},
                                                   {.place = call.place, .reference = {variable}}});
    if (call.function.local == "getPreference") {
      reading.process.notes.emplace_back("A preference may have any value, which it keeps while an instance runs.");
    }
  }
  expression.variables[name] = {variable};
  return {XPath::Kind::Variable, call.place, name};
}

} // namespace

std::optional<XPath> selectedBy(Reading& reading, const Node& holder, const std::vector<XPath>& arguments) {
  if (arguments.empty() || arguments.size() > 3 || !isLiteral(arguments[0])) {
    return std::nullopt;
  }
  const Variable* variable = reading.names.findVariable(arguments[0].text);
  const bool hasParts = variable == nullptr || variable->message != nullptr;
  const bool secondIsQuery = arguments.size() == 2 &&
                             (!isLiteral(arguments[1]) ? !hasParts : arguments[1].text.find('/') != std::string::npos);
  if (arguments.size() > 1 && !secondIsQuery && !isLiteral(arguments[1])) {
    return std::nullopt;
  }
  const std::string part = arguments.size() < 2 || secondIsQuery ? "" : arguments[1].text;
  XPath head{XPath::Kind::Variable, arguments[0].place, arguments[0].text + (part.empty() ? "" : "." + part)};
  const XPath& query = arguments.back();
  if ((arguments.size() < 3 && !secondIsQuery) || (isLiteral(query) && xml::trimmed(query.text).empty())) {
    return head;
  }
  if (!isLiteral(query)) {
    const std::optional<XPath> path = computedPath(holder, query);
    return path ? pathFrom(head, path)
                : wrapped(wrapped(unknownValue(query.place, "what a computed path selects"), head), query);
  }
  try {
    return pathFrom(head, parseLiteral(holder, query.text, query.place));
  } catch (const ir::Error& error) {
    reading.findings.flaw(ir::code::syntax, error.diagnostic().place, error.diagnostic().message);
    return wrapped(unknownValue(query.place, "a query that is not XPath 1.0"), std::move(head));
  }
}

std::optional<XPath> oracleVariableCall(Reading& reading, const Node& holder, const XPath& call,
                                        Expression& expression) {
  // For each function: how many arguments it has, and the type of its result.
  static const std::map<std::string, std::pair<std::size_t, std::string>> kept = {
      {"getPreference", {1, "string"}},       {"getCompositeName", {0, "string"}},
      {"getComponentName", {0, "string"}},    {"getECID", {0, "string"}},
      {"getProcessId", {0, "string"}},        {"getInstanceId", {0, "int"}},
      {"getCompositeInstanceId", {0, "int"}}, {"getFlowId", {0, "int"}}};
  const std::string& name = call.function.local;
  const std::vector<XPath>& arguments = call.operands;
  if (const auto found = kept.find(name); found != kept.end()) {
    const bool isConstant = arguments.size() == found->second.first && llvm::all_of(arguments, isLiteral);
    return isConstant ? std::optional(keptValue(reading, call, found->second.second, expression)) : std::nullopt;
  }
  if (name == "lookupValue" || name == "lookup-dvm") {
    if (llvm::all_of(arguments, isLiteral)) {
      return keptValue(reading, call, "string", expression);
    }
    XPath lookup = call;
    lookup.function.local = reading.lookups.insert(signatureOf(call)).second ? name : xpath::repeatedLookup;
    return lookup;
  }
  if (name == "getAttachmentContent" || name == "getAttachmentProperty") {
    // The attachment is outside the message, but the element that refers to it is read.
    const std::size_t skipped = name == "getAttachmentProperty" && !arguments.empty() ? 1 : 0;
    const std::optional<XPath> nodes =
        selectedBy(reading, holder, {arguments.begin() + static_cast<std::ptrdiff_t>(skipped), arguments.end()});
    XPath reader = call;
    reader.operands = {wrapped(special(call::single, call.place), nodes.value_or(XPath()))};
    return nodes ? std::optional(reader) : std::nullopt;
  }
  if (name == "countNodes") {
    const std::optional<XPath> nodes = selectedBy(reading, holder, arguments);
    return nodes ? std::optional(xml::callOf("count", {*nodes}, call.place)) : std::nullopt;
  }
  if (name != "getElement" || arguments.size() != 4) {
    return std::nullopt;
  }
  const std::optional<XPath> nodes = selectedBy(reading, holder, {arguments.begin(), arguments.end() - 1});
  if (!nodes) {
    return std::nullopt;
  }
  XPath item = wrapped({XPath::Kind::Path, call.place}, *nodes);
  item.steps = {{"filter", "node", {}, {xml::callOf("number", {arguments.back()}, call.place)}}};
  return wrapped(special(call::single, call.place), std::move(item));
}

} // namespace lowerc::bpel

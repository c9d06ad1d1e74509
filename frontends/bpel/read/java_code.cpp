#include "frontends/bpel/read/extensions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::bpel {

using xml::Node;
using xml::XPath;

namespace {

using Tokens = llvm::ArrayRef<llvm::StringRef>;

std::size_t lengthOfToken(llvm::StringRef code) {
  if (code.front() == '"' || code.front() == '\'') {
    std::size_t end = 1;
    while (end < code.size() && code[end] != code.front()) {
      end += code[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, code.size());
  }
  return std::max<std::size_t>(code.take_while([](char each) { return llvm::isAlnum(each) || each == '_'; }).size(), 1);
}

/// Words, quoted literals and single marks, without comments.
std::vector<llvm::StringRef> tokensOf(llvm::StringRef code) {
  std::vector<llvm::StringRef> tokens;
  for (code = code.ltrim(); !code.empty(); code = code.ltrim()) {
    if (code.consume_front("//")) {
      code = code.split('\n').second;
    } else if (code.consume_front("/*")) {
      code = code.split("*/").second;
    } else {
      tokens.push_back(code.take_front(lengthOfToken(code)));
      code = code.drop_front(tokens.back().size());
    }
  }
  return tokens;
}

/// For each argument of the call whose parenthesis comes first: its text, if it is one plain string.
std::vector<std::optional<std::string>> argumentsIn(Tokens tokens) {
  std::vector<std::optional<std::string>> arguments;
  int depth = 0;
  std::size_t start = 1;
  for (std::size_t index = 0; index < tokens.size() && (index == 0 || depth > 0); ++index) {
    depth += (tokens[index] == "(" ? 1 : 0) - (tokens[index] == ")" ? 1 : 0);
    if (index > 0 && (depth == 0 || (depth == 1 && tokens[index] == ","))) {
      const llvm::StringRef only = tokens[start];
      const bool isPlain = index == start + 1 && only.startswith("\"") && !only.contains('\\');
      arguments.push_back(isPlain ? std::optional(only.trim('"').str()) : std::nullopt);
      start = index + 1;
    }
  }
  return arguments;
}

/// Whether the statement after these tokens runs whenever the code ends without a fault.
bool alwaysRuns(Tokens before) {
  return llvm::count(before, "{") == llvm::count(before, "}") && !llvm::is_contained(before, "return") &&
         (before.empty() || before.back() == ";" || before.back() == "}");
}

/// Whether the statements only log, label the instance, or set one of the `textVariables` as a whole.
bool onlyReports(Tokens tokens, const std::set<std::string>& textVariables) {
  static const std::set<llvm::StringRef> harmless = {
      "addAuditTrailEntry", "println",  "print",    "printStackTrace",           "getMessage",
      "toString",           "setTitle", "setIndex", "setCompositeInstanceTitle", "setFlowInstanceTitle"};
  static const std::set<llvm::StringRef> risky = {"throw", "/", "%", "["};
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (risky.contains(tokens[index])) {
      return false;
    }
    const llvm::StringRef callee = index > 0 ? tokens[index - 1] : "";
    if (tokens[index] != "(" || harmless.contains(callee)) {
      continue;
    }
    const std::vector<std::optional<std::string>> arguments = argumentsIn(tokens.drop_front(index));
    if (callee != "setVariableData" || arguments.size() != 2 || !textVariables.contains(arguments[0].value_or(""))) {
      return false;
    }
  }
  return true;
}

/// Whether no exception leaves the code: it only reports, but for a `try` whose one handler takes every exception.
bool cannotThrow(Tokens tokens, const std::set<std::string>& textVariables) {
  const auto* const attempt = llvm::find(tokens, "try");
  if (attempt == tokens.end()) {
    return onlyReports(tokens, textVariables);
  }
  const auto* end = attempt + 1;
  for (int depth = 0; end != tokens.end() && (end == attempt + 1 || depth > 0); ++end) {
    depth += (*end == "{" ? 1 : 0) - (*end == "}" ? 1 : 0);
  }
  const Tokens rest(end, tokens.end());
  constexpr std::size_t header = 5;
  const bool takesAll =
      rest.size() > header && rest[0] == "catch" && (rest[2] == "Exception" || rest[2] == "Throwable");
  return takesAll && onlyReports({tokens.begin(), attempt}, textVariables) &&
         cannotThrow(rest.drop_front(header), textVariables);
}

/// Nothing if the path is more than steps, or cannot be read.
std::optional<Expression> plainPath(const Node& exec, const std::string& text) try {
  const ir::Place& place = exec.place;
  Expression path{xml::parseXPath(exec, {text, place.file, {{0, place.file->offsetOf(place.line, place.column)}}})};
  bool isPlain = path.tree.kind == XPath::Kind::Path;
  xml::forEachPart(path.tree, [&](XPath& part) {
    part.place = place;
    isPlain = isPlain && part.kind != XPath::Kind::Variable && part.kind != XPath::Kind::Call;
  });
  return isPlain ? std::optional(path) : std::nullopt;
} catch (const ir::Error&) {
  return std::nullopt;
}

/// What one call of `getVariableData` or `setVariableData` may change. `arguments` are those that name it.
void addAccess(Reading& reading, const Node& exec, const std::vector<std::optional<std::string>>& arguments,
               bool followsPath, bool isCertain, Activity& activity) {
  const auto add = [&](Operand target, bool isUncertain) {
    activity.copies.push_back({.from = {exec.place},
                               .to = std::move(target),
                               .kind = Copy::Kind::Overwrite,
                               .whyUnknown = "what Java code writes is taken as unknown",
                               .isUncertain = isUncertain});
  };
  const auto textAt = [&](std::size_t index) { return index < arguments.size() ? arguments[index] : std::nullopt; };
  const std::optional<std::string> name = textAt(0);
  if (!name) {
    for (const Variable* each : reading.names.visibleVariables()) {
      add({.place = exec.place, .reference = {each}}, true);
    }
    return;
  }
  const Variable* variable = reading.names.findVariable(*name);
  if (variable == nullptr) {
    return; // The call throws, which the code may do in any case.
  }
  Operand target{.place = exec.place, .reference = {variable}};
  std::size_t used = 1;
  if (const std::optional<std::string> part = variable->message != nullptr ? textAt(1) : std::nullopt) {
    target.reference.part = reading.wsdl.part(*variable->message, *part);
    used += target.reference.part != nullptr ? 1 : 0;
  }
  const std::optional<std::string> path = target.reference.isMessage() ? std::nullopt : textAt(used);
  if (path && followsPath) {
    target.expression = plainPath(exec, *path);
    used += target.expression ? 1 : 0;
  }
  add(std::move(target), !isCertain || used != arguments.size());
}

} // namespace

void readJavaCode(Reading& reading, const Node& exec, Activity& activity) {
  const std::vector<llvm::StringRef> tokens = tokensOf(exec.text.value);
  // From a node that it has fetched, Java can get to any other.
  const bool climbs = llvm::any_of(tokens, [](llvm::StringRef token) {
    return token == "getParentNode" || token == "getOwnerDocument" || token.endswith("Sibling");
  });
  for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
    const bool sets = tokens[index] == "setVariableData";
    if ((sets || tokens[index] == "getVariableData") && tokens[index + 1] == "(") {
      std::vector<std::optional<std::string>> arguments = argumentsIn(Tokens(tokens).drop_front(index + 1));
      arguments.resize(arguments.size() - (sets && !arguments.empty() ? 1 : 0));
      const bool isCertain = sets && alwaysRuns(Tokens(tokens).take_front(index));
      addAccess(reading, exec, arguments, sets || !climbs, isCertain, activity);
    }
  }
  std::set<std::string> textVariables;
  for (const Variable* named : variablesNamedIn(reading, exec.text.value)) {
    if (named->typeName.local == "string" && xml::isSchemaNamespace(named->typeName.space)) {
      textVariables.insert(named->name);
    }
  }
  if (!cannotThrow(tokens, textVariables)) {
    activity.extensions = {{"exec", exec.place, {}, faultsOfUnknownCode(reading, exec)}};
  }
}

} // namespace lowerc::bpel

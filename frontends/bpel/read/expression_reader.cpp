#include "frontends/bpel/read/expression_reader.h"

#include "frontends/bpel/read/extensions.h"
#include "frontends/bpel/read/project/project.h"
#include "frontends/bpel/read/tree_edits.h"
#include "frontends/bpel/read/xpath_building.h"
#include "frontends/common/xpath/functions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

namespace lowerc::bpel {

using ir::inQuotes;
using xml::Node;
using xml::XPath;

namespace {

/// An expression that could not be parsed still reads the variables that it names.
XPath unparsed(Reading& reading, const Node& holder, const std::string& language) {
  XPath tree = unknownValue(holder.place, "this expression in " + language);
  const llvm::Regex variable(isJavaScript(holder) ? "process\\.([[:alnum:]_]+(\\.[[:alnum:]_]+)?)"
                                                  : "\\$([^][[:space:]/(){},=<>!+*|'\"]+)");
  llvm::SmallVector<llvm::StringRef> match;
  for (llvm::StringRef rest = holder.text.value; variable.match(rest, &match);
       rest = rest.drop_front(match[0].end() - rest.begin())) {
    const auto [name, part] = match[1].split('.');
    const Variable* named = reading.names.findVariable(name.str());
    if (named != nullptr && named->message == nullptr) {
      tree.operands.push_back({.kind = XPath::Kind::Variable, .place = holder.place, .text = name.str()});
    } else if (named != nullptr && !part.empty() && reading.wsdl.part(*named->message, part.str()) != nullptr) {
      tree.operands.push_back({.kind = XPath::Kind::Variable, .place = holder.place, .text = match[1].str()});
    }
  }
  return tree;
}

/// ODE's parser stops at a quotation mark that opens nothing, and its samples have spread that habit.
std::optional<XPath> withoutStrayQuote(Reading& reading, const Node& holder) {
  xml::Text text = holder.text;
  const std::size_t last = text.value.find_last_not_of(" \t\r\n");
  if (last == 0 || (text.value[last] != '"' && text.value[last] != '\'')) {
    return std::nullopt;
  }
  text.value.resize(last);
  try {
    XPath tree = xml::parseXPath(holder, text);
    reading.findings.flaw(ir::code::syntax, text.placeAt(last), "this quotation mark opens nothing, and is ignored");
    return tree;
  } catch (const ir::Error&) {
    return std::nullopt;
  }
}

/// Most engines take XPath 2.0 without being told, so its syntax counts as well as its name.
bool isLaterLanguage(llvm::StringRef language, const std::string& text) {
  static const llvm::Regex syntax(
      "(for|let|some|every)[[:space:]]+\\$|"
      "[[:space:]]((cast|castable|treat) as|instance of|idiv|to|is|union|intersect|except)"
      "[[:space:](]|\\*:|\\(:|\\|\\||/[[:space:]]*\\(|/[-[:alnum:]:]+\\(|[0-9][eE][-+]?[0-9]|"
      "(^|[=,(])[[:space:]]*\\((\\)|[^()]*,)|[^,([:space:]]''|^[[:space:]]*<[[:alpha:]]");
  return language.contains("xpath2") || language.contains_insensitive("xquery") || syntax.match(text);
}

std::string languageOf(const Node& holder) {
  if (const xml::Attribute* own = holder.attributeCalled({oracleNamespace, "language"})) {
    return own->value;
  }
  return holder.inherited(holder.name.local == "query" ? "queryLanguage" : "expressionLanguage");
}

XPath parse(Reading& reading, const Node& holder) {
  if (holder["opaque"] == "yes") {
    return special(call::opaque, holder.place);
  }
  // IBM has constants as elements.
  for (const char* constant : {"true", "false"}) {
    if (childIn(holder, ibmNamespace, constant) != nullptr) {
      return special(constant, holder.place, {"", constant});
    }
  }
  if (holder.text.isBlank() && !holder.children.empty() && holder.children.front()->name.space == ibmNamespace) {
    return unknownValue(holder.place, "this expression in IBM's built-in language");
  }
  if (holder.text.isBlank()) {
    return special(call::fail, holder.place, {"the expression is empty", "subLanguageExecutionFault"});
  }
  const std::string language = languageOf(holder);
  const llvm::StringRef name(language);
  if (!name.empty() && !name.contains_insensitive("xpath") && !name.contains_insensitive("xquery")) {
    return unparsed(reading, holder, inQuotes(language));
  }
  try {
    return xml::parseXPath(holder, holder.text);
  } catch (const ir::Error& error) {
    const ir::Diagnostic& problem = error.diagnostic();
    if (problem.code == ir::code::limit) {
      throw;
    }
    if (std::optional<XPath> tree = withoutStrayQuote(reading, holder)) {
      return *tree;
    }
    if (problem.code == ir::code::malformedXml) {
      reading.findings.flaw(ir::code::unknownName, problem.place, problem.message);
      return unparsed(reading, holder, "an unknown namespace");
    }
    if (!isLaterLanguage(name, holder.text.value)) {
      reading.findings.fatal(problem.code, problem.place, problem.message);
    }
    return unparsed(reading, holder, "XPath 2.0 or XQuery");
  }
}

/// Also in the namespace of an older dialect, or with the customary prefix left undeclared.
bool isBpelCall(const XPath& part) {
  const std::string& space = part.function.space;
  const bool isOlder = space.starts_with("http://schemas.xmlsoap.org/ws/") && space.ends_with("/business-process/");
  return part.kind == XPath::Kind::Call && (space.starts_with("http://docs.oasis-open.org/wsbpel/2.0/process/") ||
                                            isOlder || space == "bpel:" || space == "bpws:");
}

bool isOracleCall(const XPath& part) {
  const std::string& space = part.function.space;
  return part.kind == XPath::Kind::Call &&
         (space == "http://schemas.oracle.com/xpath/extension" || space == "ora:" || space == "dvm:" ||
          space.starts_with("http://www.oracle.com/XSL/Transform/java/oracle.tip."));
}

class Resolver {
public:
  Resolver(Reading& reading, const Node& holder, Expression& expression)
      : reading_(reading), holder_(holder), expression_(expression) {}

  void resolve(XPath& part) {
    if (isBpelCall(part)) {
      part = function(part);
    } else if (isOracleCall(part)) {
      part = oracleFunction(part);
    } else if (isOdeCall(part) && part.function.local == "process-property") {
      part = deployedProperty(part);
    }
    if (part.kind == XPath::Kind::Path) {
      partAsStep(part);
    }
    if (part.kind == XPath::Kind::Variable && !expression_.variables.contains(part.text)) {
      variable(part);
    }
  }

private:
  /// The draft of 2004 saw a message as an element with a child for each part.
  void partAsStep(XPath& path) {
    if (path.operands.empty() || path.operands[0].kind != XPath::Kind::Variable || path.steps.empty()) {
      return;
    }
    const Variable* named = reading_.names.findVariable(path.operands[0].text);
    const xml::XPathStep& step = path.steps.front();
    if (named != nullptr && named->message != nullptr && step.axis == "child" && step.predicates.empty() &&
        step.test == "name" && reading_.wsdl.part(*named->message, step.name.local) != nullptr) {
      if (reading_.dialect().isStandard()) {
        reading_.findings.flaw(ir::code::invalidDocument, path.place,
                               "this is read as $" + named->name + "." + step.name.local);
      }
      path.operands[0].text += "." + step.name.local;
      path.steps.erase(path.steps.begin());
      if (path.steps.empty()) {
        path = XPath(path.operands[0]);
      }
    }
  }

  void variable(XPath& part) {
    if (part.text.find(':') != std::string::npos) {
      part = special(call::unknownText, part.place, {"", "the engine's variable " + inQuotes(part.text)});
      return;
    }
    const auto [name, partName] = llvm::StringRef(part.text).split('.');
    const Variable& named = reading_.names.variable(name.str(), part.place);
    if (named.isJson && !partName.empty()) {
      part = wrapped(unknownValue(part.place, "a member of a JSON variable"),
                     {XPath::Kind::Variable, part.place, name.str()});
      return;
    }
    expression_.variables[part.text] = referenceTo(reading_, named, partName.str(), part.place);
  }

  XPath function(const XPath& written) {
    const std::string& name = written.function.local;
    const std::vector<XPath>& arguments = written.operands;
    const bool allLiterals = !arguments.empty() && llvm::all_of(arguments, isLiteral);
    if (name == "doXslTransform") {
      return transform(written);
    }
    if (std::optional<XPath> nodes =
            name == "getVariableData" ? selectedBy(reading_, holder_, arguments) : std::nullopt) {
      return nodes->kind == XPath::Kind::Variable ? *nodes : wrapped(special(call::single, written.place), *nodes);
    }
    if (name == "getVariableProperty" && allLiterals && arguments.size() == 2) {
      Expression selected = selectProperty(reading_, reading_.names.variable(arguments[0].text, arguments[0].place),
                                           holder_.nameIn(arguments[1].text), written.place);
      expression_.variables.merge(selected.variables);
      return wrapped(special(call::single, written.place), std::move(selected.tree));
    }
    if (name == "getVariableProperty") {
      reading_.findings.flaw("SA00030", written.place, "getVariableProperty takes two quoted strings");
    }
    XPath unknown = unknownValue(written.place, "the result of the function " + inQuotes(written.text));
    unknown.operands = arguments;
    return unknown;
  }

  XPath oracleFunction(const XPath& written) {
    const std::string& name = written.function.local;
    const std::vector<XPath>& arguments = written.operands;
    if (std::optional<XPath> known = oracleVariableCall(reading_, holder_, written, expression_)) {
      return *known;
    }
    const bool transforms = name == "doXSLTransformForDoc" || name == "doXSLTransform" || name == "processXSLT";
    if (!transforms || arguments.empty() || arguments.size() % 2 != 0) {
      return written;
    }
    // Oracle passes each further source as a document, so its mapper writes `$response.payload/ns:root/...`.
    XPath transform = stylesheetCall(written);
    for (std::size_t index = 2; index < transform.operands.size(); index += 2) {
      XPath& value = transform.operands[index];
      value = wrapped(special(call::document, value.place), value);
    }
    return transform;
  }

  /// The text or element that ODE's descriptor gives for a property. The call stays as it is if there is none.
  XPath deployedProperty(const XPath& written) {
    if (written.operands.size() != 1 || !isLiteral(written.operands.front())) {
      return written;
    }
    const xml::QName name = holder_.nameIn(written.operands.front().text);
    const auto entry = readDeployment(holder_.place.file->name(), reading_.process.name.local);
    if (entry != nullptr) {
      for (const Node* property : entry->all("property")) {
        if (property->qualified("name") != name) {
          continue;
        }
        if (property->children.empty()) {
          return property->text.value.empty() ? written
                                              : XPath{XPath::Kind::Literal, written.place, property->text.value};
        }
        expression_.elements[name.str()] = {entry, property->children.front().get()};
        return special(call::element, written.place, {"", name.str()});
      }
    }
    return written;
  }

  /// A location is relative to the process. Of a URN, the last part is taken.
  std::vector<std::filesystem::path> stylesheetsAt(const XPath& location) const {
    const std::string& name = location.text;
    std::vector<std::filesystem::path> files = reading_.library.locate(name, location.place);
    if (files.empty() && name.starts_with("urn:")) {
      files = reading_.library.locate(name.substr(name.rfind(':') + 1), location.place);
    }
    if (files.empty() && reading_.file.composite != nullptr) {
      files = reading_.library.locate(name, reading_.file.composite->root().place);
    }
    return files;
  }

  XPath stylesheetCall(const XPath& written) {
    const std::vector<XPath>& arguments = written.operands;
    bool areNamed = true;
    for (std::size_t index = 0; index < arguments.size(); index += 2) {
      areNamed = areNamed && isLiteral(arguments[index]);
    }
    XPath result = special(call::transform, written.place, {});
    result.operands.assign(arguments.begin() + 1, arguments.end());
    if (!areNamed) {
      return result;
    }
    const std::vector<std::filesystem::path> files = stylesheetsAt(arguments[0]);
    result.function.space = inQuotes(arguments[0].text);
    if (files.size() == 1) {
      const std::string& path = result.function.local = files.front().lexically_normal().string();
      expression_.stylesheets[path] =
          ir::getOrCreate(reading_.stylesheets, path, [&] { return xslt::readStylesheet(path); });
    }
    return result;
  }

  XPath transform(const XPath& written) {
    const std::vector<XPath>& arguments = written.operands;
    Findings& findings = reading_.findings;
    if (arguments.size() < 2 || arguments.size() % 2 != 0) {
      findings.fatal("SA00040", written.place, "doXslTransform takes a stylesheet, a source and pairs of parameters");
      return unknownValue(written.place, "a transformation");
    }
    for (std::size_t index = 0; index < arguments.size(); index += 2) {
      if (!isLiteral(arguments[index])) {
        findings.flaw(index == 0 ? "SA00039" : "SA00041", arguments[index].place, "this must be a quoted string");
      }
    }
    const std::string& sheet = arguments[0].text;
    if (isLiteral(arguments[0]) && sheet.find(':') == std::string::npos && stylesheetsAt(arguments[0]).empty()) {
      return special(call::fail, written.place, {inQuotes(sheet) + " is not there", "xsltStylesheetNotFound"});
    }
    return stylesheetCall(written);
  }

  Reading& reading_;
  const Node& holder_;
  Expression& expression_;
};

void checkArity(XPath& part, Findings& findings) {
  const auto arity = part.kind == XPath::Kind::Call ? xpath::arityOf(part.text) : std::nullopt;
  const std::size_t given = part.operands.size();
  if (arity && (given < arity->first || given > arity->second)) {
    findings.flaw(ir::code::syntax, part.place,
                  inQuotes(part.text) + " does not take " + std::to_string(given) + " arguments");
    part.function = {"", "the result of this " + inQuotes(part.text)};
    part.text = call::unknown;
  }
}

/// The standard makes a string of a variable whose type may hold more than a double, such as `xsd:integer`. As a
/// predicate, that would select every item, whereas engines select by position.
void readAsPosition(Reading& reading, const Expression& expression, XPath& predicate) {
  if (predicate.kind != XPath::Kind::Variable || expression.isXPath2) {
    return;
  }
  const Reference& named = expression.variables.at(predicate.text);
  const xml::Type* type = named.part != nullptr ? named.part->type : named.variable->type;
  const bool hasElement = !(named.part != nullptr ? named.part->element : named.variable->element).empty();
  using Base = xml::SimpleType::Base;
  if (type == nullptr || hasElement || !type->simple || !type->text || type->text->isXPathNumber ||
      type->text->base == Base::String || type->text->base == Base::Boolean) {
    return;
  }
  if (reading.dialect().isStandard()) {
    reading.findings.warnings().add("non-standard", predicate.place,
                                    "the standard makes a string of $" + predicate.text +
                                        ", which selects every item; it is taken as a position, as engines do. Write "
                                        "number($" +
                                        predicate.text + "), or use the type xsd:int");
  }
  predicate = xml::callOf("number", {predicate}, predicate.place);
}

/// Java names a variable as it is.
void noteReadsOfJava(Reading& reading, const Node& holder, Expression& expression) {
  for (const Variable* variable : variablesNamedIn(reading, holder.text.value)) {
    expression.variables[variable->name] = {variable};
  }
}

/// The Guide has `getVariableData` fail for several nodes, and yet samples count them.
void admitSeveralNodes(XPath& part) {
  const std::string& name = part.function.local;
  // A function of the user's own may take a list too.
  const bool isForeign = !part.function.space.empty() && !isOracleCall(part) && !part.text.starts_with('#');
  const bool takesSet = name == "count" || name == "sum" || name.ends_with("-among-nodeset") || isForeign;
  for (XPath& argument : part.operands) {
    if (part.kind == XPath::Kind::Call && takesSet && argument.text == call::single) {
      argument.text = call::several;
    }
  }
}

/// `isTested` says that only whether the part selects anything counts.
void noteTestedNames(const XPath& part, bool isTested, std::set<std::string>& names) {
  static const std::set<std::string> tests = {"and", "or", "not", "boolean", "count", "exists", "empty"};
  for (const xml::XPathStep& step : part.steps) {
    if (isTested) {
      names.insert(step.name.local);
    }
  }
  for (const XPath& operand : part.operands) {
    noteTestedNames(operand,
                    tests.contains(part.text) ||
                        (isTested && (part.kind == XPath::Kind::Path || part.text.starts_with('#'))),
                    names);
  }
}

/// ODE's aliases may start from `/message/PART`.
void dropMessageSteps(const Alias& alias, XPath& query) {
  if (alias.part != nullptr && startsAtMessageElement(query, alias.part->name)) {
    query.steps.erase(query.steps.begin(), query.steps.begin() + 2);
    // A part that is declared by its type is that child itself.
    if (alias.part->element.empty() || query.steps.empty()) {
      query.text.clear();
    }
  }
}

bool describes(const Node& alias, const Variable& holder) {
  if (holder.message != nullptr) {
    return alias.qualified("messageType") == holder.message->name;
  }
  const xml::QName& name = holder.element.empty() ? holder.typeName : holder.element;
  return !name.empty() && alias.qualified(holder.element.empty() ? "type" : "element") == name;
}

std::optional<Alias> readAlias(Reading& reading, const Node& node, const Variable& holder) {
  Alias alias{holder.message != nullptr ? reading.wsdl.part(*holder.message, node["part"]) : nullptr};
  if (holder.message != nullptr && alias.part == nullptr) {
    reading.findings.flaw("SA00020", node.place,
                          "the alias names no part of " + inQuotes(holder.message->name.local) +
                              ", so the property's value is taken as unknown");
    return std::nullopt;
  }
  const Node* query = node.first("query");
  const xml::Attribute* older = node.find("query");
  const xml::Text text = query != nullptr ? query->text : older != nullptr ? older->text() : xml::Text();
  try {
    alias.query =
        text.isBlank() ? std::nullopt : std::optional(xml::parseXPath(query != nullptr ? *query : node, text));
  } catch (const ir::Error& error) {
    reading.findings.flaw(ir::code::syntax, error.diagnostic().place, error.diagnostic().message);
    return std::nullopt;
  }
  if (alias.query && reading.process.engine.hasMessageElement) {
    dropMessageSteps(alias, *alias.query);
  }
  bool namesVariable = false;
  XPath tree = alias.query.value_or(XPath());
  xml::forEachPart(tree,
                   [&](const XPath& part) { namesVariable = namesVariable || part.kind == XPath::Kind::Variable; });
  if (namesVariable) {
    reading.findings.flaw("SA00029", node.place, "the query of a property alias cannot use variables");
    return std::nullopt;
  }
  return alias;
}

} // namespace

bool isJavaScript(const Node& holder) {
  const std::string language = llvm::StringRef(languageOf(holder)).lower();
  return language == "js" || language == "javascript";
}

bool startsAtMessageElement(const XPath& query, const std::string& part) {
  return query.kind == XPath::Kind::Path && query.text == "/" && query.steps.size() >= 2 &&
         query.steps[0].name == xml::QName{"", "message"} && query.steps[1].name == xml::QName{"", part};
}

Expression readExpressionIn(Reading& reading, const Node& element, const xml::Attribute& attribute) {
  const Node holder{
      .name = {bpelNamespace, "condition"}, .place = attribute.place, .parent = &element, .text = attribute.text()};
  return readExpression(reading, &holder, attribute.place);
}

Reference referenceTo(Reading& reading, const Variable& variable, const std::string& part, const ir::Place& place) {
  if (part.empty() || variable.name.empty()) {
    return {&variable};
  }
  if (variable.message == nullptr) {
    reading.findings.fatal("SA00034", place,
                           "the variable " + inQuotes(variable.name) + " is no message, so it has no parts");
    return {&variable};
  }
  const xml::Part* found = reading.wsdl.part(*variable.message, part);
  if (found == nullptr) {
    const std::vector<std::string> known = ir::mapToVector(variable.message->parts, &xml::Part::name);
    reading.findings.fatal(ir::code::unknownName, place,
                           "in " + inQuotes(variable.name) + ": " + ir::unknownNameMessage("part", part, known));
  }
  return {&variable, found};
}

Expression failure(const std::string& fault, const std::string& why, const ir::Place& place) {
  return {special(call::fail, place, {why, fault})};
}

Expression readExpression(Reading& reading, const Node* holder, const ir::Place& place) {
  if (holder == nullptr) {
    return {special(call::opaque, place)};
  }
  Expression read{parse(reading, *holder)};
  const std::string language = llvm::StringRef(languageOf(*holder)).lower();
  read.isXPath2 = language.find("xpath2") != std::string::npos || language.find("xquery") != std::string::npos ||
                  xml::needsXPath2(read.tree);
  Resolver resolver(reading, *holder, read);
  xml::forEachPart(read.tree, [&](XPath& part) {
    if (part.function.space.starts_with("http://www.w3.org/") && part.function.space.ends_with("xpath-functions")) {
      part.text = part.function.local;
    }
    checkArity(part, reading.findings);
    resolver.resolve(part);
  });
  xml::forEachPart(read.tree, [&](XPath& part) {
    for (xml::XPathStep& step : part.steps) {
      for (XPath& predicate : step.predicates) {
        readAsPosition(reading, read, predicate);
      }
    }
  });
  const bool isOperand = holder->name.local == "from" || holder->name.local == "to";
  if (reading.process.engine.mayGetSeveralNodes) {
    xml::forEachPart(read.tree, admitSeveralNodes);
  }
  if (language.find("expression-lang/java") != std::string::npos) {
    noteReadsOfJava(reading, *holder, read);
  }
  if (llvm::StringRef(holder->name.local).endswith_insensitive("condition")) {
    noteTestedNames(read.tree, true, reading.testedNames);
  }
  xml::forEachPart(read.tree, [&](const XPath& part) {
    if (part.kind == XPath::Kind::Variable && read.variables.at(part.text).isMessage() &&
        (!isOperand || &part != &read.tree)) {
      reading.findings.flaw(ir::code::invalidDocument, part.place,
                            "XPath sees a message only by its parts, as in $" +
                                read.variables.at(part.text).variable->name + ".part; this value is taken as " +
                                (reading.process.engine.hasMessageElement ? "ODE's element 'message'" : "unknown"));
    }
  });
  return read;
}

Expression readJoinCondition(Reading& reading, const Node& holder, const std::vector<const Link*>& incoming) {
  Expression read{parse(reading, holder)};
  xml::forEachPart(read.tree, [&](XPath& part) {
    if (part.kind == XPath::Kind::Call && part.function.local == "getLinkStatus" && part.operands.size() == 1) {
      part = {XPath::Kind::Variable, part.place, std::string(part.operands.front().text)};
    }
    if (isBpelCall(part)) {
      reading.findings.fatal("SA00028", part.place, "a join condition can only ask about links");
    }
    checkArity(part, reading.findings);
    if (part.kind != XPath::Kind::Variable) {
      return;
    }
    for (const Link* link : incoming) {
      read.links[link->name] = link;
    }
    if (!read.links.contains(part.text)) {
      reading.findings.fatal(
          "SA00073", part.place,
          ir::unknownNameMessage("incoming link", part.text, ir::mapToVector(incoming, &Link::name)));
    }
  });
  return read;
}

std::optional<Alias> findAlias(Reading& reading, const xml::QName& property, const Variable& holder,
                               const ir::Place& place) {
  const bool isDefined = reading.library.lookUp("property", property, place) != nullptr;
  for (const bool inFolders : {false, true}) {
    if (inFolders) {
      reading.library.loadFolders();
    }
    for (const Node* alias : reading.library.propertyAliases()) {
      if (alias->qualified("propertyName") == property && describes(*alias, holder)) {
        return readAlias(reading, *alias, holder);
      }
    }
  }
  if (isDefined && (holder.message == nullptr || !holder.message->opaque)) {
    reading.findings.flaw("SA00021", place,
                          "no alias says where the property " + inQuotes(property.local) + " lies in " +
                              inQuotes(holder.message != nullptr ? holder.message->name.local : holder.name) +
                              ", so its value is taken as unknown");
  }
  return std::nullopt;
}

Expression selectProperty(Reading& reading, const Variable& variable, const xml::QName& property,
                          const ir::Place& place) {
  const std::optional<Alias> alias = findAlias(reading, property, variable, place);
  if (!alias) {
    return {unknownValue(place, "the property " + inQuotes(property.local))};
  }
  const std::string name = variable.name + (alias->part != nullptr ? "." + alias->part->name : "");
  return {pathFrom({XPath::Kind::Variable, place, name}, alias->query), {{name, {&variable, alias->part}}}};
}

} // namespace lowerc::bpel

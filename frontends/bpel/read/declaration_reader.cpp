#include "frontends/bpel/read/element_readers.h"
#include "frontends/bpel/read/extensions.h"
#include "frontends/bpel/read/project/project.h"
#include "frontends/bpel/read/vocabulary.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using ir::inQuotes;
using xml::Node;

namespace {

/// The names of declarations, which must differ.
std::string declaredName(Reading& reading, const Node& node, std::set<std::string>& taken, const char* code) {
  std::string name = reading.required(node, "name");
  if (!taken.insert(name).second) {
    reading.findings.fatal(code, node.place,
                           "there is another " + node.name.local + " named " + inQuotes(name) + " here");
  }
  return name;
}

void checkImport(Findings& findings, const Node& import, const Node& root) {
  const std::string& kind = root.name.local;
  const std::string actual = root["targetNamespace"];
  if (import["namespace"] != actual) {
    findings.flaw(import.find("namespace") != nullptr ? "SA00011" : "SA00012", import.place,
                  "the imported file has " + (actual.empty() ? "no target namespace" : "the namespace " + actual));
  }
  if ((kind == "schema" && !xml::isSchemaNamespace(import["importType"])) ||
      (kind == "definitions" && import["importType"] != xml::wsdlNamespace)) {
    findings.flaw("SA00013", import.place, "the import type of this file is " + root.name.space);
  }
}

/// The WADL of a REST service declares its faults as responses with the status of an error.
bool mayHaveUnknownFaults(Reading& reading, const Node& link) {
  const xml::Attribute* location = link.attributeCalled({oracleNamespace, "wadl"});
  if (location == nullptr) {
    return true;
  }
  std::vector<std::filesystem::path> files = reading.library.locate(location->value, link.place);
  if (files.empty() && reading.file.composite != nullptr) {
    files = reading.library.locate(location->value, reading.file.composite->root().place);
  }
  if (files.size() != 1) {
    reading.findings.flaw(ir::code::missingImport, location->place,
                          inQuotes(location->value) +
                              " is not there, so the faults of this service are unknown; give its folder with -I");
    return true;
  }
  const auto isError = [](const std::string& status) { return !status.starts_with('2'); };
  return xml::anyElement(*xml::parseFile(files.front()), [&](const Node& node) {
    return node.name.local == "fault" || llvm::any_of(xml::words(node["status"]), isError);
  });
}

PartnerLink readPartnerLink(Reading& reading, const Node& node, PartnerLink link) {
  const auto portType = [&](const char* role) {
    const bool isKnown = node.find(role) != nullptr && !isOpaque(node, role) && !node["partnerLinkType"].empty() &&
                         !isOpaque(node, "partnerLinkType");
    return isKnown ? reading.wsdl.portTypeOfRole(node, role) : nullptr;
  };
  link.type = node.qualified("partnerLinkType");
  link.myRole = node["myRole"];
  link.partnerRole = node["partnerRole"];
  link.mayHaveUnknownFaults = mayHaveUnknownFaults(reading, node);
  link.myPortType = portType("myRole");
  link.partnerPortType = portType("partnerRole");
  if (link.myRole.empty() && link.partnerRole.empty()) {
    reading.findings.flaw("SA00016", node.place, "a partner link needs 'myRole', 'partnerRole' or both");
    link.myRole = link.partnerRole = "opaque";
  } else if (link.partnerRole.empty() && node.find("initializePartnerRole") != nullptr) {
    reading.findings.flaw("SA00017", node.place, "'initializePartnerRole' needs a 'partnerRole'");
  }
  return link;
}

void readProperties(Reading& reading, const Node& node, CorrelationSet& set) {
  for (const std::string& written : xml::words(reading.required(node, "properties"))) {
    const xml::QName name = node.nameIn(written);
    const Node* property = reading.library.lookUp("property", name, node.find("properties")->place);
    if (property != nullptr && property->find("type") != nullptr) {
      if (const xml::Type& type = reading.schemas.typeNamed(*property, "type"); !type.simple && !type.opaque) {
        reading.findings.flaw("SA00045", node.place, "the property " + inQuotes(name.local) + " has no simple type");
      }
    }
    const bool isTaken = set.values.find(name.local) != nullptr;
    set.properties.push_back(name);
    set.values.parts.push_back({isTaken ? name.str() : name.local, {}, &reading.schemas.builtIn("string")});
  }
}

struct TypeAttributes {
  const char* message;
  const char* element;
  const char* type;
  const char* rule;
};

Variable readType(Reading& reading, const Node& node, Variable variable, const TypeAttributes& attributes) {
  const auto isGiven = [&](const char* each) { return node.find(each) != nullptr && !isOpaque(node, each); };
  const auto given = {attributes.message, attributes.element, attributes.type};
  const auto count = llvm::count_if(given, isGiven);
  variable.isJson = node.attributeCalled({oracleNamespace, "json"}) != nullptr;
  if (count > 1 || (count == 0 && !reading.dialect().isAbstract && !variable.isJson)) {
    reading.findings.report(count > 1, attributes.rule, node.place,
                            "the variable " + inQuotes(variable.name) + " needs exactly one type" +
                                (count > 1 ? "" : "; it is taken as opaque"));
  }
  if (isGiven(attributes.message)) {
    variable.message = &reading.wsdl.message(node, attributes.message);
  } else if (variable.isJson) {
    variable.type = &reading.schemas.anyType();
  } else if (isGiven(attributes.element)) {
    variable.element = node.qualified(attributes.element);
    variable.type = &reading.schemas.elementNamed(node, attributes.element);
  } else {
    variable.typeName = node.qualified(attributes.type);
    variable.type =
        isGiven(attributes.type) ? &reading.schemas.typeNamed(node, attributes.type) : &reading.schemas.opaque();
  }
  return variable;
}

std::optional<ExternalRow> readExternalRow(Reading& reading, const Node& variable) {
  const xml::Attribute* id = variable.attributeCalled({odeVariablesNamespace, "id"});
  const xml::Attribute* keys = variable.attributeCalled({odeVariablesNamespace, "relates-to"});
  if (id == nullptr && keys == nullptr) {
    return std::nullopt;
  }
  ExternalRow row{keys != nullptr ? &reading.names.variable(keys->value, keys->place) : nullptr};
  const auto entry = readDeployment(variable.place.file->name(), reading.process.name.local);
  if (entry == nullptr || id == nullptr) {
    return row;
  }
  for (const std::unique_ptr<Node>& table : entry->children) {
    if (table->name.space != odeVariablesNamespace || (*table)["id"] != id->value) {
      continue;
    }
    xml::forEachElement(*table, [&](const Node& each) {
      if (each.name.local == "column") {
        static const std::set<std::string> knownToEngine = {"sequence", "expression", "pid", "iid"};
        row.columns.push_back({each["name"], isYes(each["key"]), knownToEngine.contains(each["generator"])});
      }
    });
  }
  return row;
}

} // namespace

void readImports(Reading& reading, const Node& process) {
  for (const Node* import : process.all("import")) {
    const std::string type = (*import)["importType"];
    const std::string location = (*import)["location"];
    // Oracle imports the classes that its Java code uses so.
    if (type.starts_with(oracleNamespace)) {
      continue;
    }
    const bool looksKnown = location.ends_with(".wsdl") || location.ends_with(".xsd");
    if (!looksKnown && !type.empty() && type != xml::wsdlNamespace && !xml::isSchemaNamespace(type)) {
      reading.findings.flaw(ir::code::missingImport, import->place,
                            "an import of type " + inQuotes(type) + " is not read");
    } else if (const Node* root = reading.library.addImport(*import, "location")) {
      checkImport(reading.findings, *import, *root);
    }
  }
  for (const Node* extension : process.listed("extensions", "extension")) {
    if ((*extension)["mustUnderstand"] == "yes" && !isKnownExtension((*extension)["namespace"])) {
      reading.findings.flaw(ir::code::approximation, extension->place,
                            "the mandatory extension " + inQuotes((*extension)["namespace"]) +
                                " is not understood; its elements may only act on the variables that they name");
    }
  }
}

void declareInterface(Reading& reading, const Node& node, Activity& scope) {
  NamesInScope::Level& level = reading.names.innermost();
  Process& process = reading.process;
  std::set<std::string> taken;
  for (const Node* each : node.listed("partnerLinks", "partnerLink")) {
    if (level.arguments.partnerLinks.contains((*each)["name"])) {
      continue;
    }
    level.partnerLinks.push_back(&process.partnerLinks.emplace_back(
        readPartnerLink(reading, *each, {declaredName(reading, *each, taken, "SA00018"), each->place, &scope})));
  }
  taken.clear();
  for (const Node* each : node.listed("messageExchanges", "messageExchange")) {
    scope.messageExchanges.push_back(&process.messageExchanges.emplace_back(
        MessageExchange{declaredName(reading, *each, taken, ir::code::duplicateName), each->place}));
  }
  level.messageExchanges = scope.messageExchanges;
  taken.clear();
  for (const Node* each : node.listed("correlationSets", "correlationSet")) {
    CorrelationSet& set = process.correlationSets.emplace_back(
        CorrelationSet{declaredName(reading, *each, taken, "SA00044"), each->place});
    readProperties(reading, *each, set);
    scope.correlationSets.push_back(&set);
  }
  level.correlationSets = scope.correlationSets;
}

void declareVariables(Reading& reading, const Node& node, Activity& scope, const char* code) {
  const NamesInScope::Arguments& arguments = reading.names.innermost().arguments;
  std::set<std::string> own;
  for (const Node* each : node.listed("variables", "variable")) {
    if (arguments.variables.contains((*each)["name"])) {
      continue;
    }
    const bool isPassed = arguments.values.contains((*each)["name"]);
    std::optional<Operand> from;
    if (isPassed) {
      from = arguments.values.at((*each)["name"]);
    } else if (const Node* initial = each->first("from")) {
      from = readOperand(reading, *initial);
    }
    Variable variable = readType(reading, *each, {reading.required(*each, "name"), each->place},
                                 {"messageType", "element", "type", "SA00025"});
    variable.external = readExternalRow(reading, *each);
    const bool isRepeat = !own.insert(variable.name).second;
    scope.variables.push_back(&reading.names.declare(std::move(variable), isRepeat ? "SA00023" : code));
    if (from) {
      const auto position = isPassed ? scope.copies.begin() + scope.arguments++ : scope.copies.end();
      scope.copies.insert(
          position, {*from, {.place = isPassed ? from->place : each->place, .reference = {scope.variables.back()}}});
    }
  }
}

void declareFaultVariable(Reading& reading, const Node& node, Branch& handler) {
  const std::string name = node["faultVariable"];
  const bool isTyped = node.find("faultMessageType") != nullptr || node.find("faultElement") != nullptr;
  if (name.empty()) {
    if (isTyped) {
      reading.findings.flaw("SA00081", node.place, "a fault's type needs a 'faultVariable', and is ignored");
    }
    if (handler.kind == "catch" && node["faultName"].empty()) {
      reading.findings.fatal(ir::code::invalidDocument, node.place, "<catch> needs 'faultName' or 'faultVariable'");
    }
    return;
  }
  handler.faultVariable = isTyped ? nullptr : reading.names.findVariable(name);
  handler.declaresVariable = handler.faultVariable == nullptr;
  if (handler.declaresVariable) {
    handler.faultVariable = &reading.names.declare(
        readType(reading, node, {name, node.place}, {"faultMessageType", "faultElement", "", "SA00081"}), "SA00023");
  } else if (reading.dialect().isStandard()) {
    reading.findings.flaw("SA00081", node.place, "a 'faultVariable' needs a type; that of the outer variable is taken");
  }
}

void declareLinks(Reading& reading, const Node& node, Activity& flow) {
  std::set<std::string> taken;
  for (const Node* each : node.listed("links", "link")) {
    Link& link =
        reading.process.links.emplace_back(Link{declaredName(reading, *each, taken, "SA00064"), each->place, &flow});
    reading.names.innermost().links.push_back(&link);
    flow.links.push_back(&link);
  }
}

} // namespace lowerc::bpel

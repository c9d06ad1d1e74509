#include "frontends/bpel/read/extensions.h"

#include "frontends/bpel/read/tree_edits.h"
#include "frontends/bpel/read/vocabulary.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::bpel {

using xml::Node;

namespace {

void scanText(Reading& reading, const std::string& text, Extension& extension) {
  for (const Variable* named : variablesNamedIn(reading, text)) {
    ir::addOnce(extension.variables, named);
  }
}

void scanElement(Reading& reading, const Node& node, Extension& extension) {
  if (!node["faultName"].empty()) {
    ir::addOnce(extension.faults, reading.faultName(node));
  }
  // An operation that names its target only reads what it copies from.
  if (isActivity(node) || node.name.local == "from" || node.name.local == "annotation") {
    return;
  }
  scanText(reading, node.text.value, extension);
  for (const xml::Attribute& attribute : node.attributes) {
    scanText(reading, attribute.value, extension);
  }
  for (const std::unique_ptr<Node>& child : node.children) {
    scanElement(reading, *child, extension);
  }
}

} // namespace

bool isAnnotation(const Node& foreign) {
  static const std::set<std::string> names = {"annotation", "documentation", "trace", "failureHandling", "property"};
  return names.contains(foreign.name.local);
}

bool isUnderstood(const xml::QName& name) {
  static const std::map<std::string, std::vector<std::string>> names = {
      {oracleNamespace,
       xml::words(
           "annotation name language skipCondition ignoreMissingFromData insertMissingToData invokeAsDetail "
           "detailLabel for until wadl method json entity.si headerVariable inputHeaderVariable outputHeaderVariable "
           "property inputProperty outputProperty toProperties fromProperties preAssert preAsserts postAssert "
           "postAsserts inlineSubProcess subProcess arguments argumentRequired")},
      {ibmNamespace,
       xml::words("id displayName description documentation version validFrom businessRelevant "
                  "executionMode transactionalBehavior continueOnError input output true false otherwise")},
      {sunNamespaces, {"ignoreMissingFromData"}},
      {activeBpelNamespaces, {"createTargetXPath", "disableSelectionFailure"}},
      {odeVariablesNamespace, {"id", "relates-to"}},
      {odeRecoveryNamespace, {"failureHandling"}}};
  static const std::vector<std::string> ofEditors = {
      "http://xmlns.oracle.com/soa/designer", "http://schemas.oracle.com/bpel/extension/workflow",
      "http://schemas.oracle.com/bpel/extensions/workflow", std::string(sunNamespaces) + "Editor"};
  const auto isItsSpace = [&](const std::string& start) { return name.space.starts_with(start); };
  return llvm::any_of(ofEditors, isItsSpace) || llvm::any_of(names, [&](const auto& entry) {
           return isItsSpace(entry.first) && llvm::is_contained(entry.second, name.local);
         });
}

bool isKnownExtension(const std::string& space) {
  return space == restNamespace || space == peopleNamespace || space == oracleNamespace || space == ibmNamespace ||
         space == std::string(activeBpelNamespaces) + "query_handling";
}

std::vector<const Variable*> variablesNamedIn(Reading& reading, const std::string& text) {
  llvm::SmallVector<llvm::StringRef> tokens;
  llvm::SplitString(text, tokens, " \t\r\n$.,;:/()[]{}<>=!&|+*'\"`@?");
  std::vector<const Variable*> variables;
  for (const llvm::StringRef token : tokens) {
    if (const Variable* named = reading.names.findVariable(token.str())) {
      ir::addOnce(variables, named);
    }
  }
  return variables;
}

std::vector<xml::QName> faultsOfUnknownCode(Reading& reading, const Node& element) {
  std::vector<xml::QName> faults = {undeclaredFault};
  for (const Node* scope = element.parent; scope != nullptr; scope = scope->parent) {
    for (const Node* handler : scope->listed("faultHandlers", "catch")) {
      if (const xml::QName name = reading.faultName(*handler); !name.empty()) {
        ir::addOnce(faults, name);
      }
    }
  }
  return faults;
}

Extension readExtension(Reading& reading, const Node& element) {
  Extension extension{element.name.local, element.place, {}, faultsOfUnknownCode(reading, element)};
  if (element.name.space != bpelNamespace) {
    scanElement(reading, element, extension);
  }
  for (const std::unique_ptr<Node>& child : element.children) {
    if (element.name.space == bpelNamespace && child->name.space != bpelNamespace && !isAnnotation(*child)) {
      extension.name = child->name.local;
      // IBM gives Java a null for a variable that has no value.
      extension.needsValues = child->name != xml::QName{ibmNamespace, "script"};
      extension.runsUnseen =
          child->name == xml::QName{oracleNamespace, "call"} && childIn(*child, bpelNamespace, "scope") == nullptr;
      scanElement(reading, *child, extension);
    }
  }
  reading.findings.flaw(ir::code::approximation, element.place, extension.whyApproximate());
  return extension;
}

std::vector<Extension> readAttachedExtensions(Reading& reading, const Node& activity) {
  std::vector<Extension> extensions;
  for (const xml::Attribute& attribute : activity.attributes) {
    if (!attribute.name.space.empty() && !isUnderstood(attribute.name) &&
        llvm::StringRef(attribute.name.local).contains_insensitive("variable")) {
      scanText(reading, attribute.value, extensions.emplace_back(Extension{attribute.name.local, attribute.place}));
    }
  }
  for (const std::unique_ptr<Node>& child : activity.children) {
    if (child->name.space != bpelNamespace && !isAnnotation(*child) && !isUnderstood(child->name)) {
      scanElement(reading, *child, extensions.emplace_back(Extension{child->name.local, child->place}));
    }
  }
  std::erase_if(extensions, [](const Extension& each) { return each.variables.empty() && each.faults.empty(); });
  for (Extension& extension : extensions) {
    llvm::append_range(extension.faults, faultsOfUnknownCode(reading, activity));
  }
  return extensions;
}

} // namespace lowerc::bpel

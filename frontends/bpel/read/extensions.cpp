#include "frontends/bpel/read/extensions.h"

#include "frontends/bpel/read/tree_edits.h"
#include "frontends/bpel/read/vocabulary.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::bpel {

using xml::Node;

namespace {

class ExtensionScan {
public:
  ExtensionScan(Reading& reading, Extension& extension) : reading_(reading), extension_(extension) {}

  void text(const std::string& written) {
    for (const Variable* named : variablesNamedIn(reading_, written)) {
      ir::addOnce(extension_.variables, named);
    }
  }

  void element(const Node& node) {
    if (!node["faultName"].empty() && !llvm::is_contained(extension_.faults, reading_.faultName(node))) {
      extension_.faults.push_back(reading_.faultName(node));
    }
    // An operation that names its target only reads what it copies from.
    if (isActivity(node) || node.name.local == "from" || node.name.local == "annotation") {
      return;
    }
    text(node.text.value);
    for (const xml::Attribute& attribute : node.attributes) {
      text(attribute.value);
    }
    for (const std::unique_ptr<Node>& child : node.children) {
      element(*child);
    }
  }

private:
  Reading& reading_;
  Extension& extension_;
};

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
    const Variable* named = reading.names.findVariable(token.str());
    if (named != nullptr && !llvm::is_contained(variables, named)) {
      variables.push_back(named);
    }
  }
  return variables;
}

std::vector<xml::QName> faultsOfUnknownCode(Reading& reading, const Node& element) {
  std::vector<xml::QName> faults = {undeclaredFault};
  for (const Node* scope = element.parent; scope != nullptr; scope = scope->parent) {
    for (const Node* handler : scope->listed("faultHandlers", "catch")) {
      const xml::QName name = reading.faultName(*handler);
      if (!name.empty() && !llvm::is_contained(faults, name)) {
        faults.push_back(name);
      }
    }
  }
  return faults;
}

Extension readExtension(Reading& reading, const Node& element) {
  Extension extension{element.name.local, element.place, {}, faultsOfUnknownCode(reading, element)};
  if (element.name.space != bpelNamespace) {
    ExtensionScan(reading, extension).element(element);
  }
  for (const std::unique_ptr<Node>& child : element.children) {
    if (element.name.space == bpelNamespace && child->name.space != bpelNamespace && !isAnnotation(*child)) {
      extension.name = child->name.local;
      // IBM gives Java a null for a variable that has no value.
      extension.needsValues = child->name != xml::QName{ibmNamespace, "script"};
      extension.runsUnseen =
          child->name == xml::QName{oracleNamespace, "call"} && childIn(*child, bpelNamespace, "scope") == nullptr;
      ExtensionScan(reading, extension).element(*child);
    }
  }
  reading.findings.flaw(ir::code::approximation, element.place,
                        ir::inQuotes(extension.name) +
                            " is not understood; it may fault, and may read and write any variable that it names");
  return extension;
}

std::vector<Extension> readAttachedExtensions(Reading& reading, const Node& activity) {
  std::vector<Extension> extensions;
  for (const xml::Attribute& attribute : activity.attributes) {
    if (!attribute.name.space.empty() && !isUnderstood(attribute.name) &&
        llvm::StringRef(attribute.name.local).contains_insensitive("variable")) {
      ExtensionScan(reading, extensions.emplace_back(Extension{attribute.name.local, attribute.place}))
          .text(attribute.value);
    }
  }
  for (const std::unique_ptr<Node>& child : activity.children) {
    if (child->name.space != bpelNamespace && !isAnnotation(*child) && !isUnderstood(child->name)) {
      ExtensionScan(reading, extensions.emplace_back(Extension{child->name.local, child->place})).element(*child);
    }
  }
  std::erase_if(extensions, [](const Extension& each) { return each.variables.empty() && each.faults.empty(); });
  for (Extension& extension : extensions) {
    llvm::append_range(extension.faults, faultsOfUnknownCode(reading, activity));
  }
  return extensions;
}

} // namespace lowerc::bpel

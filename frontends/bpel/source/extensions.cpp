#include "frontends/bpel/source/extensions.h"

#include "frontends/bpel/source/vocabulary.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace lowerc::bpel {

using xml::Node;

namespace {

class ExtensionScan {
public:
  ExtensionScan(Reading& reading, Extension& extension) : reading_(reading), extension_(extension) {}

  void text(const std::string& written) {
    llvm::SmallVector<llvm::StringRef> tokens;
    llvm::SplitString(written, tokens, " \t\r\n$.,;:/()[]{}<>=!&|+*'\"`@?");
    for (const llvm::StringRef token : tokens) {
      const Variable* named = reading_.names.findVariable(token.str());
      if (named != nullptr && std::count(extension_.variables.begin(), extension_.variables.end(), named) == 0) {
        extension_.variables.push_back(named);
      }
    }
  }

  void element(const Node& node) {
    if (!node["faultName"].empty()) {
      extension_.faults.push_back(reading_.faultName(node));
    }
    // An operation that names its target only reads what it copies from, and an assertion writes nothing.
    if (isActivity(node) || node.name.local == "from" ||
        llvm::StringRef(node.name.local).endswith_insensitive("assert")) {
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

Extension readExtension(Reading& reading, const Node& wrapper) {
  Extension extension{wrapper.name.local, wrapper.place};
  for (const std::unique_ptr<Node>& child : wrapper.children) {
    if (child->name.space != bpelNamespace) {
      extension.name = child->name.local;
      ExtensionScan(reading, extension).element(*child);
    }
  }
  reading.findings.flaw(ir::code::approximation, wrapper.place,
                        ir::inQuotes(extension.name) + " is not understood; it may write any variable that it names");
  return extension;
}

std::vector<Extension> readAttachedExtensions(Reading& reading, const Node& activity) {
  std::vector<Extension> extensions;
  for (const xml::Attribute& attribute : activity.attributes) {
    if (!attribute.name.space.empty() && llvm::StringRef(attribute.name.local).contains_insensitive("variable")) {
      ExtensionScan(reading, extensions.emplace_back(Extension{attribute.name.local, attribute.place}))
          .text(attribute.value);
    }
  }
  for (const std::unique_ptr<Node>& child : activity.children) {
    if (child->name.space != bpelNamespace && !isAnnotation(*child)) {
      ExtensionScan(reading, extensions.emplace_back(Extension{child->name.local, child->place})).element(*child);
    }
  }
  std::erase_if(extensions, [](const Extension& each) { return each.variables.empty() && each.faults.empty(); });
  return extensions;
}

} // namespace lowerc::bpel

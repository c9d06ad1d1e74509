#include "frontends/bpel/vocabulary.h"

#include "frontends/bpel/syntax.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <set>

namespace lowerc::bpel {

using ir::Error;
using ir::inQuotes;
using xml::Node;

namespace {

/// Children carry `*` if they may repeat. `ACTIVITY` stands for any activity, and `TEXT` for an expression.
struct Form {
  const char* attributes;
  const char* children;
  bool isActivity = false;
};

const std::map<std::string, Form>& forms() {
  static const std::map<std::string, Form> table = {
      {"process",
       {"name targetNamespace queryLanguage expressionLanguage suppressJoinFailure exitOnStandardFault",
        "extensions import* partnerLinks variables faultHandlers ACTIVITY"}},
      {"extensions", {"", "extension*"}},
      {"extension", {"namespace mustUnderstand", ""}},
      {"import", {"namespace location importType", ""}},
      {"partnerLinks", {"", "partnerLink*"}},
      {"partnerLink", {"name partnerLinkType myRole partnerRole initializePartnerRole", ""}},
      {"variables", {"", "variable*"}},
      {"variable", {"name messageType type element", "from"}},
      {"faultHandlers", {"", "catch* catchAll"}},
      {"catch", {"faultName faultVariable faultMessageType faultElement", "ACTIVITY"}},
      {"catchAll", {"", "ACTIVITY"}},
      {"targets", {"", "joinCondition target*"}},
      {"target", {"linkName", ""}},
      {"sources", {"", "source*"}},
      {"source", {"linkName", "transitionCondition"}},
      {"links", {"", "link*"}},
      {"link", {"name", ""}},
      {"copy", {"keepSrcElementName ignoreMissingFromData", "from to"}},
      {"from", {"variable part expressionLanguage", "query literal TEXT"}},
      {"to", {"variable part expressionLanguage", "query TEXT"}},
      {"query", {"queryLanguage", "TEXT"}},
      {"condition", {"expressionLanguage", "TEXT"}},
      {"joinCondition", {"expressionLanguage", "TEXT"}},
      {"transitionCondition", {"expressionLanguage", "TEXT"}},
      {"for", {"expressionLanguage", "TEXT"}},
      {"until", {"expressionLanguage", "TEXT"}},
      {"elseif", {"", "condition ACTIVITY"}},
      {"else", {"", "ACTIVITY"}},
      {"onMessage", {"partnerLink portType operation variable", "ACTIVITY"}},
      {"onAlarm", {"", "for until ACTIVITY"}},
      {"receive", {"partnerLink portType operation variable createInstance", "", true}},
      {"reply", {"partnerLink portType operation variable faultName", "", true}},
      {"invoke", {"partnerLink portType operation inputVariable outputVariable", "catch* catchAll", true}},
      {"assign", {"validate", "copy*", true}},
      {"empty", {"", "", true}},
      {"exit", {"", "", true}},
      {"throw", {"faultName faultVariable", "", true}},
      {"wait", {"", "for until", true}},
      {"sequence", {"", "ACTIVITY*", true}},
      {"if", {"", "condition ACTIVITY elseif* else", true}},
      {"pick", {"createInstance", "onMessage* onAlarm*", true}},
      {"while", {"", "condition ACTIVITY", true}},
      {"repeatUntil", {"", "ACTIVITY condition", true}},
      {"flow", {"", "links ACTIVITY*", true}},
      {"scope", {"isolated exitOnStandardFault", "variables faultHandlers ACTIVITY", true}}};
  return table;
}

std::vector<std::string> words(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, ' ', -1, false);
  return {parts.begin(), parts.end()};
}

bool among(const std::vector<std::string>& list, const std::string& word) {
  return std::find(list.begin(), list.end(), word) != list.end();
}

/// The rest of WS-BPEL 2.0, and of the common vendor attributes that change what a copy does.
bool isKnownButUnsupported(const std::string& name) {
  static const std::vector<std::string> names = words(
      "compensate compensateScope compensationHandler correlations correlationSets endpointReference "
      "eventHandlers extensionActivity extensionAssignOperation forEach fromParts header insertMissingToData "
      "ignoreUninitializedFromVariable messageExchange messageExchanges partnerLink partnerLinks property rethrow "
      "terminationHandler toParts validate");
  return among(names, name);
}

[[noreturn]] void refuse(const ir::Place& place, const std::string& what) {
  throw Error(ir::code::unsupported, place, what + " is not supported yet");
}

class VocabularyCheck {
public:
  VocabularyCheck(const Node& process, ir::Warnings& warnings) : warnings_(warnings) {
    for (const Node* extensions : process.all("extensions")) {
      for (const Node* extension : extensions->all("extension")) {
        if ((*extension)["mustUnderstand"] == "yes") {
          refuse(extension->place, "the mandatory extension " + inQuotes((*extension)["namespace"]));
        }
        optional_.insert((*extension)["namespace"]);
      }
    }
  }

  void element(const Node& node) {
    const Form& form = forms().at(node.name.local);
    const std::string standard = form.isActivity ? "name suppressJoinFailure " : "";
    for (const xml::Attribute& each : node.attributes) {
      attribute(node, each, words(standard + form.attributes));
    }
    const std::vector<std::string> allowed =
        words(std::string(form.isActivity ? "targets sources " : "") + form.children);
    if (!node.text.isBlank() && !among(allowed, "TEXT")) {
      throw Error(ir::code::invalidDocument, node.text.placeAt(node.text.value.find_first_not_of(" \t\r\n")),
                  "text cannot stand in <" + node.name.local + ">");
    }
    std::set<std::string> seen;
    for (const std::unique_ptr<Node>& each : node.children) {
      if (each->name.space != bpelNamespace) {
        foreign(*each);
      } else if (each->name.local != "documentation") {
        child(*each, allowed, seen);
      }
    }
  }

private:
  void attribute(const Node& node, const xml::Attribute& given, const std::vector<std::string>& allowed) {
    static const std::vector<std::string> switches =
        words("suppressJoinFailure exitOnStandardFault createInstance validate isolated keepSrcElementName "
              "ignoreMissingFromData mustUnderstand");
    static const std::vector<std::string> onlyOff = words("validate isolated keepSrcElementName");
    const std::string& name = given.name.local;
    if (!given.name.space.empty()) {
      if (!given.name.space.starts_with("http://www.w3.org/") && ignored_.insert(given.name).second) {
        warnings_.add(ir::code::ignoredExtension, given.place,
                      "the extension attribute " + inQuotes(given.name.str()) + " is ignored, here and further on");
      }
    } else if (!among(allowed, name)) {
      if (isKnownButUnsupported(name)) {
        refuse(given.place, "the attribute " + inQuotes(name) + " of <" + node.name.local + ">");
      }
      throw Error(ir::code::invalidDocument, given.place,
                  "in <" + node.name.local + ">: " + ir::unknownNameMessage("attribute", name, allowed));
    } else if (among(switches, name) && node[name] != "yes" && node[name] != "no") {
      throw Error(ir::code::invalidDocument, given.place, inQuotes(name) + " is either yes or no");
    } else if (among(onlyOff, name) && node[name] == "yes") {
      refuse(given.place, name + "=\"yes\"");
    }
  }

  void foreign(const Node& node) {
    if (!optional_.contains(node.name.space)) {
      refuse(node.place, "the extension element " + inQuotes(node.name.str()));
    }
    warnings_.add(ir::code::ignoredExtension, node.place,
                  "the optional extension " + inQuotes(node.name.str()) + " is ignored");
  }

  void child(const Node& node, const std::vector<std::string>& allowed, std::set<std::string>& seen) {
    const std::string& name = node.name.local;
    const std::string key = isActivity(node) ? "ACTIVITY" : name;
    const std::string within = " in <" + node.parent->name.local + ">";
    if (!among(allowed, key) && !among(allowed, key + "*")) {
      if (isKnownButUnsupported(name)) {
        refuse(node.place, "<" + name + ">" + (forms().contains(name) ? within : ""));
      }
      std::vector<std::string> known;
      for (const auto& form : forms()) {
        known.push_back(form.first);
      }
      throw Error(ir::code::invalidDocument, node.place,
                  forms().contains(name) ? "<" + name + "> cannot stand" + within
                                         : ir::unknownNameMessage("element", name, known));
    }
    if (!seen.insert(key).second && among(allowed, key)) {
      throw Error(ir::code::invalidDocument, node.place,
                  isActivity(node) ? "only one activity can stand" + within + "; put them in a <sequence>"
                                   : "a second <" + name + ">" + within);
    }
    if (name != "literal" && !forms().contains(name)) {
      throw Error(ir::code::invalidDocument, node.place, ir::unknownNameMessage("element", name, {}));
    }
    if (name != "literal") {
      element(node);
    }
  }

  ir::Warnings& warnings_;
  std::set<std::string> optional_;
  std::set<xml::QName> ignored_;
};

} // namespace

bool isActivity(const Node& node) {
  const auto form = forms().find(node.name.local);
  return node.name.space == bpelNamespace && form != forms().end() && form->second.isActivity;
}

void checkVocabulary(const Node& process, ir::Warnings& warnings) {
  static const std::map<std::string, std::string> dialects = {
      {"http://schemas.xmlsoap.org/ws/2003/03/business-process/", "BPEL4WS 1.1"},
      {"http://schemas.xmlsoap.org/ws/2004/03/business-process/", "the 2004 draft of WS-BPEL"},
      {"http://docs.oasis-open.org/wsbpel/2.0/process/abstract", "an abstract process"}};
  if (dialects.contains(process.name.space)) {
    refuse(process.place, dialects.at(process.name.space));
  }
  if (process.name != xml::QName{bpelNamespace, "process"}) {
    throw Error(ir::code::invalidDocument, process.place,
                "the root is " + inQuotes(process.name.str()) + ", not a <process> in the namespace " + bpelNamespace);
  }
  VocabularyCheck(process, warnings).element(process);
}

} // namespace lowerc::bpel

#include "frontends/bpel/read/vocabulary.h"

#include "frontends/bpel/read/extensions.h"
#include "ir/core/ranges.h"

#include <set>

namespace lowerc::bpel {

using ir::inQuotes;
using xml::Node;
using xml::words;

namespace {

/// Children carry `*` if they may repeat. `ACTIVITY` stands for any activity, `TEXT` for an expression, and `ANY` for
/// content that is not BPEL's.
struct Form {
  Form(const std::string& attributeNames, const std::string& childNames, bool activity = false)
      : attributes(words((activity ? "name suppressJoinFailure " : "") + attributeNames)),
        children(words((activity ? "targets sources " : "") + childNames)), isActivity(activity) {}

  std::vector<std::string> attributes;
  std::vector<std::string> children;
  bool isActivity;
};

const std::map<std::string, Form>& forms() {
  static const std::string scopeParts =
      "partnerLinks* messageExchanges* variables* correlationSets* faultHandlers eventHandlers* ACTIVITY ";
  static const std::string port = "partnerLink portType operation ";
  static const Form expression("expressionLanguage opaque", "TEXT");
  static const Form body("", "ACTIVITY");
  static const std::map<std::string, Form> table = {
      {"process",
       {"name targetNamespace queryLanguage expressionLanguage suppressJoinFailure exitOnStandardFault isolated "
        "abstractProcess abstractProcessProfile enableInstanceCompensation",
        scopeParts + "extensions* import* partners compensationHandler"}},
      {"extensions", {"", "extension*"}},
      {"extension", {"namespace mustUnderstand", ""}},
      {"import", {"namespace location importType", ""}},
      {"partners", {"", "ANY"}},
      {"partnerLinks", {"", "partnerLink*"}},
      {"partnerLink", {"name partnerLinkType myRole partnerRole initializePartnerRole", ""}},
      {"messageExchanges", {"", "messageExchange*"}},
      {"messageExchange", {"name", ""}},
      {"variables", {"", "variable*"}},
      {"variable", {"name messageType type element", "from"}},
      {"correlationSets", {"", "correlationSet*"}},
      {"correlationSet", {"name properties", ""}},
      {"correlations", {"", "correlation*"}},
      {"correlation", {"set initiate pattern", ""}},
      {"fromParts", {"", "fromPart*"}},
      {"fromPart", {"part toVariable", ""}},
      {"toParts", {"", "toPart*"}},
      {"toPart", {"part fromVariable", ""}},
      {"faultHandlers", {"", "catch* catchAll"}},
      {"catch", {"faultName faultVariable faultMessageType faultElement", "ACTIVITY"}},
      {"catchAll", body},
      {"compensationHandler", body},
      {"terminationHandler", body},
      {"eventHandlers", {"", "onEvent* onAlarm*"}},
      {"onEvent", {port + "variable messageType element messageExchange", "correlations* fromParts ACTIVITY"}},
      {"targets", {"", "joinCondition target*"}},
      {"target", {"linkName", ""}},
      {"sources", {"", "source*"}},
      {"source", {"linkName", "transitionCondition"}},
      {"links", {"", "link*"}},
      {"link", {"name", ""}},
      {"copy",
       {"keepSrcElementName ignoreMissingFromData ignoreUninitializedFromVariable insertMissingToData", "from to"}},
      {"extensionAssignOperation", {"", "ANY"}},
      {"from",
       {"variable part property partnerLink endpointReference header opaque expressionLanguage", "query literal TEXT"}},
      {"to", {"variable part property partnerLink header expressionLanguage", "query TEXT"}},
      {"literal", {"", "ANY"}},
      {"query", {"queryLanguage opaque", "TEXT"}},
      {"condition", expression},
      {"joinCondition", expression},
      {"transitionCondition", expression},
      {"for", expression},
      {"until", expression},
      {"repeatEvery", expression},
      {"startCounterValue", expression},
      {"finalCounterValue", expression},
      {"completionCondition", {"", "branches"}},
      {"branches", {"expressionLanguage opaque successfulBranchesOnly", "TEXT"}},
      {"elseif", {"", "condition ACTIVITY"}},
      {"else", body},
      {"onMessage", {port + "variable messageExchange", "correlations* fromParts ACTIVITY"}},
      {"onAlarm", {"", "for until repeatEvery ACTIVITY"}},
      {"receive", {port + "variable createInstance messageExchange", "correlations* fromParts", true}},
      {"reply", {port + "variable faultName messageExchange", "correlations* toParts", true}},
      {"invoke",
       {port + "inputVariable outputVariable", "correlations* catch* catchAll compensationHandler toParts fromParts",
        true}},
      {"assign", {"validate", "copy* extensionAssignOperation*", true}},
      {"validate", {"variables", "", true}},
      {"empty", {"", "", true}},
      {"opaqueActivity", {"", "", true}},
      {"extensionActivity", {"", "ANY", true}},
      {"exit", {"", "", true}},
      {"throw", {"faultName faultVariable", "", true}},
      {"rethrow", {"", "", true}},
      {"compensate", {"", "", true}},
      {"compensateScope", {"target", "", true}},
      {"wait", {"", "for until", true}},
      {"sequence", {"", "ACTIVITY*", true}},
      {"if", {"", "condition ACTIVITY elseif* else", true}},
      {"pick", {"createInstance", "onMessage* onAlarm*", true}},
      {"while", {"", "condition ACTIVITY", true}},
      {"repeatUntil", {"", "ACTIVITY condition", true}},
      {"forEach", {"counterName parallel", "startCounterValue finalCounterValue completionCondition ACTIVITY", true}},
      {"flow", {"", "links* ACTIVITY*", true}},
      {"scope", {"isolated exitOnStandardFault", scopeParts + "compensationHandler terminationHandler", true}}};
  return table;
}

class VocabularyCheck {
public:
  explicit VocabularyCheck(Findings& findings) : findings_(findings) {}

  void element(const Node& node) {
    const Form& form = forms().at(node.name.local);
    for (const xml::Attribute& each : node.attributes) {
      attribute(node, each, form.attributes);
    }
    if (llvm::is_contained(form.children, "ANY")) {
      nestedActivities(node);
      return;
    }
    if (!node.text.isBlank() && !llvm::is_contained(form.children, "TEXT")) {
      findings_.flaw(ir::code::invalidDocument, node.text.placeAt(node.text.value.find_first_not_of(" \t\r\n")),
                     "text cannot stand in <" + node.name.local + ">, and is ignored");
    }
    std::set<std::string> seen;
    for (const std::unique_ptr<Node>& each : node.children) {
      if (each->name.space != bpelNamespace) {
        foreign("element", each->name, each->place);
      } else if (each->name.local != "documentation") {
        child(*each, form.children, seen);
      }
    }
  }

private:
  void nestedActivities(const Node& node) {
    if (node.name.local == "literal") {
      return;
    }
    for (const std::unique_ptr<Node>& each : node.children) {
      if (isActivity(*each)) {
        element(*each);
      } else {
        nestedActivities(*each);
      }
    }
  }

  void attribute(const Node& node, const xml::Attribute& given, const std::vector<std::string>& allowed) {
    static const std::vector<std::string> switches =
        words("suppressJoinFailure exitOnStandardFault createInstance validate isolated keepSrcElementName parallel "
              "ignoreMissingFromData mustUnderstand successfulBranchesOnly initializePartnerRole");
    const std::string& name = given.name.local;
    const std::string value = xml::trimmed(given.value);
    if (!given.name.space.empty()) {
      foreign("attribute", given.name, given.place);
    } else if (!llvm::is_contained(allowed, name)) {
      findings_.flaw(ir::code::invalidDocument, given.place,
                     "ignored in <" + node.name.local + ">: " + ir::unknownNameMessage("attribute", name, allowed));
    } else if (llvm::is_contained(switches, name) && value != "yes" && value != "no" && value != "##opaque") {
      findings_.report(value != "true" && value != "false", ir::code::invalidDocument, given.place,
                       inQuotes(name) + " is either yes or no");
    }
  }

  void foreign(const std::string& kind, const xml::QName& name, const ir::Place& place) {
    if (!name.space.starts_with("http://www.w3.org/") && !isUnderstood(name) && ignored_.insert(name).second) {
      findings_.flaw(ir::code::ignoredExtension, place,
                     "the extension " + kind + " " + inQuotes(name.str()) +
                         " is not understood, here and further on; it may only act on the variables that it names");
    }
  }

  void child(const Node& node, const std::vector<std::string>& allowed, std::set<std::string>& seen) {
    const std::string& name = node.name.local;
    const std::string key = isActivity(node) ? "ACTIVITY" : name;
    const std::string& parent = node.parent->name.local;
    const char* code = parent == "from" || parent == "to" ? "SA00032" : ir::code::invalidDocument;
    if (!forms().contains(name)) {
      findings_.fatal(code, node.place, ir::unknownNameMessage("element", name, ir::keysOf(forms())));
    } else if (!llvm::is_contained(allowed, key) && !llvm::is_contained(allowed, key + "*")) {
      findings_.fatal(code, node.place, "<" + name + "> cannot stand in <" + parent + ">");
    } else if (!seen.insert(key).second && llvm::is_contained(allowed, key)) {
      findings_.fatal(name == "catchAll" ? "SA00093" : code, node.place,
                      isActivity(node) ? "only one activity can stand in <" + parent + ">; put them in a <sequence>"
                                       : "a second <" + name + "> in <" + parent + ">");
    } else {
      element(node);
    }
  }

  Findings& findings_;
  std::set<xml::QName> ignored_;
};

} // namespace

bool isActivity(const Node& node) {
  const auto form = node.name.space == bpelNamespace ? forms().find(node.name.local) : forms().end();
  return form != forms().end() && form->second.isActivity;
}

bool holdsActivity(const std::string& name) {
  const auto form = forms().find(name);
  return form != forms().end() && llvm::is_contained(form->second.children, "ACTIVITY");
}

void checkVocabulary(const Node& process, Findings& findings) {
  VocabularyCheck(findings).element(process);
}

} // namespace lowerc::bpel

// Reads what messaging activities and events say about partner links, operations, variables and correlations.
#include "frontends/bpel/read/element_readers.h"
#include "frontends/bpel/read/expression_reader.h"
#include "frontends/bpel/read/extensions.h"
#include "frontends/bpel/read/tree_edits.h"
#include "frontends/bpel/read/vocabulary.h"
#include "frontends/common/xsd/content.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using ir::inQuotes;
using xml::Node;

namespace {

/// The attribute and the list that can name one message's variables, and the rules on them.
struct Side {
  const char* attribute;
  bool isSent;
  const char* bothRule;
  const char* typeRule;
};

class ExchangeReader {
public:
  ExchangeReader(Reading& reading, const Node& node, bool isOffered)
      : reading_(reading), findings_(reading.findings), node_(node), isOffered_(isOffered),
        link_(reading.names.partnerLink(node)) {
    const Node* portType = findPortType();
    const std::string name = reading.required(node, "operation");
    operation_ = portType != nullptr ? reading.wsdl.operation(*portType, name) : nullptr;
    if (operation_ == nullptr && portType != nullptr && !reading.library.isInStandIn(*portType) && !name.empty() &&
        !isOpaque(node, "operation")) {
      const std::vector<std::string> known = xml::operationNames(*portType);
      const bool hasNoInput = llvm::is_contained(known, name);
      findings_.flaw(hasNoInput ? "SA00001" : "SA00010", node.find("operation")->place,
                     "taken as opaque: " + (hasNoInput ? "BPEL cannot use an operation that has no input"
                                                       : ir::unknownNameMessage("operation", name, known)));
    }
    if (operation_ == nullptr) {
      operation_ = opaque_ = &opaqueOperation(name);
    }
  }

  const xml::Operation& operation() const { return *operation_; }
  Exchange start() const { return {&link_, operation_}; }

  /// An opaque operation takes the message types of the variables that are first used with it.
  const xml::Message* message(const xml::Message* xml::Operation::* which, const char* attribute) {
    if (opaque_ != nullptr && opaque_->*which == nullptr) {
      const bool isInput = which == &xml::Operation::input;
      opaque_->*which = messageFor(attribute, isInput ? "request" : "response", isInput != isOffered_);
    }
    return operation_->*which;
  }

  const xml::Operation::Fault* fault() {
    const xml::QName name = node_.qualified("faultName");
    std::vector<std::string> known;
    for (const xml::Operation::Fault& declared : operation_->faults) {
      // The standard's own example leaves out the prefix, so only the local name counts.
      if (declared.name.local == name.local) {
        return &declared;
      }
      known.push_back(declared.name.local);
    }
    if (opaque_ != nullptr) {
      return &opaque_->faults.emplace_back(xml::Operation::Fault{name, messageFor("variable", name.local, true)});
    }
    findings_.fatal(ir::code::unknownName, node_.find("faultName")->place,
                    ir::unknownNameMessage("fault", name.local, known));
    return nullptr;
  }

  Transfer transfer(const xml::Message& message, const Side& side) {
    Transfer read{reading_.names.variable(node_, side.attribute)};
    const Node* list = node_.first(side.isSent ? "toParts" : "fromParts");
    if (list != nullptr) {
      parts(*list, message, side, read);
    }
    if (read.variable != nullptr && list != nullptr) {
      findings_.fatal(side.bothRule, list->place,
                      "<" + list->name.local + "> cannot stand beside " + inQuotes(side.attribute));
    }
    for (const Node* parameter : parametersOf(side.isSent)) {
      addParameter(*parameter, message, read);
    }
    const bool isGiven = node_.find(side.attribute) != nullptr || list != nullptr || hasParameters(side.isSent);
    const bool mustBeGiven = !message.parts.empty() && !operation_->opaque && !reading_.dialect().isAbstract;
    if (!isGiven && mustBeGiven) {
      findings_.flaw("SA00047", node_.place,
                     "<" + node_.name.local + "> needs " + inQuotes(side.attribute) + " for the message " +
                         inQuotes(message.name.local) + (side.isSent ? "; any such message is sent" : ""));
    }
    if (read.variable != nullptr && !read.variable->name.empty() && !read.variable->canHold(message) &&
        (!operation_->opaque || read.variable->message != nullptr)) {
      findings_.flaw(side.typeRule, node_.find(side.attribute)->place,
                     "the variable " + inQuotes(read.variable->name) + " is not of the operation's message type, " +
                         inQuotes(message.name.local));
    }
    for (const Node* each : node_.listed("correlations", "correlation")) {
      if (appliesTo(*each, side.isSent)) {
        correlation(*each, message, side.isSent, read);
      }
    }
    return read;
  }

  const MessageExchange* messageExchange() {
    MessageExchange& exchange = reading_.names.messageExchange(node_, link_);
    ir::addOnce(exchange.ports, {&link_, operation_});
    return &exchange;
  }

  /// IBM lists what an activity sends in `input`, and what it receives in `output`.
  bool hasParameters(bool areSent) const {
    return childIn(node_, ibmNamespace, areSent ? "input" : "output") != nullptr;
  }

private:
  std::vector<const Node*> parametersOf(bool areSent) const {
    const Node* list = childIn(node_, ibmNamespace, areSent ? "input" : "output");
    return list != nullptr ? list->all("parameter") : std::vector<const Node*>();
  }

  /// A parameter is a child of the element that wraps the message, or else a part.
  void addParameter(const Node& parameter, const xml::Message& message, Transfer& read) {
    const std::string name = reading_.required(parameter, "name");
    const Variable* variable = reading_.names.variable(parameter, "variable");
    if (variable == nullptr) {
      return;
    }
    if (variable->message != nullptr) {
      findings_.fatal("SA00043", parameter.place, "a parameter cannot be copied to or from a whole message");
      return;
    }
    const xml::Part* only =
        message.parts.size() == 1 && !message.parts.front().element.empty() ? &message.parts.front() : nullptr;
    if (only != nullptr) {
      for (const xml::QName& child : reading_.schemas.contents().namesIn(*only->type)) {
        if (child.local == name) {
          read.children.emplace_back(child, variable);
          return;
        }
      }
    }
    if (const xml::Part* part = reading_.wsdl.part(message, name)) {
      read.parts.emplace_back(part, variable);
    } else if (only != nullptr && only->type->isUnknown) {
      read.children.emplace_back(xml::QName{"", name}, variable);
    } else {
      findings_.fatal(ir::code::unknownName, parameter.place,
                      "the message " + inQuotes(message.name.local) + " has no parameter " + inQuotes(name));
    }
  }

  const Node* findPortType() const {
    const Node* portType = isOffered_ ? link_.myPortType : link_.partnerPortType;
    const xml::Attribute* given = isOpaque(node_, "portType") ? nullptr : node_.find("portType");
    const Node* named = given != nullptr ? reading_.library.lookUp("portType", node_, "portType") : nullptr;
    if ((isOffered_ ? link_.myRole : link_.partnerRole).empty()) {
      findings_.flaw(node_.name.local == "onEvent" ? "SA00084" : ir::code::invalidDocument, node_.place,
                     "<" + node_.name.local + "> needs a partner link with " +
                         (isOffered_ ? "'myRole'" : "'partnerRole'"));
    }
    if (portType != nullptr && given != nullptr && named != portType) {
      findings_.flaw("SA00005", given->place, "the port type of this partner link is " + inQuotes((*portType)["name"]));
    }
    return portType != nullptr ? portType : named;
  }

  xml::Operation& opaqueOperation(const std::string& name) const {
    // Operations that an abstract process leaves open need not be one and the same.
    const bool isOpen = name.empty() || isOpaque(node_, "operation");
    const std::string key = isOpen && node_.name.local != "reply" ? node_.place.str() : name;
    return *ir::getOrCreate(reading_.opaqueOperations, {&link_, isOffered_, key}, [&] {
      return &reading_.process.madeOperations.emplace_back(xml::Operation{
          .name = isOpen ? "opaque" : name, .portType = node_.qualified("portType").local, .opaque = true});
    });
  }

  const xml::Message* messageFor(const char* attribute, const std::string& purpose, bool isSent) const {
    const Variable* variable = reading_.names.findVariable(node_[attribute]);
    if (variable != nullptr && variable->message != nullptr) {
      return variable->message;
    }
    const xml::QName name{link_.name, operation_->name + " " + purpose};
    // An event or a REST call has no definition but the type of its variable.
    const bool isTyped = link_.name == eventLink || node_.attributeCalled({oracleNamespace, "method"}) != nullptr;
    if (!isTyped && !hasParameters(isSent)) {
      return &reading_.wsdl.opaqueMessage(name);
    }
    xml::Message& message = reading_.process.madeMessages.emplace_back(xml::Message{name});
    if (variable != nullptr) {
      message.parts.push_back({"payload", variable->element, variable->type});
    }
    for (const Node* parameter : parametersOf(isSent)) {
      const Variable* own = reading_.names.findVariable((*parameter)["variable"]);
      message.parts.push_back(
          {(*parameter)["name"], {}, own != nullptr && own->type != nullptr ? own->type : &reading_.schemas.opaque()});
    }
    return &message;
  }

  void parts(const Node& list, const xml::Message& message, const Side& side, Transfer& read) {
    if (message.parts.empty() && !message.opaque) {
      findings_.flaw("SA00047", list.place, "the message " + inQuotes(message.name.local) + " has no parts");
    }
    for (const Node* each : list.all(side.isSent ? "toPart" : "fromPart")) {
      const xml::Part* part = reading_.wsdl.part(message, (*each)["part"]);
      const char* attribute = side.isSent ? "fromVariable" : "toVariable";
      reading_.required(*each, attribute);
      const Variable* variable = reading_.names.variable(*each, attribute);
      if (part == nullptr) {
        findings_.fatal(side.isSent ? "SA00054" : "SA00053", each->place,
                        "the message " + inQuotes(message.name.local) + " has no part " + inQuotes((*each)["part"]));
      } else if (variable != nullptr && variable->message != nullptr) {
        findings_.fatal("SA00043", each->place, "a part cannot be copied to or from a whole message");
      } else if (variable != nullptr) {
        read.parts.emplace_back(part, variable);
      }
    }
    for (const xml::Part& part : message.parts) {
      const auto isIt = [&](const auto& given) { return given.first == &part; };
      if (side.isSent && llvm::none_of(read.parts, isIt)) {
        findings_.flaw("SA00050", list.place, "no <toPart> fills the part " + inQuotes(part.name));
      }
    }
  }

  bool appliesTo(const Node& correlation, bool isSent) const {
    if (node_.name.local != "invoke") {
      return true;
    }
    const std::string pattern = correlation["pattern"];
    const bool isTwoWay = operation_->output != nullptr;
    if (pattern.empty() == isTwoWay && reading_.dialect().isStandard()) {
      findings_.flaw("SA00046", correlation.place,
                     isTwoWay ? "a request-response invoke needs a 'pattern'" : "a one-way invoke takes no 'pattern'");
    }
    const bool isResponse = pattern == "response" || pattern == "in";
    return isSent ? !isResponse : isResponse || coversBoth(correlation);
  }

  static bool coversBoth(const Node& correlation) {
    return correlation["pattern"] == "request-response" || correlation["pattern"] == "out-in";
  }

  void correlation(const Node& node, const xml::Message& message, bool isSent, Transfer& read) {
    using Initiate = Correlation::Initiate;
    Correlation made{reading_.names.correlationSet(node), Initiate::No, node.place};
    if (made.set == nullptr) {
      return;
    }
    const std::string initiate = !isSent && coversBoth(node) ? "no" : node["initiate"];
    const bool isStart = isYes(node_["createInstance"]) || isYes((*node_.parent)["createInstance"]);
    // BPEL4WS 1.1 lets the first of several start activities initiate, without a word for it.
    const bool joins = initiate == "join" || initiate == "rendezvous" ||
                       (isYes(initiate) && isStart && reading_.dialect().isBpel4ws());
    made.initiate = joins ? Initiate::Join : isYes(initiate) ? Initiate::Yes : Initiate::No;
    if (made.initiate == Initiate::No && !initiate.empty() && initiate != "no" && initiate != "false") {
      findings_.fatal(ir::code::invalidDocument, node.place, "'initiate' is yes, join or no");
    }
    for (const xml::QName& property : made.set->properties) {
      made.aliases.push_back(findAlias(reading_, property, {.message = &message}, node.place));
      if (!made.aliases.back() && node_.name.local == "onEvent" && !message.opaque) {
        findings_.flaw("SA00088", node.place, "the event's message has no property " + inQuotes(property.local));
      }
    }
    read.correlations.push_back(std::move(made));
  }

  Reading& reading_;
  Findings& findings_;
  const Node& node_;
  bool isOffered_;
  const PartnerLink& link_;
  const xml::Operation* operation_ = nullptr;
  xml::Operation* opaque_ = nullptr;
};

} // namespace

Exchange readInbound(Reading& reading, const Node& node) {
  const std::string& word = node.name.local;
  ExchangeReader reader(reading, node, true);
  Exchange read = reader.start();
  const char* bothRule = word == "receive" ? "SA00055" : word == "onMessage" ? "SA00063" : "SA00085";
  read.received = reader.transfer(*reader.message(&xml::Operation::input, "variable"),
                                  {"variable", false, bothRule, word == "onEvent" ? "SA00087" : "SA00058"});
  read.messageExchange = reader.messageExchange();
  read.createsInstance = isYes((word == "onMessage" ? *node.parent : node)["createInstance"]);
  readOracleMessaging(reading, node, read);
  ++reading.process.inboundSites[read.port()];
  return read;
}

void declareEventVariables(Reading& reading, const Node& event, Activity& scope) {
  ExchangeReader reader(reading, event, true);
  const auto declare = [&](Variable variable) {
    reading.names.noteEventVariable(variable.name);
    scope.variables.push_back(&reading.names.declare(std::move(variable), "SA00086"));
  };
  const int types = (event.find("messageType") != nullptr ? 1 : 0) + (event.find("element") != nullptr ? 1 : 0);
  const bool isNamed = !event["variable"].empty();
  if (types > 0 && event.first("fromParts") != nullptr) {
    reading.findings.flaw("SA00085", event.place, "<fromParts> cannot stand beside 'messageType' or 'element'");
  }
  // In BPEL4WS 1.1 the variable is that of an enclosing scope.
  if (isNamed && (types > 0 || !reading.dialect().isBpel4ws())) {
    if (types != 1) {
      reading.findings.flaw("SA00090", event.place, "an event's variable needs either 'messageType' or 'element'");
    }
    Variable variable{.name = event["variable"], .place = event.place};
    if (event.find("messageType") != nullptr) {
      variable.message = &reading.wsdl.message(event, "messageType");
    } else if (types > 0) {
      variable.element = event.qualified("element");
      variable.type = &reading.schemas.elementNamed(event, "element");
    } else {
      variable.message = reader.message(&xml::Operation::input, "variable");
    }
    declare(std::move(variable));
  }
  for (const Node* each : event.listed("fromParts", "fromPart")) {
    const xml::Part* part = reading.wsdl.part(*reader.message(&xml::Operation::input, "variable"), (*each)["part"]);
    declare({(*each)["toVariable"], each->place, nullptr, part != nullptr ? part->type : &reading.schemas.opaque(),
             part != nullptr ? part->element : xml::QName()});
  }
}

void readReply(Reading& reading, const Node& node, Activity& reply) {
  ExchangeReader reader(reading, node, true);
  reply.exchange = reader.start();
  reply.exchange.messageExchange = reader.messageExchange();
  reader.message(&xml::Operation::input, "");
  const bool isFault = node.find("faultName") != nullptr;
  const xml::Message* message = reader.message(&xml::Operation::output, isFault ? "" : "variable");
  if (message == nullptr) {
    reading.findings.fatal(ir::code::invalidDocument, node.place,
                           "the operation " + inQuotes(reader.operation().name) + " is one-way, so it has no reply");
    return;
  }
  if (const xml::Operation::Fault* fault = isFault ? reader.fault() : nullptr) {
    reply.faultName = fault->name;
    message = fault->message;
  }
  reply.exchange.sent = reader.transfer(*message, {"variable", true, "SA00059", "SA00058"});
  readOracleMessaging(reading, node, reply.exchange);
}

Exchange readInvoke(Reading& reading, const Node& node) {
  ExchangeReader reader(reading, node, false);
  Exchange read = reader.start();
  const bool takesAnswer =
      !node["outputVariable"].empty() || node.first("fromParts") != nullptr || reader.hasParameters(false);
  const xml::Message* output =
      takesAnswer ? reader.message(&xml::Operation::output, "outputVariable") : reader.operation().output;
  read.sent = reader.transfer(*reader.message(&xml::Operation::input, "inputVariable"),
                              {"inputVariable", true, "SA00051", "SA00048"});
  if (output != nullptr) {
    read.received = reader.transfer(*output, {"outputVariable", false, "SA00052", "SA00048"});
  } else if (takesAnswer) {
    reading.findings.flaw("SA00047", node.place,
                          "the operation " + inQuotes(reader.operation().name) + " is one-way, so it has no output");
  }
  readOracleMessaging(reading, node, read);
  return read;
}

} // namespace lowerc::bpel

#include "frontends/bpel/reader.h"

#include "frontends/bpel/names_in_scope.h"
#include "frontends/bpel/vocabulary.h"
#include "ir/model.h"

#include <algorithm>
#include <set>

namespace lowerc::bpel {

using ir::Error;
using ir::inQuotes;
using xml::Node;
using Kind = Activity::Kind;

namespace {

const Node& requiredChild(const Node& parent, const std::string& name) {
  if (const Node* child = parent.first(name)) {
    return *child;
  }
  throw Error(ir::code::invalidDocument, parent.place, "<" + parent.name.local + "> needs a <" + name + ">");
}

/// The `item`s in the child `list`.
std::vector<const Node*> listed(const Node& parent, const std::string& list, const std::string& item) {
  const Node* holder = parent.first(list);
  return holder != nullptr ? holder->all(item) : std::vector<const Node*>();
}

/// The names of declarations, which must differ.
std::string declaredName(const Node& node, std::set<std::string>& taken, const char* code) {
  std::string name = xml::trimmed(node.require("name").value);
  if (!taken.insert(name).second) {
    throw Error(code, node.place, "there is another " + node.name.local + " named " + inQuotes(name) + " here");
  }
  return name;
}

bool inherited(const Node& node, const std::string& attribute) {
  if (node.find(attribute) != nullptr) {
    return node[attribute] == "yes";
  }
  return node.parent != nullptr && inherited(*node.parent, attribute);
}

bool encloses(const Activity* outer, const Activity* inner) {
  return inner != nullptr && (inner == outer || encloses(outer, inner->parent));
}

/// Refuses the links that the lowering could give no meaning.
void checkLink(const Link& link) {
  if (link.source == nullptr || link.target == nullptr) {
    throw Error("SA00066", link.place,
                "the link " + inQuotes(link.name) + " has no " + (link.source == nullptr ? "source" : "target"));
  }
  for (const Activity* end : {link.source, link.target}) {
    for (const Activity* inner = end; inner != link.flow; inner = inner->parent) {
      if (inner->parent->kind == Kind::While || inner->parent->kind == Kind::RepeatUntil) {
        throw Error("SA00070", end->place, "the link " + inQuotes(link.name) + " crosses the boundary of a loop");
      }
      if (inner->isHandler && encloses(inner->parent, link.target)) {
        throw Error("SA00071", end->place,
                    "the link " + inQuotes(link.name) + " may only lead out of a fault handler and its scope");
      }
    }
  }
}

class Reader {
public:
  Reader(xml::Library& library, xml::Schemas& schemas, xml::Wsdl& wsdl)
      : library_(library), schemas_(schemas), wsdl_(wsdl) {}

  Process run(const Node& document) {
    document.require("name");
    for (const Node* import : document.all("import")) {
      const std::string type = (*import)["importType"];
      if (type.empty() || type == xml::wsdlNamespace || xml::isSchemaNamespace(type)) {
        library_.addImport(*import, "location");
      } else {
        library_.warnings().add(ir::code::missingImport, import->place,
                                "an import of type " + inQuotes(type) + " is not read");
      }
    }
    std::set<std::string> taken;
    for (const Node* node : listed(document, "partnerLinks", "partnerLink")) {
      const auto role = [&](const char* attribute) {
        return node->find(attribute) != nullptr ? &wsdl_.portTypeOfRole(*node, attribute) : nullptr;
      };
      process_.partnerLinks.push_back(
          {declaredName(*node, taken, "SA00018"), node->place, role("myRole"), role("partnerRole")});
    }
    process_.root = activity(document, nullptr);
    std::for_each(process_.links.begin(), process_.links.end(), checkLink);
    return std::move(process_);
  }

private:
  std::unique_ptr<Activity> activity(const Node& node, const Activity* parent) {
    static const std::map<std::string, Kind> kinds = {{"receive", Kind::Receive},
                                                      {"reply", Kind::Reply},
                                                      {"invoke", Kind::Invoke},
                                                      {"assign", Kind::Assign},
                                                      {"empty", Kind::Empty},
                                                      {"exit", Kind::Exit},
                                                      {"throw", Kind::Throw},
                                                      {"wait", Kind::Wait},
                                                      {"sequence", Kind::Sequence},
                                                      {"if", Kind::If},
                                                      {"pick", Kind::Pick},
                                                      {"while", Kind::While},
                                                      {"repeatUntil", Kind::RepeatUntil},
                                                      {"flow", Kind::Flow},
                                                      {"scope", Kind::Scope},
                                                      {"process", Kind::Scope}};
    const std::string& word = node.name.local;
    const std::string fallback = node["operation"].empty() ? word : word + "." + node["operation"];
    auto read = std::make_unique<Activity>(
        Activity{kinds.at(word), word, node["name"].empty() ? fallback : node["name"], node.place, parent});
    read->exitsOnStandardFault = inherited(node, "exitOnStandardFault");
    linkEnds(node, *read);
    const std::size_t variables = names_.variables.size();
    const std::size_t links = names_.links.size();
    content(node, *read);
    names_.variables.resize(variables);
    names_.links.resize(links);
    return read;
  }

  void linkEnds(const Node& node, Activity& read) const {
    const auto attach = [&](const Node& end, const Activity* Link::* side) -> const Link* {
      Link& link = names_.link(end);
      if (std::exchange(link.*side, &read) != nullptr) {
        throw Error("SA00066", end.place, "the link " + inQuotes(link.name) + " already has a " + end.name.local);
      }
      return &link;
    };
    read.suppressesJoinFailure = inherited(node, "suppressJoinFailure");
    for (const Node* target : listed(node, "targets", "target")) {
      read.targets.push_back(attach(*target, &Link::target));
    }
    for (const Node* condition : listed(node, "targets", "joinCondition")) {
      requiredChild(*condition->parent, "target");
      read.joinCondition = joinCondition(*condition, read.targets);
    }
    for (const Node* source : listed(node, "sources", "source")) {
      read.sources.push_back({attach(*source, &Link::source)});
      if (const Node* condition = source->first("transitionCondition")) {
        read.sources.back().condition = names_.expression(*condition);
      }
    }
  }

  void content(const Node& node, Activity& read) {
    switch (read.kind) {
    case Kind::Receive:
      read.exchange = inbound(node);
      break;
    case Kind::Reply:
      reply(node, read);
      break;
    case Kind::Invoke:
      invoke(node, read);
      break;
    case Kind::Assign:
      assign(node, read);
      break;
    case Kind::Throw:
      node.require("faultName");
      read.faultName = node.qualified("faultName");
      read.faultVariable = names_.variable(node, "faultVariable");
      break;
    case Kind::Wait:
      read.branches.push_back(alarm(node));
      break;
    case Kind::If:
    case Kind::While:
    case Kind::RepeatUntil:
      conditional(node, read);
      break;
    case Kind::Pick:
      pick(node, read);
      break;
    case Kind::Flow:
    case Kind::Sequence:
    case Kind::Scope:
      container(node, read);
      break;
    case Kind::Empty:
    case Kind::Exit:
      break;
    }
  }

  std::vector<std::unique_ptr<Activity>> activitiesIn(const Node& node, const Activity& parent) {
    std::vector<std::unique_ptr<Activity>> found;
    for (const std::unique_ptr<Node>& child : node.children) {
      if (isActivity(*child)) {
        found.push_back(activity(*child, &parent));
      }
    }
    if (found.empty()) {
      throw Error(ir::code::invalidDocument, node.place, "<" + node.name.local + "> needs an activity");
    }
    return found;
  }

  void container(const Node& node, Activity& read) {
    std::set<std::string> taken;
    for (const Node* link : listed(node, "links", "link")) {
      names_.links.push_back(
          &process_.links.emplace_back(Link{declaredName(*link, taken, "SA00064"), link->place, &read}));
      read.links.push_back(names_.links.back());
    }
    for (const Node* each : listed(node, "variables", "variable")) {
      const Node* initial = each->first("from");
      const Operand from = initial != nullptr ? names_.operand(*initial) : Operand();
      read.variables.push_back(
          &declare(declaredName(*each, taken, "SA00023"), *each, {"messageType", "element", "type"}));
      if (initial != nullptr) {
        read.copies.push_back({from, {.place = each->place, .reference = {read.variables.back()}}});
      }
    }
    read.children = activitiesIn(node, read);
    if (const Node* holder = node.first("faultHandlers")) {
      handlers(*holder, read);
    }
  }

  struct TypeAttributes {
    const char* message;
    const char* element;
    const char* type;
  };

  const Variable& declare(const std::string& name, const Node& node, const TypeAttributes& attributes) {
    const auto given = {attributes.message, attributes.element, attributes.type};
    if (std::count_if(given.begin(), given.end(), [&](const char* each) { return node.find(each) != nullptr; }) != 1) {
      throw Error(node.name.local == "catch" ? "SA00081" : "SA00025", node.place,
                  "the variable " + inQuotes(name) + " needs exactly one type");
    }
    if (name.find('.') != std::string::npos) {
      throw Error("SA00024", node.place, "the name of a variable cannot hold a dot");
    }
    Variable variable{.name = name, .place = node.place, .element = node.qualified(attributes.element)};
    if (node.find(attributes.message) != nullptr) {
      variable.message = &wsdl_.message(node, attributes.message);
    } else {
      variable.type = variable.element.empty() ? &schemas_.typeNamed(node, attributes.type)
                                               : &schemas_.elementNamed(node, attributes.element);
    }
    names_.variables.push_back(&process_.variables.emplace_back(std::move(variable)));
    return *names_.variables.back();
  }

  void handlers(const Node& holder, Activity& read) {
    for (const char* kind : {"catch", "catchAll"}) {
      for (const Node* node : holder.all(kind)) {
        const std::size_t outer = names_.variables.size();
        Branch handler{.kind = kind, .place = node->place, .faultName = node->qualified("faultName")};
        if (node->find("faultVariable") != nullptr) {
          handler.faultVariable = &declare((*node)["faultVariable"], *node, {"faultMessageType", "faultElement", ""});
        } else if (node->find("faultMessageType") != nullptr || node->find("faultElement") != nullptr) {
          throw Error("SA00081", node->place, "a fault's type needs a 'faultVariable'");
        } else if (handler.kind == "catch") {
          node->require("faultName");
        }
        handler.body = std::move(activitiesIn(*node, read).front());
        handler.body->isHandler = true;
        read.branches.push_back(std::move(handler));
        names_.variables.resize(outer);
      }
    }
  }

  Exchange exchange(const Node& node, bool isOffered) {
    const xml::Attribute& attribute = node.require("partnerLink");
    std::vector<std::string> known;
    for (const PartnerLink& link : process_.partnerLinks) {
      known.push_back(link.name);
      if (link.name != node["partnerLink"]) {
        continue;
      }
      const Node* portType = isOffered ? link.myPortType : link.partnerPortType;
      if (portType == nullptr) {
        throw Error(ir::code::invalidDocument, attribute.place,
                    "<" + node.name.local + "> needs a partner link with " +
                        (isOffered ? "'myRole'" : "'partnerRole'"));
      }
      if (node.find("portType") != nullptr && node.qualified("portType").local != (*portType)["name"]) {
        throw Error("SA00005", node.find("portType")->place,
                    "the port type of this partner link is " + inQuotes((*portType)["name"]));
      }
      return {&link, &wsdl_.operation(*portType, node)};
    }
    throw Error(ir::code::unknownName, attribute.place,
                ir::unknownNameMessage("partner link", node["partnerLink"], known));
  }

  /// The variable for `message`, which may be left out only if nothing is to be sent from it.
  const Variable* messageVariable(const Node& node, const std::string& attribute, const xml::Message& message,
                                  bool isSent) const {
    const Variable* variable = names_.variable(node, attribute);
    if (variable == nullptr) {
      if (isSent && !message.parts.empty()) {
        throw Error("SA00047", node.place,
                    "<" + node.name.local + "> needs " + inQuotes(attribute) + " for the message " +
                        inQuotes(message.name.local));
      }
      return nullptr;
    }
    const bool isItsElement =
        message.parts.size() == 1 && !variable->element.empty() && variable->element == message.parts.front().element;
    if (variable->message != &message && !isItsElement) {
      throw Error(node.name.local == "invoke" ? "SA00048" : "SA00058", node.find(attribute)->place,
                  "the variable " + inQuotes(variable->name) + " is not of the operation's message type, " +
                      inQuotes(message.name.local));
    }
    return variable;
  }

  Exchange inbound(const Node& node) {
    Exchange read = exchange(node, true);
    read.received = messageVariable(node, "variable", *read.operation->input, false);
    ++process_.inboundSites[{read.partnerLink, read.operation}];
    return read;
  }

  void reply(const Node& node, Activity& read) {
    read.exchange = exchange(node, true);
    const xml::Operation& operation = *read.exchange.operation;
    const xml::Message* message = operation.output;
    if (message == nullptr) {
      throw Error(ir::code::invalidDocument, node.place,
                  "the operation " + inQuotes(operation.name) + " is one-way, so it has no reply");
    }
    if (const xml::Attribute* fault = node.find("faultName")) {
      // The standard's own example leaves out the prefix, so only the local name counts.
      std::vector<std::string> known;
      for (const xml::Operation::Fault& declared : operation.faults) {
        known.push_back(declared.name.local);
        if (declared.name.local == node.qualified("faultName").local) {
          read.faultName = declared.name;
          message = declared.message;
        }
      }
      if (read.faultName.empty()) {
        throw Error(ir::code::unknownName, fault->place,
                    ir::unknownNameMessage("fault", node.qualified("faultName").local, known));
      }
    }
    read.exchange.sent = messageVariable(node, "variable", *message, true);
  }

  void invoke(const Node& node, Activity& read) {
    read.exchange = exchange(node, false);
    const xml::Operation& operation = *read.exchange.operation;
    read.exchange.sent = messageVariable(node, "inputVariable", *operation.input, true);
    if (operation.output != nullptr) {
      read.exchange.received = messageVariable(node, "outputVariable", *operation.output, false);
    } else if (const xml::Attribute* output = node.find("outputVariable")) {
      throw Error("SA00047", output->place,
                  "the operation " + inQuotes(operation.name) + " is one-way, so it has no output");
    }
    handlers(node, read);
  }

  void assign(const Node& node, Activity& read) const {
    requiredChild(node, "copy");
    for (const Node* copy : node.all("copy")) {
      read.copies.push_back({names_.operand(requiredChild(*copy, "from")), names_.operand(requiredChild(*copy, "to")),
                             (*copy)["ignoreMissingFromData"] == "yes"});
    }
  }

  Branch alarm(const Node& node) const {
    const Node* until = node.first("until");
    if ((until != nullptr) == (node.first("for") != nullptr)) {
      throw Error(ir::code::invalidDocument, node.place,
                  "<" + node.name.local + "> needs either a <for> or an <until>");
    }
    return {node.name.local, node.place, names_.expression(until != nullptr ? *until : *node.first("for")),
            until != nullptr};
  }

  void conditional(const Node& node, Activity& read) {
    std::vector<const Node*> cases = node.all("elseif");
    cases.insert(cases.begin(), &node);
    if (const Node* otherwise = node.first("else")) {
      cases.push_back(otherwise);
    }
    for (const Node* each : cases) {
      Branch branch{each->name.local, each->place};
      if (branch.kind != "else") {
        branch.condition = names_.expression(requiredChild(*each, "condition"));
      }
      branch.body = std::move(activitiesIn(*each, read).front());
      read.branches.push_back(std::move(branch));
    }
  }

  void pick(const Node& node, Activity& read) {
    requiredChild(node, "onMessage");
    for (const Node* each : node.all("onMessage")) {
      read.branches.push_back({.kind = "onMessage", .place = each->place, .exchange = inbound(*each)});
      read.branches.back().body = std::move(activitiesIn(*each, read).front());
    }
    for (const Node* each : node.all("onAlarm")) {
      read.branches.push_back(alarm(*each));
      read.branches.back().body = std::move(activitiesIn(*each, read).front());
    }
  }

  xml::Library& library_;
  xml::Schemas& schemas_;
  xml::Wsdl& wsdl_;
  Process process_;
  NamesInScope names_;
};

} // namespace

Process readProcess(const Node& document, xml::Library& library, xml::Schemas& schemas, xml::Wsdl& wsdl) {
  checkVocabulary(document, library.warnings());
  return Reader(library, schemas, wsdl).run(document);
}

} // namespace lowerc::bpel

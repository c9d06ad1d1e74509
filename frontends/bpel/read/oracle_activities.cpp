// Oracle's own activities, and what it adds to the standard's messaging activities.
#include "frontends/bpel/read/element_readers.h"
#include "frontends/bpel/read/expression_reader.h"
#include "frontends/bpel/read/extensions.h"
#include "frontends/bpel/read/tree_edits.h"
#include "frontends/bpel/read/vocabulary.h"
#include "frontends/bpel/read/xpath_building.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::bpel {

using xml::Node;

namespace {

/// BPEL4WS 1.1 has it in an attribute, and 2.0 in a child.
std::optional<Expression> expressionCalled(Reading& reading, const Node& node, const std::string& name) {
  if (const Node* child = childIn(node, oracleNamespace, name)) {
    return readExpression(reading, child, child->place);
  }
  const xml::Attribute* attribute =
      node.attributeCalled({node.name.space == oracleNamespace ? "" : oracleNamespace, name});
  return attribute != nullptr ? std::optional(readExpressionIn(reading, node, *attribute)) : std::nullopt;
}

/// The Guide gives `assertFailure` in one place, and `postAssertFailure` in another. The process knows which it gets.
xml::QName faultOfAssertion(Reading& reading, const Node& assertion) {
  if (!assertion["faultName"].empty()) {
    return reading.faultName(assertion);
  }
  const xml::QName own{oracleNamespace, assertion.name.local + "Failure"};
  const Node* process = &assertion;
  while (process->parent != nullptr) {
    process = process->parent;
  }
  const auto catchesIt = [&](const Node& each) { return is(each, "catch") && each.qualified("faultName") == own; };
  return xml::anyElement(*process, catchesIt) ? own : xml::QName{oracleNamespace, "assertFailure"};
}

void addAssertion(Reading& reading, const Node& assertion, std::vector<Copy>& copies) {
  const std::optional<Expression> condition = expressionCalled(reading, assertion, "expression");
  if (!condition) {
    reading.findings.fatal(ir::code::invalidDocument, assertion.place,
                           "<" + assertion.name.local + "> needs an expression");
    return;
  }
  const Composite* composite = reading.file.composite.get();
  const Node* setting =
      composite != nullptr ? composite->property(reading.file.component, "bpel.config.disableAsserts") : nullptr;
  if (setting == nullptr || xml::trimmed(setting->text.value) != "true") {
    copies.push_back({.from = {.place = assertion.place, .expression = condition},
                      .kind = Copy::Kind::Assert,
                      .name = faultOfAssertion(reading, assertion)});
  }
}

/// Any value that the target's type allows.
Copy inputTo(const Variable& variable, const ir::Place& place) {
  return {{.place = place, .expression = Expression{special(call::opaque, place)}},
          {.place = place, .reference = {&variable}}};
}

void addPropertyFromMessage(Reading& reading, const Node& to, std::vector<Copy>& copies) {
  const xml::XPath anyText = special("ora:getProperty", to.place, {"ora:", "getProperty"});
  Copy copy = readCopyTo(reading, {.place = to.place, .expression = Expression{anyText}}, to);
  const auto [variable, part] = copy.to.reference;
  const xml::Type* type = part != nullptr ? part->type : variable != nullptr ? variable->type : nullptr;
  if (!copy.to.expression && type != nullptr && type->text) {
    copy.from.expression = Expression{special(call::opaque, to.place)};
  }
  copies.push_back(std::move(copy));
}

void addProperties(Reading& reading, const Node& holder, Exchange& exchange) {
  for (const std::unique_ptr<Node>& child : holder.children) {
    const std::string& name = child->name.local;
    if (holder.name.space == oracleNamespace && is(*child, "from")) {
      exchange.sent.copies.push_back({.from = readOperand(reading, *child), .kind = Copy::Kind::Read});
    } else if (holder.name.space == oracleNamespace && is(*child, "to")) {
      addPropertyFromMessage(reading, *child, exchange.received.copies);
    } else if (child->name.space == oracleNamespace && llvm::StringRef(name).contains_insensitive("propert")) {
      addProperties(reading, *child, exchange);
    }
  }
}

void addAssertions(Reading& reading, const Node& holder, Exchange& exchange) {
  for (const std::unique_ptr<Node>& child : holder.children) {
    if (isOracle(*child, "preAssert") || isOracle(*child, "postAssert")) {
      addAssertion(reading, *child, isOracle(*child, "preAssert") ? exchange.sent.copies : exchange.received.copies);
    } else if (isOracle(*child, "preAsserts") || isOracle(*child, "postAsserts")) {
      addAssertions(reading, *child, exchange);
    }
  }
}

void addHeaders(Reading& reading, const Node& node, const std::string& attribute, bool areSent, Exchange& exchange) {
  const xml::Attribute* list = node.attributeCalled({oracleNamespace, attribute});
  for (const std::string& name : xml::words(list != nullptr ? list->value : "")) {
    const Variable& variable = reading.names.variable(name, list->place);
    if (areSent) {
      exchange.sent.copies.push_back(
          {.from = {.place = list->place, .reference = {&variable}}, .kind = Copy::Kind::Read});
    } else {
      exchange.received.copies.push_back(inputTo(variable, list->place));
    }
  }
}

void readSignal(Reading& reading, const Node& node, Activity& activity) {
  const bool sends = node.name.local == "signal";
  const std::string attribute = sends ? "to" : "from";
  if (node[attribute] != "master" && node[attribute] != "details") {
    reading.findings.fatal(ir::code::invalidDocument, node.place, ir::inQuotes(attribute) + " is master or details");
  }
  activity.kind = sends ? Activity::Kind::Signal : Activity::Kind::ReceiveSignal;
  activity.target = node["label"];
  activity.isWithMaster = node[attribute] == "master";
}

void readReplay(Reading& reading, const Node& node, Activity& activity) {
  const Activity* scope = &scopeAround(activity);
  while (!node["scope"].empty() && scope->name != node["scope"] && scope->parent != nullptr) {
    scope = &scopeAround(*scope);
  }
  if (!node["scope"].empty() && scope->name != node["scope"]) {
    reading.findings.fatal(ir::code::unknownName, node.place,
                           "no scope around this is named " + ir::inQuotes(node["scope"]));
  }
  activity.kind = Activity::Kind::Throw;
  activity.faultName = {oracleNamespace, "replay"};
  activity.replayed = scope;
  reading.process.replayedScopes.insert(scope);
}

void readBinding(Reading& reading, const Node& node, Activity& activity) {
  for (const Node* key : node.all("key")) {
    activity.copies.push_back({.from = {.place = key->place, .expression = readExpression(reading, key, key->place)},
                               .kind = Copy::Kind::Read});
  }
  activity.copies.push_back(
      inputTo(reading.names.variable(reading.required(node, "variable"), node.place), node.place));
}

} // namespace

bool readOracleActivity(Reading& reading, const Node& wrapper, Activity& activity) {
  const auto found = llvm::find_if(wrapper.children, [](const std::unique_ptr<Node>& each) {
    return each->name.space == oracleNamespace && each->name.local != "annotation";
  });
  if (found == wrapper.children.end()) {
    return false;
  }
  const Node& node = **found;
  const std::string& name = node.name.local;
  if (name == "exec" && (node["language"].empty() || node["language"] == "java") && node.find("src") == nullptr) {
    readJavaCode(reading, node, activity);
  } else if (name == "assert") {
    addAssertion(reading, node, activity.copies);
  } else if (name == "signal" || name == "receiveSignal") {
    readSignal(reading, node, activity);
  } else if (name == "replay") {
    readReplay(reading, node, activity);
  } else if (name == "bindEntity") {
    readBinding(reading, node, activity);
  } else if (name != "dehydrate" && name != "checkpoint") {
    return false;
  }
  if (!activity.isNamed) {
    activity.name = name;
  }
  return true;
}

void readOracleMessaging(Reading& reading, const Node& node, Exchange& exchange) {
  addHeaders(reading, node, "headerVariable", node.name.local == "reply", exchange);
  addHeaders(reading, node, "inputHeaderVariable", true, exchange);
  addHeaders(reading, node, "outputHeaderVariable", false, exchange);
  addProperties(reading, node, exchange);
  addAssertions(reading, node, exchange);
  if (const xml::Attribute* detail = node.attributeCalled({oracleNamespace, "invokeAsDetail"});
      detail != nullptr && isYes(detail->value)) {
    const xml::Attribute* label = node.attributeCalled({oracleNamespace, "detailLabel"});
    exchange.detailLabel = label != nullptr ? label->value : "";
  }
}

Alarm readTimeout(Reading& reading, const Node& receive) {
  if (isYes(receive["createInstance"])) {
    return {};
  }
  if (std::optional<Expression> duration = expressionCalled(reading, receive, "for")) {
    return {std::move(duration)};
  }
  return {expressionCalled(reading, receive, "until"), true};
}

} // namespace lowerc::bpel

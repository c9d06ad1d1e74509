// The `peopleActivity` of BPEL4People, as WSO2 runs it.
#include "frontends/bpel/read/extensions.h"
#include "frontends/bpel/read/tree_edits.h"
#include "frontends/bpel/read/vocabulary.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using xml::Node;

namespace {

/// Null if the activity says more than where the task is, as with an expiration, a priority or an assignment of people.
const Node* plainRemoteTask(const Node& people) {
  const Node* task = nullptr;
  for (const std::unique_ptr<Node>& child : people.children) {
    const std::string& name = child->name.local;
    if ((name == "remoteTask" || name == "remoteNotification") && task == nullptr && child->children.empty()) {
      task = child.get();
    } else if (name != "documentation" && name != "attachmentPropagation") {
      return nullptr;
    }
  }
  return task;
}

const Variable* messageVariable(Reading& reading, const std::string& name) {
  const Variable* variable = reading.names.findVariable(name);
  return variable != nullptr && variable->message != nullptr ? variable : nullptr;
}

void checkOperation(Reading& reading, const Node& task, const std::string& attribute, const Node* portType) {
  if (portType == nullptr || task.find(attribute) == nullptr) {
    return;
  }
  const std::vector<std::string> known = xml::operationNames(*portType);
  if (!llvm::is_contained(known, task[attribute])) {
    reading.findings.fatal("SA00010", task.find(attribute)->place,
                           ir::unknownNameMessage("operation", task[attribute], known));
  }
}

const xml::Operation& operationOfTask(Reading& reading, const PartnerLink& link, const xml::Operation& wanted) {
  const std::string response = wanted.output != nullptr ? wanted.output->name.str() : "";
  return *ir::getOrCreate(reading.opaqueOperations,
                          {&link, false, wanted.name + " " + wanted.input->name.str() + " " + response},
                          [&] { return &reading.process.madeOperations.emplace_back(wanted); });
}

} // namespace

bool readPeopleActivity(Reading& reading, const Node& wrapper, Activity& activity) {
  const Node* people = childIn(wrapper, peopleNamespace, "peopleActivity");
  const Node* task = people != nullptr ? plainRemoteTask(*people) : nullptr;
  if (task == nullptr || (*task)["operation"].empty()) {
    return false;
  }
  const bool isAnswered = task->name.local == "remoteTask";
  const Variable* input = messageVariable(reading, (*people)["inputVariable"]);
  const Variable* output = isAnswered ? messageVariable(reading, (*people)["outputVariable"]) : nullptr;
  if (input == nullptr || (isAnswered && output == nullptr)) {
    return false;
  }
  Exchange& exchange = activity.exchange;
  exchange.partnerLink = &reading.names.partnerLink(*task);
  checkOperation(reading, *task, "operation", exchange.partnerLink->partnerPortType);
  checkOperation(reading, *task, "responseOperation", exchange.partnerLink->myPortType);
  exchange.operation =
      &operationOfTask(reading, *exchange.partnerLink,
                       {(*task)["operation"], "task", input->message, isAnswered ? output->message : nullptr});
  exchange.sent.variable = input;
  exchange.received.variable = output;
  exchange.mayBeSkipped = isAnswered && isYes((*people)["isSkipable"]);
  activity.kind = Activity::Kind::Invoke;
  if (!activity.isNamed) {
    activity.name = "peopleActivity." + exchange.operation->name;
  }
  reading.invokes.emplace_back(&activity, people);
  return true;
}

} // namespace lowerc::bpel

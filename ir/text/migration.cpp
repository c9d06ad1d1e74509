#include "ir/text/lir.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <set>

namespace lowerc::ir {
namespace {

void declareOption(Bound& bound) {
  // The reasons of version 1 name the value, except for these defaults.
  constexpr int instances = 2;
  constexpr int repeats = 3;
  static const llvm::Regex named("--bound ([a-z]+)(=([0-9]+))?");
  llvm::SmallVector<llvm::StringRef> parts;
  if (bound.option.empty() && named.match(bound.reason, &parts)) {
    bound.option = parts[1].str();
    if (parts[3].getAsInteger(10, bound.value)) {
      bound.value = bound.option == "repeats" ? repeats : instances;
    }
  }
}

void declareAdvice(Approximation& approximation) {
  const llvm::StringRef why = approximation.reason;
  if (why.contains("a definition is missing")) {
    approximation.advice = "give the missing file on the command line, or its folder with -I";
  } else if (why.contains("raise --bound repeats")) {
    approximation.advice = "check with a higher --bound repeats, or try real values with 'lowerc run --interactive'";
  }
}

void declareShape(Model& model, Element& element) {
  using enum Shape;
  static const std::map<std::string, Shape> shapes = {{"process", Process},
                                                      {"scope", Scope},
                                                      {"sequence", Sequence},
                                                      {"flow", Parallel},
                                                      {"if", Choice},
                                                      {"switch", Choice},
                                                      {"elseif", Case},
                                                      {"else", Case},
                                                      {"pick", Select},
                                                      {"while", Loop},
                                                      {"repeatUntil", Loop},
                                                      {"forEach", Loop},
                                                      {"catch", FaultHandler},
                                                      {"catchAll", FaultHandler},
                                                      {"compensationHandler", Handler},
                                                      {"terminationHandler", Handler},
                                                      {"onEvent", Handler},
                                                      {"onAlarm", Handler},
                                                      {"invoke", Request},
                                                      {"reply", Reply},
                                                      {"throw", Abort},
                                                      {"exit", Abort},
                                                      {"variable", Variable},
                                                      {"link", Link},
                                                      {"partnerLink", Partner},
                                                      {"operation", Operation},
                                                      {"message", Message},
                                                      {"constraint", Constraint},
                                                      {"unused", Unused}};
  const bool isBranch = element.kind == "onAlarm" && model.shapeOf(element.parent) == Select;
  const bool hasAgent = !element.attribute("agent").empty();
  const bool isRootStep = element.kind != "process" && &element == &model.outline.front() && hasAgent;
  if (!isRootStep && shapes.contains(element.kind) && !isBranch) {
    element.shape = shapes.at(element.kind);
  } else if (hasAgent) {
    element.shape = Step;
  }
  for (auto& [key, value] : element.attributes) {
    if (key == "partnerLink") {
      key = attribute::partner;
    } else if (key == "portType") {
      key = attribute::interface;
    }
  }
}

void declareBadges(Element& step) {
  static const std::map<std::string, std::string> ofKinds = {
      {"sequential", "→ sequential"}, {"parallel", "= parallel"}, {"choice", "○ choice"}, {"try", "⇸ try"}};
  static const std::map<std::string, std::string> ofRoles = {
      {"pre-requisite", " ▽ before"}, {"post-requisite", " △ after"}, {"handler", " ✕"}, {"reaction", " ↯"}};
  if (ofKinds.contains(step.kind)) {
    step.attributes.emplace_back(attribute::badge, ofKinds.at(step.kind));
  }
  std::string label = ofRoles.contains(step.attribute("role")) ? ofRoles.at(step.attribute("role")) : "";
  for (const auto& [key, lead] : {std::pair("on", " "), std::pair("cardinality", " "), std::pair("then", "\n then ")}) {
    if (!step.attribute(key).empty()) {
      label += lead + step.attribute(key);
    }
  }
  if (!label.empty()) {
    step.attributes.emplace_back(attribute::connector, label);
  }
}

/// Returns whether the model's events name their sites.
bool declareSites(Model& model) {
  const Id sites = findNamed(model.enumerations, "Site");
  if (sites == none || model.outline.empty()) {
    return false;
  }
  model.enumerations[sites].namesSites = true;
  for (Enumeration& each : model.enumerations) {
    if (const auto found = llvm::find(each.members, "none"); found != each.members.end()) {
      each.absent = static_cast<Id>(found - each.members.begin());
    }
  }
  return true;
}

/// BPEL's events had their meaning in every model. One that names its sites had Little-JIL's life cycle.
void declareEventRoles(Model& model, bool namesSites) {
  using enum EventRole;
  std::map<std::string, EventRole> roles = {{"invoke", Send},
                                            {"receive", Receive},
                                            {"reply", Reply},
                                            {"response", ReceiveReply},
                                            {"send", PartnerSend},
                                            {"answer", PartnerReply},
                                            {"silence", PartnerSilence},
                                            {"enqueue", Transport},
                                            {"deliver", Transport},
                                            {"discard", Transport},
                                            {"return", Transport},
                                            {"partner", Addressee},
                                            {"address", Address},
                                            {"line", Channel},
                                            {"fault", Fault},
                                            {"catch", Catch},
                                            {"unhandled", Unhandled},
                                            {"carries", FaultData},
                                            {"exit", Exit},
                                            {"ended", End},
                                            {"unanswered", Unanswered},
                                            {"race", Race},
                                            {"timer", SetTimer},
                                            {"due", Timeout},
                                            {"started", Start},
                                            {"completed", Complete},
                                            {"skipped", Skip},
                                            {"links", SetLinks},
                                            {"terminate", Interrupt}};
  if (namesSites) {
    roles.erase("skipped");
    for (const char* stage : {"posted", "started", "completing", "terminated", "retracted", "optedout"}) {
      roles[stage] = Stage;
    }
    roles["starting"] = Start;
  }
  std::set<std::string> emitted;
  for (const Rule& rule : model.rules) {
    for (const Event& event : rule.events) {
      emitted.insert(event.name);
    }
  }
  const bool isProcess = !model.outline.empty() && model.shapeOf(0) == Shape::Process;
  const bool hasLifeCycle = emitted.contains(namesSites ? "starting" : "started");
  for (const auto& [name, role] : roles) {
    if (isProcess || emitted.contains(name) || (hasLifeCycle && isLifeCycle(role))) {
      model.eventRoles.emplace(name, role);
    }
  }
}

template <class Datum>
void declarePresence(Datum& datum) {
  if (datum.name.ends_with('?') && datum.sort.is(Sort::Kind::Bool)) {
    datum.presenceOf = datum.name.substr(0, datum.name.size() - 1);
  }
}

void declareFault(Event& event) {
  if (event.name == "fault" || event.name == "unhandled") {
    event.isMissingReply = event.textAt(0) == "bpel:missingReply";
    event.isRelayed = event.textAt(1).ends_with("has ended without a reply");
  }
}

/// The fields of an operation that a partner link has in both roles were numbered in one.
void declarePort(Model& model, const Rule& rule, const Event& event) {
  const Event* addressee = model.findRole(rule.events, EventRole::Addressee);
  const Id partner = addressee != nullptr ? findNamed(model.objects, addressee->textAt(0)) : model.objectOf(rule.agent);
  const bool isInbound = event.name == "send" || event.name == "reply";
  const std::string operation = event.textAt(0);
  const bool isMessage = isInbound || event.name == "invoke" || event.name == "answer";
  if (!isMessage || partner == none || operation.empty() || model.findPort(partner, operation, isInbound) != nullptr) {
    return;
  }
  const auto writesNumbered = [&](const Effect& effect) {
    const std::string name = effect.kind == Effect::Kind::Assign ? model.fields[effect.field].name : "";
    return name.starts_with("sent." + operation + "#2") || name.starts_with("received." + operation + "#2");
  };
  const std::string name = llvm::any_of(rule.effects, writesNumbered) ? operation + "#2" : operation;
  model.ports.push_back({partner, operation, isInbound, (isInbound ? "sent." : "received.") + name,
                         (isInbound ? "received." : "sent.") + name});
}

void declareAgents(Model& model) {
  for (Object& object : model.objects) {
    if (object.agent == none) {
      object.agent = findNamed(model.agents, object.name);
    }
  }
  const Id client = findNamed(model.agents, "client");
  const Id service = findNamed(model.agents, "service");
  if (!model.outline.empty() && model.outline.front().kind == "conversation" && client != none && service != none) {
    model.agents[client].peer = service;
    model.agents[service].peer = client;
  }
}

} // namespace

void migrateFromVersion1(Model& model) {
  for (Element& element : model.outline) {
    declareShape(model, element);
    if (!element.attribute("agent").empty()) {
      declareBadges(element);
    }
  }
  const auto isOfKind = [&](const Origin& origin, const char* kind) {
    return origin.element != none && model.outline[origin.element].kind == kind;
  };
  for (Class& owner : model.classes) {
    if (isOfKind(owner.origin, "framing")) {
      owner.framing = model.outline[owner.origin.element].name;
    }
  }
  for (Field& field : model.fields) {
    declarePresence(field);
  }
  for (Query& query : model.queries) {
    query.isBuiltIn = query.origin.element != none;
    query.asksConsistency = isOfKind(query.origin, "consistency");
  }
  declareAgents(model);
  declareEventRoles(model, declareSites(model));
  for (Rule& rule : model.rules) {
    declareOption(rule.bound);
    declareAdvice(rule.approximate);
    for (Parameter& parameter : rule.parameters) {
      declareAdvice(parameter.approximate);
      declarePresence(parameter);
      parameter.isLength = parameter.name.starts_with("count(") && parameter.sort.isWhole();
    }
    for (Event& event : rule.events) {
      declareFault(event);
      declarePort(model, rule, event);
    }
    rule.isJoint = rule.mayHalt;
  }
}

} // namespace lowerc::ir

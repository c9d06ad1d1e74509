// A name in an event of a BPEL process is meant in every instance of the process.
#include "frontends/properties/processes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <set>

namespace lowerc::props {

using namespace ir;

namespace {

/// By process, the names of its instances: the agents that stand for the same element.
using Instances = std::map<Id, std::vector<std::string>>;

Instances instancesOf(const Model& model) {
  Instances instances;
  for (Id agent = 0; agent < countOf(model.agents); ++agent) {
    if (isInstance(model, agent)) {
      instances[model.agents[agent].origin.element].push_back(model.agents[agent].name);
    }
  }
  return instances;
}

/// The argument, and what later instances call the same thing. `P#1` is only the first instance of `P`.
std::vector<WrittenEvent::Argument> namesInInstances(const Instances& instances, const WrittenEvent::Argument& name) {
  std::vector<WrittenEvent::Argument> all = {name};
  if (!name.isConstant()) {
    return all;
  }
  for (const std::vector<std::string>& copies : llvm::make_second_range(instances)) {
    // The names of a process that runs alone have no prefix in its first instance.
    const std::string prefix = instances.size() > 1 ? copies.front() + "." : "";
    llvm::StringRef rest = name.text;
    if (rest == copies.front() + "#1" || rest.consume_front(copies.front() + "#1.")) {
      all.front().text = rest == name.text ? copies.front() : prefix + rest.str();
      return all;
    }
    if (rest == copies.front() || rest.consume_front(prefix)) {
      for (const std::string& later : llvm::drop_begin(copies)) {
        all.emplace_back(name).text = name.text == copies.front() ? later : later + "." + rest.str();
      }
    }
  }
  return all;
}

} // namespace

bool isInstance(const Model& model, Id agent) {
  return model.shapeOf(model.agents[agent].origin.element) == Shape::Process;
}

Id emitterOf(const Model& model, const Rule& rule, const Event& event) {
  const EventRole role = model.roleOf(event.name);
  const bool changesInstance =
      rule.moves.empty() ? role == EventRole::Unanswered && !rule.effects.empty() : role != EventRole::PartnerReply;
  if (rule.agent != environment || !changesInstance) {
    return rule.agent;
  }
  // An instance observes its own threads and fields, and no other's.
  const Expr& changed = rule.moves.empty() ? rule.effects.front().object : rule.moves.front().object;
  const auto isChanged = [&](const Cell& cell) { return model.objectExpr(cell.object) == changed; };
  for (Id agent = 0; agent < countOf(model.agents); ++agent) {
    if (isInstance(model, agent) && llvm::any_of(model.agents[agent].observes, isChanged)) {
      return agent;
    }
  }
  return environment;
}

std::vector<WrittenEvent> inEachInstance(const Model& model, const std::vector<WrittenEvent>& events) {
  static const std::set<EventRole> aboutInstances = {EventRole::End, EventRole::Channel, EventRole::Addressee,
                                                     EventRole::Race};
  const Instances instances = instancesOf(model);
  std::vector<WrittenEvent> variants;
  for (WrittenEvent event : events) {
    const bool hasSubject = aboutInstances.contains(model.roleOf(event.name)) && !event.arguments.empty();
    const std::vector<WrittenEvent::Argument> agents = namesInInstances(instances, event.agent);
    const std::vector<WrittenEvent::Argument> subjects =
        namesInInstances(instances, hasSubject ? event.arguments.front() : WrittenEvent::Argument());
    for (const WrittenEvent::Argument& subject : subjects) {
      if (hasSubject) {
        event.arguments.front() = subject;
      }
      for (const WrittenEvent::Argument& agent : agents) {
        event.agent = agent;
        variants.push_back(event);
      }
    }
  }
  return variants;
}

} // namespace lowerc::props

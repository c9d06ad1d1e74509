// The partner links on which the messages of a BPEL process travel, as the outline tells them.
#include "frontends/properties/processes.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::props {

using namespace ir;

namespace {

Id rootOf(const Model& model, Id element) {
  while (model.outline[element].parent != none) {
    element = model.outline[element].parent;
  }
  return element;
}

std::string qualifiedName(const Model& model, Id link) {
  return model.outline[rootOf(model, link)].name + "." + model.outline[link].name;
}

} // namespace

bool isAboutMessage(EventRole role) {
  using enum EventRole;
  static const std::set<EventRole> roles = {Send,         Receive,        Reply,     ReceiveReply, PartnerSend,
                                            PartnerReply, PartnerSilence, Transport, Unanswered};
  return roles.contains(role);
}

Id partnerLinkOf(const Model& model, const Rule& rule, const Event& event) {
  if (!isAboutMessage(model.roleOf(event.name))) {
    return none;
  }
  // A partner's step belongs to an operation of the link, and a step of the process to an activity that names the link.
  for (Id id = rule.origin.element; id != none; id = model.outline[id].parent) {
    if (model.outline[id].shape == Shape::Partner) {
      return id;
    }
    const std::string name = model.outline[id].attribute(attribute::partner);
    if (name.empty()) {
      continue;
    }
    const Id process = rootOf(model, id);
    for (Id link = process; link < countOf(model.outline); ++link) {
      const Element& each = model.outline[link];
      if (each.parent == process && each.shape == Shape::Partner && each.name == name) {
        return link;
      }
    }
    return none;
  }
  return none;
}

bool isPartnerLinkCalled(const Model& model, Id link, const std::string& name) {
  return link != none && (model.outline[link].name == name || qualifiedName(model, link) == name);
}

std::string nameOfPartnerLink(const Model& model, Id link) {
  const auto isProcess = [](const Element& each) { return each.parent == none; };
  return llvm::count_if(model.outline, isProcess) > 1 ? qualifiedName(model, link) : model.outline[link].name;
}

std::vector<Id> partnerLinksOf(const Model& model) {
  return filterToVector(idsOf(model.outline), [&](Id id) { return model.outline[id].shape == Shape::Partner; });
}

} // namespace lowerc::props

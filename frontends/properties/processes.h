// What the events of a BPEL process have besides their arguments: an instance and a partner link.
#pragma once

#include "frontends/properties/written_event.h"
#include "ir/core/model.h"

namespace lowerc::props {

/// Each event, and then its variants with the names of later instances. The model need not have all of those.
std::vector<WrittenEvent> inEachInstance(const ir::Model& model, const std::vector<WrittenEvent>& events);

bool isInstance(const ir::Model& model, ir::Id agent);
/// The agent whose event it is. That is the rule's, except where the environment chooses what happens to an instance.
ir::Id emitterOf(const ir::Model& model, const ir::Rule& rule, const ir::Event& event);

/// Whether events of that name are about a message, and have its operation as their first argument.
bool isAboutMessage(ir::EventRole role);

/// The element that declares the partner link of this event of the rule, or `none`.
ir::Id partnerLinkOf(const ir::Model& model, const ir::Rule& rule, const ir::Event& event);

/// A partner link goes by its own name, and by that of its process with a dot before that.
bool isPartnerLinkCalled(const ir::Model& model, ir::Id link, const std::string& name);
/// The shorter of those two, unless the model has several processes.
std::string nameOfPartnerLink(const ir::Model& model, ir::Id link);
std::vector<ir::Id> partnerLinksOf(const ir::Model& model);

} // namespace lowerc::props

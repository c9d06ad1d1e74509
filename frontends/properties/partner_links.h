// The partner links on which the messages of a BPEL process travel, as the outline tells them.
#pragma once

#include "ir/core/model.h"

namespace lowerc::props {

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

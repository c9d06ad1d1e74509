// Apache ODE's deployment descriptor, `deploy.xml`, which lies beside a process.
#pragma once

#include "frontends/common/xml/document.h"

namespace lowerc::bpel {

bool hasDescriptor(const std::string& processFile);
/// The descriptor's entry for the process of this local name; null if there is none.
std::shared_ptr<const xml::Node> readDeployment(const std::string& processFile, const std::string& name);

} // namespace lowerc::bpel

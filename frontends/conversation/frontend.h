#pragma once

#include "frontends/common/frontend.h"

namespace lowerc::conversation {

/// WSDL and XSD give the messages, WSCL their order, and CLiX rules on their contents.
frontends::Frontend frontend();

} // namespace lowerc::conversation

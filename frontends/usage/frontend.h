#pragma once

#include "frontends/common/frontend.h"

namespace lowerc::usage {

/// A LocUsT usage becomes classes of frames, and has no properties of its own.
frontends::Frontend frontend();

} // namespace lowerc::usage

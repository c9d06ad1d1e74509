// A message sequence chart, cut into one strip for each step so that it can stand beside the steps.
#pragma once

#include "tools/lowerc/page/markup.h"
#include "tools/lowerc/traces/source_trace.h"

namespace lowerc::driver {

struct Chart {
  /// The names of the lifelines.
  Markup head;
  std::vector<Markup> strips;
  int lifelines = 0;
};

Chart chartOf(const SourceTrace& trace);

} // namespace lowerc::driver

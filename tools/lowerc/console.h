#pragma once

#include <iosfwd>

namespace lowerc::driver {

struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& err;
  /// These two are for when lowerc has the process to itself.
  bool catchesSignals = false;
  bool showsProgress = false;
  bool outIsTerminal = false;
  bool errIsTerminal = false;
  bool allowsColour = false;
};

} // namespace lowerc::driver

#pragma once

#include <iosfwd>

namespace lowerc::driver {

struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& err;
  /// Whether the streams are the process's own, and lowerc has it to itself. The work then goes to a child process.
  bool ownsProcess = false;
  bool catchesSignals = false;
  bool showsProgress = false;
  bool outIsTerminal = false;
  bool errIsTerminal = false;
  bool allowsColour = false;
};

} // namespace lowerc::driver

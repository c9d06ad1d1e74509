#include "frontends/registry.h"

namespace lowerc::frontends {

std::vector<Frontend>& registry() {
  static std::vector<Frontend> all = {
      bpel::frontend(),         // WS-BPEL processes
      ispl::frontend(),         // interpreted systems
      jil::frontend(),          // Little-JIL processes
      session::frontend(),      // session systems
      spec::frontend(),         // counter systems
      usage::frontend(),        // usages
      conversation::frontend(), // WSDL, WSCL and CLiX
      lir::frontend(),          // the IR itself
  };
  return all;
}

} // namespace lowerc::frontends

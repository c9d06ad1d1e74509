#include "backends/engines/cover/counters/checker.h"

#include "backends/engines/cover/counters/checked_net.h"
#include "ir/core/diagnostics.h"

namespace lowerc::backends {

void checkCounterCertificate(const ir::Model& model, const ir::Expr& target,
                             const llvm::json::Object& certificate) try {
  using namespace counters::checking;
  const counters::Net net = counters::translateToNet(model, target, {});
  const LiveNet live(model, net, certificate);
  if (certificate.get("reachable") != nullptr) {
    checkReachable(live, asList(certificate.get("reachable"), "'reachable'"));
  } else {
    checkBasis(live, certificate);
  }
} catch (const OutOfBudget& reason) {
  throw ir::Error(ir::code::limit, {}, reason.what());
}

} // namespace lowerc::backends

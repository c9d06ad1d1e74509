#include "frontends/bpel/analyse/static_rules.h"

#include "frontends/bpel/read/reader.h"

namespace lowerc::bpel {

void checkStaticRules(Document& document, Findings& findings) {
  const Process& process = document.process();
  checkDefinitions(document.library(), process, findings);
  checkLinks(process, findings);
  checkScopes(process, findings);
  if (process.isSubprocess) {
    return;
  }
  checkReplies(process, findings);
  checkStartActivities(process, findings);
  checkCorrelations(process, findings);
  document.applyComposite(findings);
}

} // namespace lowerc::bpel

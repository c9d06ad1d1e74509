// The rules of WS-BPEL 2.0, appendix B, that need the whole process. The reader checks the others as it goes.
#pragma once

#include "frontends/bpel/read/findings.h"
#include "frontends/bpel/read/syntax.h"

namespace lowerc::bpel {

class Document;

/// All of the following.
void checkStaticRules(Document& document, Findings& findings);

/// The imported WSDL and XSD files.
void checkDefinitions(xml::Library& library, const Process& process, Findings& findings);
void checkLinks(const Process& process, Findings& findings);
/// Scopes, their handlers, and the activities that belong in those.
void checkScopes(const Process& process, Findings& findings);
/// That a reply can answer some request.
void checkReplies(const Process& process, Findings& findings);
void checkStartActivities(const Process& process, Findings& findings);
/// Warns of each message for a running instance that the engine cannot route.
void checkCorrelations(const Process& process, Findings& findings);

/// The scopes that lie in the body or event handlers of `activity` with no scope between.
std::vector<const Activity*> enclosedScopes(const Activity& activity);

} // namespace lowerc::bpel

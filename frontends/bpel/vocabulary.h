#pragma once

#include "frontends/xml/document.h"

namespace lowerc::bpel {

bool isActivity(const xml::Node& node);

/// Checks that the document holds only elements, attributes and text that the reader will act on, so that nothing is
/// skipped in silence. Throws for the rest of WS-BPEL and for what is not WS-BPEL; warns of optional extensions.
void checkVocabulary(const xml::Node& process, ir::Warnings& warnings);

} // namespace lowerc::bpel
